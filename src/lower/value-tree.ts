/**
 * The values of a moving frame in a search tree, each distinct value once with its number of copies. It is a treap,
 * written in lists, so that every target can print it and the engine can page it. A change costs O(log width).
 *
 * A value whose last copy leaves keeps its node. When most nodes are like that, the tree is built anew.
 */
import * as k from "../kernel/build.ts";
import type { Block, Expr, Item, List, Variable } from "../kernel/syntax.ts";
import { type CallBuilder, increment } from "./builder.ts";
import { type FramedCall, lowerFrame } from "./frame.ts";

/** Code that keeps a result up to date, for each thing that happens in the tree. `change` is 1 or -1. */
export interface Summary {
  emptied?(): Block;
  /** The search for a value that is added or removed turns left at this node. */
  wentLeft?(node: Variable, change: Variable): Block;
  created?(node: Variable): Block;
  /** A new node, which was on this side of its parent, has taken the parent's place. */
  rotated?(node: Variable, parent: Variable, side: Variable): Block;
  /** Last of all, with the node's new number of copies. It may overwrite `node`. */
  changed(node: Variable, copies: Variable, change: Variable): Block;
}

/** Node 0 stands for no node. Its left child is the root. */
export const NONE = k.index(0);
export const LEFT = k.index(0);
const RIGHT = k.index(1);
const SPARE_NODES = 16;

export class ValueTree {
  private readonly builder: CallBuilder;
  private readonly source: Expr;
  private readonly values: List;
  private readonly counts: List;
  private readonly children: List;
  private readonly parents: List;
  private readonly priorities: List;
  private readonly nodes: Variable;
  private readonly seed: Variable;

  constructor(builder: CallBuilder, source: Expr) {
    this.builder = builder;
    this.source = source;
    this.values = builder.list("nodeValues", source.type);
    this.counts = builder.list("copies", k.INDEX);
    this.children = builder.list("children", k.INDEX);
    this.parents = builder.list("parents", k.INDEX);
    this.priorities = builder.list("priorities", k.INDEX);
    this.nodes = builder.state("nodes", k.index(0));
    this.seed = builder.state("seed", k.index(1));
    builder.kernel.reset.push(k.assign(this.root, NONE));
  }

  value(node: Expr): Item {
    return k.item(this.values, node);
  }

  copies(node: Expr): Item {
    return k.item(this.counts, node);
  }

  parent(node: Expr): Item {
    return k.item(this.parents, node);
  }

  get root(): Item {
    return this.left(NONE);
  }

  left(node: Expr): Item {
    return this.child(node, LEFT);
  }

  right(node: Expr): Item {
    return this.child(node, RIGHT);
  }

  private child(node: Expr, side: Expr): Item {
    return k.item(this.children, k.plus(k.times(node, 2), side));
  }

  /** After this, the tree holds the frame of the row being answered, without NULLs. Its ends move a row at a time. */
  follow(call: FramedCall, summary: Summary): void {
    const { builder, nodes, source } = this;
    const absent: Expr = { kind: "constant", type: source.type, value: null };
    const rows = builder.remember("rows", k.choose(builder.passes(call.filter), source, absent));
    const { spans, fromFirstRow, retreats, floor } = lowerFrame(builder, call);
    const width = builder.state("width", k.index(0));
    const wasteful = builder.let("wasteful", k.less(k.plus(k.times(width, 2), SPARE_NODES), nodes));
    const empty = [k.assign(nodes, NONE), k.assign(width, NONE), k.assign(this.root, NONE)];
    builder.onAnswer(...k.when(wasteful, [...empty, ...(summary.emptied?.() ?? [])]));
    for (const { start, end: reach } of spans) {
      const end = builder.let("stop", k.greatest(start, reach));
      const from = builder.state("from", k.index(1));
      const to = builder.state("to", k.index(1));
      const row = builder.local("moved", k.INDEX);
      const change = builder.local("change", k.INDEX);
      const value = builder.local("value", rows.type);
      const forward = (edge: Variable, by: number): Block => [
        k.assign(row, edge),
        increment(edge),
        k.assign(change, k.index(by)),
      ];
      const backward = (edge: Variable, by: number): Block => [
        k.assign(edge, k.minus(edge, 1)),
        k.assign(row, edge),
        k.assign(change, k.index(by)),
      ];
      const shrink = retreats ? k.when(k.less(from, start), forward(from, -1), backward(to, -1)) : forward(from, -1);
      const others = retreats ? k.when(k.less(start, from), backward(from, 1), shrink) : shrink;
      builder.onAnswer(
        ...k.when(wasteful, [k.assign(from, start), k.assign(to, start)]),
        k.loop(k.not(k.and(k.same(from, start), k.same(to, end))), [
          k.declare(row, NONE),
          k.declare(change, NONE),
          ...k.when(k.less(to, end), forward(to, 1), others),
          k.declare(value, k.item(rows, row)),
          k.assign(width, k.plus(width, change)),
          ...k.when(k.not(k.isNull(value)), this.adjust(value, change, summary)),
        ]),
      );
    }
    if (!fromFirstRow) builder.onAnswer(k.release(rows, floor));
  }

  private adjust(value: Variable, change: Variable, summary: Summary): Block {
    const { builder } = this;
    const [node, parent, side, copies] = ["node", "parent", "side", "held"].map((role) => builder.local(role, k.INDEX));
    const met = builder.local("met", value.type);
    const searching = builder.local("searching", k.FLAG);
    const turn = [
      ...k.when(
        k.less(value, met),
        [k.assign(side, LEFT), ...(summary.wentLeft?.(node, change) ?? [])],
        [k.assign(side, RIGHT)],
      ),
      k.assign(parent, node),
      k.assign(node, this.child(node, side)),
    ];
    return [
      k.declare(node, this.root),
      k.declare(parent, NONE),
      k.declare(side, LEFT),
      k.declare(searching, k.flag(true)),
      k.loop(k.and(searching, k.less(NONE, node)), [
        k.declare(met, this.value(node)),
        ...k.when(k.same(met, value), [k.assign(searching, k.flag(false))], turn),
      ]),
      ...k.when(searching, this.insert({ node, parent, side }, value, summary)),
      k.declare(copies, k.plus(this.copies(node), change)),
      k.assign(this.copies(node), copies),
      ...summary.changed(node, copies, change),
    ];
  }

  /** Adds a leaf, and rotates it up past every parent of lower priority. */
  private insert(
    { node, parent, side }: Record<"node" | "parent" | "side", Variable>,
    value: Variable,
    summary: Summary,
  ): Block {
    const { builder, nodes, seed, parents, priorities } = this;
    const above = builder.local("above", k.INDEX);
    const inner = builder.local("inner", k.INDEX);
    const sideOf = (child: Expr, of: Expr): Expr => k.choose(k.same(this.left(of), child), LEFT, RIGHT);
    const link = (upper: Expr, at: Expr, lower: Expr): Block => [
      k.assign(this.child(upper, at), lower),
      k.assign(k.item(parents, lower), upper),
    ];
    return [
      increment(nodes),
      k.assign(node, nodes),
      // The "minimal standard" generator of Park and Miller; its product stays exact in a double.
      k.assign(seed, k.remainder(k.times(seed, 48271), 2147483647)),
      k.assign(k.item(priorities, node), seed),
      k.assign(this.value(node), value),
      k.assign(this.copies(node), NONE),
      k.assign(this.left(node), NONE),
      k.assign(this.right(node), NONE),
      ...link(parent, side, node),
      ...(summary.created?.(node) ?? []),
      k.loop(k.and(k.less(NONE, parent), k.less(k.item(priorities, parent), seed)), [
        k.declare(above, k.item(parents, parent)),
        k.declare(inner, this.child(node, k.minus(RIGHT, side))),
        ...link(parent, side, inner),
        ...link(node, k.minus(RIGHT, side), parent),
        ...(summary.rotated?.(node, parent, side) ?? []),
        k.assign(side, sideOf(parent, above)),
        ...link(above, side, node),
        k.assign(parent, above),
      ]),
    ];
  }
}

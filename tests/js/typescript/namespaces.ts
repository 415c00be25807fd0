// Enums and namespaces, and how their blocks merge.
enum Direction { Up, Down, Left = 10, Right }
assertEqual(Direction, { 0: "Up", 1: "Down", 10: "Left", 11: "Right", Up: 0, Down: 1, Left: 10, Right: 11 });
enum Text { A = "a", "b-c" = `b`, D = A + "d", ["e"] = "e", default = "f", ".this" = "g", }
assertEqual(Text, { A: "a", "b-c": "b", D: "ad", e: "e", default: "f", ".this": "g" });
const enum Flags { None = 0, Read = 1 << 0, Write = Read << 1, All = Read | Flags.Write, Less = -1.5, Next }
assertEqual([Flags.All, Flags.Next, (Flags as any)[-1.5]], [3, -0.5, "Less"]);
enum Computed { Length = "abc".length, Later = (() => Length * 2)(), Computed = Later + 1 }
assertEqual([Computed.Later, Computed[7]], [6, "Computed"]);
enum Direction { Back = Right + 1 }
assertEqual(Direction[12], "Back");
enum Empty {}
assertEqual(Empty, {});

function fresh(start: number) {
  enum Local { A = start, B }
  { enum Local { Other } assertEqual(Object.keys(Local), ["0", "Other"]); }
  return () => Local;
}
assertEqual([fresh(1)().B, fresh(5)().B, fresh(5)()[2]], [2, 6, undefined]);

const hidden = "outer", toString = "outer";
namespace Counter {
  const hidden = "inner";
  var local = 1;
  export let count = 0, unset: number;
  export const { step, nested: [limit] } = { step: 2, nested: [10] };
  export function advance() { return () => (count += step, count++, [hidden, toString, typeof count, { count }]); }
  export class Item { n = count; }
  export enum Kind { One = 1 }
  export namespace Inner.Most { export const sum = () => count + Kind.One + later(); }
  export import Most = Inner.Most;
  export interface Shape {}
  export declare const described: number;
  export function overloaded(): void;
  export function overloaded() {}
}
namespace Counter {
  export function later() { return limit + new Item().n; }
  export enum Kind { Two = One + 1 }
  export namespace Inner { export const viaEarlier = () => Most.sum(); }
}
assertEqual(Object.keys(Counter), ["count", "step", "limit", "advance", "Item", "Kind", "Inner", "Most", "overloaded", "later"]);
assertEqual(Counter.advance()(), ["inner", "outer", "number", { count: 3 }]);
Counter.count = 100;
assertEqual([Counter.Most.sum(), Counter.Inner.viaEarlier(), Counter.Kind.Two], [211, 211, 2]);
assertEqual([hidden, typeof local], ["outer", "undefined"]);
for (let round = 0; round < 2000; round++) Counter.advance()();
assertEqual(Counter.count, 6100);

class Widget { static own = 1; }
namespace Widget { export const extra = Widget.own + 1; }
function make() { return make.defaults; }
namespace make { export const defaults = { a: 1 }; }
namespace Direction { export const opposite = (direction: Direction) => direction ^ 1; }
module Legacy { export var x = 1; }
import Shortcut = Counter.Kind;
assertEqual([Widget.extra, make(), Direction.opposite(Direction.Up), Legacy, Shortcut.One], [2, { a: 1 }, 1, { x: 1 }, 1]);

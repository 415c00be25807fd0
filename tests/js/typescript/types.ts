// Types and ambient declarations leave nothing behind, and end where `tsc` ends them.
type Primitives = string | number | bigint | symbol | void | null | undefined | never | true | -1n | "x" | `y`;
type Leading =
  | { kind: "a" }
  | (& { kind: "b" } & { extra?: readonly string[] });
type Functions = (() => void) | (new (...args: any[]) => object) | (abstract new <T>(this: T, [a]: T[], { b }?: any) => T);
type Tuples = [] | [a: 1, b?: 2, ...rest: 3[]] | [1, 2?, ...3[]] | readonly [new: 1, function?: 2];
type Mapped<in out T, const K extends keyof T = keyof T,> = { -readonly [P in K as `get${Capitalize<P & string>}`]+?: T[P] };
type Conditional<T> = T extends (infer U extends string)[] ? U
  : T extends [infer H extends number, ...infer _] ? H
  : T extends infer V extends object ? (infer W extends 1 ? 2 : 3)
  : T extends (x: any) => x is infer R ? R : never;
type Queries = typeof globalThis.Math | typeof import("x") | import("x", { with: { a: "b" } }).Y<1> | typeof Array<1>;
type Nested = Array<Array<Array<number>>>;
type Generic = Array<<T>(x: T) => T>;
type Names = { type: 1; readonly: 2; get: 3; set?(): 4; new: 5; readonly readonly?: 6; [infer: string]: any; 0: 1; "a-b": 2 };
interface Shape<T = {}> extends Array<T>, globalThis.Object {
  (x: number): string
  new <U>(x: U): Shape<U>
  <U>(x: U): U
  readonly [index: number]: T,
  get size(): number
  set size(value)
  [Symbol.iterator]?(): Iterator<T>;
  check(value: unknown): asserts value is T
  self(): this is Shape
  is: boolean
  extends: unique symbol
}
declare const ambient: number, other = 1;
declare let { pattern }: any;
declare function described<T>(x: T): void
declare abstract class Described<T> extends Array<T> implements Shape { private x: `a${1}`; m(): void }
declare enum Ambient { A = 1 }
declare const enum AmbientConstant { A }
declare namespace Outer.Inner { const x: number; }
declare module "m" { export default function f(): void; }
declare module "short";
declare global { interface Window { x: 1 } }
import type Default from "nowhere";
import type { A, B as C } from "nowhere";
import type * as All from "nowhere";
export type { A };
export type * as Everything from "nowhere";
export interface Exported {}
export declare const exported: 1;
namespace OnlyTypes { export type T = 1; export namespace Deeper { export interface I {} } }
import Alias = OnlyTypes.Deeper;

for (const name of ["ambient", "described", "Described", "Ambient", "Outer", "Default", "OnlyTypes", "Shape"]) {
  assert(!(name in globalThis));
}
let closed: Array<Array<number>>= [[1]];
let ended: number
[ended] = [2];
type Last = string
(ended = 3);
const Shape = 4;
assertEqual([closed, ended, Shape], [[[1]], 3, 4]);
function local() {
  type T = number;
  interface I { x: T }
  return 1;
}
assertEqual(local(), 1);

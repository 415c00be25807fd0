// Where a type may stand in an expression, and where the same tokens are JavaScript.
const identity = <T,>(value: T): T => value;
const [a, b, c, d] = [1, 2, 3, 4];
const list = (...values: unknown[]) => values;

// Assertions
assertEqual((a as unknown as number) + <number>b, 3);
assertEqual(a + (b as any) * c, 7);
assertEqual({ x: 1 } satisfies { x: number } as const, { x: 1 });
assertEqual(<const>["x"], ["x"]);
assertEqual(<Array<Array<number>>>[[1]], [[1]]);
assertEqual(null as number | null ?? 5, 5);
assertEqual(a as number ? "yes" : "no", "yes");
assertEqual(-<number>a, -1);
{
  let count = 0, box: { n?: number; self?: any } = {};
  (count as any) = 2;
  (<any>count)++;
  count!++;
  count! += 1;
  [(box as any).n, box!.self] = [count, box];
  assertEqual(box.self!.self!["n"]!, 5);
  for ((count as any) of [9]);
  assertEqual(count, 9);
  assertEqual((undefined as any)?.x!.y.z, undefined);
  const method = { self() { return this; } };
  assert((method.self as any)() === method && method.self!() === method);
  const named = (() => {}) as () => void;
  assertEqual(named.name, "named");
  let as = 1, satisfies = 2
  count = as
  as
  satisfies
  !count
  assertEqual(count, 1);
}

// Type arguments, or comparisons
assertEqual(identity<number>(1), 1);
assertEqual(identity<Map<string, Array<number>>>(null!), null);
assertEqual(identity<<T>(x: T) => T>(identity)(2), 2);
assertEqual(identity<{ a: 1; b(): void }[] | `x${string}` | -1>(-1), -1);
assertEqual(identity?.<string>("x"), "x");
assertEqual(String.raw<never>`a${1}`, "a1");
assertEqual(new Map<string, number>([["a", 1]]).size + (new Set<number>).size, 1);
assert(identity<string> === identity);
assertEqual(list(identity<string>, 1).length, 2);
assertEqual(list(a < b, c > d), [true, false]);
assertEqual(list(a < b, c > -d), [true, true]);
assertEqual(list(a < b, c >= d, a < b, d >> a), [true, false, true, 2]);
assertEqual(a < b > c, false);
assertEqual(a < b || c > (d), true);
assertEqual(a << b > (c), true);
assertEqual(a < (b + c) / d, true);
assertEqual(a < { valueOf: () => /'/.source.length + 1 }, true);
assertEqual(a < `${b}`.length + 1, true);

// Arrow functions
const arrows = [
  (): number => 1,
  (x?: number) => x ?? 1,
  (x?) => 1,
  (x = 1, y?: string): typeof x => x,
  ({ x = 1 }: { x?: number } = {}) => x,
  ([x] = [1]): number => x,
  (x, ...rest: number[]) => 1,
  (...rest: [a?: number]) => 1,
  (x): x is string => 1 as any,
  (x,): asserts x => 1 as any,
  (x): ((y: number) => void) | number => 1,
  <T>(x: T) => 1,
  <T extends object = {}, const U = T[]>(x) => 1,
  <T>(x): T => 1 as T,
];
assertEqual(arrows.map((arrow: any) => arrow()), arrows.map(() => 1));
assertEqual(arrows.map((arrow) => arrow.length), [0, 1, 1, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1]);

// The colon of a conditional, or of a return type
function conditionals(test: boolean) {
  return [
    test ? (a) : x => x,
    test ? (x): number => 10 : (x): string => "no",
    test ? (x): number[] => [10] : null,
    test ? (x: number): number => 10 : null,
    test ? x => ({ x }) : y => ({ y }),
    test ? (a) : (x) => (y) => x + y,
    test ? (!test ? (a) : (b)) : x => 0,
    test ? identity((x): number => 10) : null,
    test ? test ? a + b : (c) : x => -1,
    test ? (x): void => { } : (x) => 7,
  ].map((each: any) => (typeof each === "function" ? each(5) : each));
}
assertEqual(conditionals(true), [1, 10, [10], 10, { x: 5 }, 1, 2, 10, 3, undefined]);
assertEqual(conditionals(false).map(String), ["5", "no", "null", "null", "[object Object]", "(y) => x + y", "0", "null", "-1", "7"]);
switch (a) {
  case (a): identity(1);
}

// Functions
function withThis(this: { n: number }, step: number = 1): number { return this.n + step; }
function overloaded(x: string): string;
function overloaded(x: number): number
function overloaded(x: any) { return x + x; }
function* generate<T>(...items: T[]): Generator<T, void> { yield* items; }
assertEqual([withThis.call({ n: 1 }), withThis.length, overloaded(2), [...generate<number>(1, 2)]], [2, 0, 4, [1, 2]]);
assertEqual(function <T>(x: T) { return x; }(3), 3);
assertEqual({ m<T>(x: T): T { return x; }, get<T>(): number { return 1; }, get g(): number { return 2; } }.g, 2);
try { throw 1; } catch (error: unknown) { assertEqual(error, 1); }
let definite!: number, [first, second]: [number, number?] = [1];
for (let index: number = 0; index < 1; index++) definite = index;

// Words that are keywords only in some places
{
  let type = 1, namespace = 2, module = 3, declare = 4, abstract = 5, readonly = 6, is = 7, keyof = 8;
  type
  namespace
  module
  declare
  abstract
  class Plain {}
  type = type + namespace + module + declare + abstract + readonly + is + keyof;
  type as any;
  assertEqual(type, 36);
}

Promise.all([
  (async (x: number): Promise<number> => x)(1),
  (async <T,>(x: T) => await x)(2),
  (async (x?: number, { y }: any = { y: 3 }) => y)(),
  (async (): Promise<number> => 4)(),
  (async (...rest: number[]) => 5)(),
  (true ? async (x): Promise<number> => await x : null)(6),
]).then((results) => assertEqual(results, [1, 2, 3, 4, 5, 6]));

{
  const async = <T>(value: T) => [value];
  assertEqual(async<number>(function () { return 1; }).length, 1);
  assertEqual(async<number>(2), [2]);
  const arrows = [async <T>(x) => x, async <T>(x: T) => x, async <T>(x?): Promise<T> => x, async <T>({ x }: T, ...y: T[]) => x];
  assert(arrows.every((arrow) => arrow({}) instanceof Promise));
}

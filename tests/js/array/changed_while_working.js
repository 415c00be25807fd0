// Arguments and callbacks may change the array after its length has been read.
const emptying = (array, result) => ({ valueOf: () => ((array.length = 0), result) });
const fresh = () => [1, 2, 3, 4];
let a;

assertEqual((a = fresh()).indexOf(3, emptying(a, 0)), -1);
assertEqual((a = fresh()).lastIndexOf(3, emptying(a, 3)), -1);
assertEqual((a = fresh()).includes(undefined, emptying(a, 0)), true);
assertEqual((a = fresh()).at(emptying(a, 2)), undefined);
assertEqual((a = fresh()).with(emptying(a, 1), 9), [undefined, 9, undefined, undefined]);
assertEqual((a = fresh()).fill(7, emptying(a, 0)), [7, 7, 7, 7]);
assertEqual((a = fresh()).join({ toString: () => ((a.length = 1), "-") }), "1---");

let result = (a = fresh()).slice(emptying(a, 1));
assertEqual([result.length, Object.keys(result)], [3, []]);
result = (a = fresh()).splice(emptying(a, 1), 2, "x");
assertEqual([result.length, a.length, Object.keys(a)], [2, 3, ["1"]]);
result = (a = fresh()).map((item) => (a.pop(), item));
assertEqual([result.length, Object.keys(result)], [4, ["0", "1"]]);

assertEqual((a = fresh()).filter((item) => a.push(item)), [1, 2, 3, 4]);
assertEqual((a = fresh()).reduce((sum, item) => (a.shift(), sum + item)), 7);
assertEqual((a = [3, 1, 2]).sort((x, y) => ((a.length = 0), x - y)), [1, 2, 3]);
assertThrows(TypeError, () => (a = [3, 1, 2]).sort((x, y) => (Object.freeze(a), x - y)));

a = [1, { valueOf: () => ((a.length = 0), 2) }, 9];
assertEqual(Math.max.apply(null, a), 9);

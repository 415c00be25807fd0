assertEqual(JSON.stringify([1, -0, NaN, 1e21, undefined, () => 1, Symbol(), , Object(1), Object("s"), Object(false)]),
  '[1,0,null,1e+21,null,null,null,null,1,"s",false]');
assertEqual(JSON.stringify({ a: undefined, b: 1, [Symbol()]: 2, c() {}, 0: 3 }), '{"0":3,"b":1}');
assertEqual(JSON.stringify(undefined), undefined);
assertEqual(JSON.stringify('plain text, "quoted"\\\n\x01\x7fé'), '"plain text, \\"quoted\\"\\\\\\n\\u0001\x7fé"');
assertEqual(JSON.stringify(["😀\ud83d-\ude00", 1, "a"]), '["😀\\ud83d-\\ude00",1,"a"]');

assertEqual(JSON.stringify({ a: [1, {}], b: [] }, null, 1), '{\n "a": [\n  1,\n  {}\n ],\n "b": []\n}');
assertEqual(JSON.stringify([1], null, "0123456789abc"), "[\n01234567891\n]");
assertEqual(JSON.stringify({ a: 1, b: { a: 2, c: 3 }, 1: 4 }, ["b", "a", 1, "b"]), '{"b":{"a":2},"a":1,"1":4}');
assertEqual(JSON.stringify({ a: 1, b: [2] }, (key, value) => typeof value === "number" ? key : value),
  '{"a":"a","b":["0"]}');
assertEqual(JSON.stringify({ when: new Date(0), own: { toJSON: key => key } }),
  '{"when":"1970-01-01T00:00:00.000Z","own":"own"}');
assertEqual(JSON.stringify(new Proxy([1], {})), "[1]");

// What is being written may change under the writer.
const holder = { a: { toJSON() { delete holder.b; holder.c = 5; holder.d = 6; return 1; } }, b: 2, c: 3 };
assertEqual(JSON.stringify(holder), '{"a":1,"c":5}');
const list = [{ toJSON() { list.length = 1; return 1; } }, 2];
assertEqual(JSON.stringify(list), "[1,null]");

const cycle = { child: {} };
cycle.child.parent = cycle;
assertThrows(TypeError, () => JSON.stringify(cycle), "property 'parent' closes the circle");
{
  const ring = new (class Ring {})();
  ring.list = [{ a: { b: [ring] } }];
  assertThrows(TypeError, () => JSON.stringify({ ring }), `
    --> starting at object with constructor 'Ring'
    |     property 'list' -> object with constructor 'Array'
    |     index 0 -> object with constructor 'Object'
    |     ...
    |     property 'b' -> object with constructor 'Array'
    --- index 0 closes the circle`);
}
const twice = [];
let chain = cycle.child.parent = [twice, twice];
assertEqual(JSON.stringify(cycle), '{"child":{"parent":[[],[]]}}');
for (let depth = 0; depth < 300; depth++) chain = chain[0] = [];
chain[0] = cycle.child.parent[0][0][0];
assertThrows(TypeError, () => JSON.stringify(cycle), "circular");
assertThrows(TypeError, () => JSON.stringify([1n]), "BigInt");
const endless = { toJSON: () => [endless] };
assertThrows(RangeError, () => JSON.stringify(endless));

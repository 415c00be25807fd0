// Equal keys meet however they were made: by the engine's own source, as literals, or at run time in either width.
const rebuilt = (text) => [...text].join("");
const widened = (text) => ("\u0100" + text + " ".repeat(20)).slice(1, 1 + text.length);
const texts = ["", "a", "\xff", "\u0100", "length", "lenxth", "[object Undefined]", "getOwnPropertyDescriptors"];
texts.push(...texts.map((text) => text + " and a tail that no builtin has"));

const map = new Map(texts.map((text, index) => [text, index]));
const object = Object.fromEntries(map);
texts.forEach((text, index) => {
  for (const make of [rebuilt, widened]) {
    assertEqual(map.get(make(text)), index);
    assertEqual(object[make(text)], index);
    assertEqual(Symbol.for(make(text)), Symbol.for(text));
  }
});

const numbers = Array.from({ length: 200 }, (_, i) => [i, -i - 1, i * 16384 + 200, i + 0.5, BigInt(i) << 64n]).flat();
const set = new Set(numbers);
assertEqual(set.size, numbers.length);
assert(numbers.every((number) => set.has(number)));

const sparse = {};
for (let i = 0; i < 200; i++) sparse[i * 1e7] = i;
for (let i = 0; i < 200; i++) assertEqual([sparse[i * 1e7], sparse[i * 1e7 + 1]], [i, undefined]);

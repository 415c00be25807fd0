const numbers = (size) => range(size, scrambled);
const fractions = (size) => range(size, (n) => scrambled(n) / 7);
const table = (size) => Object.fromEntries(range(size, (n) => [`key${n}`, n]));
const byId = (size) => Object.fromEntries(range(size, (n) => [scrambled(n), n]));
const lines = (size) => range(size, (n) => `${n},${WORDS[n % 17]}, "x ${scrambled(n)}"`).join("\n");
const wideProse = (size) => prose(size).replaceAll("a", "α");
const dates = (size) => range(size, (n) => new Date(1.5e12 + scrambled(n) * 3e5));
const bytes = (size) => Uint8Array.from(numbers(size));
const flat = (text) => text.charCodeAt(text.length >> 1) + text.length;
const countOf = (iterable) => {
  let count = 0;
  for (const _ of iterable) count++;
  return count;
};

// Text
benchEach("capitalize", words, (word) => flat(word[0].toUpperCase() + word.slice(1)));
benchEach("camel case", (size) => words(size).map((word) => `my-${word}-name`), (name) => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()).length);
benchEach("slug", records, ({ name }) => name.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "").length);
const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
benchEach("escape HTML", (size) => words(size).map((word) => `<b>${word}</b> & co`), (text) => text.replace(/[&<>]/g, (unit) => ESCAPES[unit]).length);
benchEach("escape pattern", words, (word) => `${word}.(x)`.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").length);
benchEach("thousands", numbers, (n) => String(n).replace(/\B(?=(\d{3})+(?!\d))/g, ",").length);
benchEach("reverse a word", words, (word) => word.split("").reverse().join("").length);
benchEach("spread a word", words, (word) => [...word].length);
benchEach("zero padding", range, (n) => flat(String(n % 60).padStart(2, "0")));
benchEach("hexadecimal byte", range, (n) => flat((n & 255).toString(16).padStart(2, "0")));
benchEach("concat method", words, (word) => flat("".concat(word, " and ", word, "!")));
benchEach("String.raw", words, (word) => String.raw`a\n${word}b`.length);
benchEach("split a path", (size) => words(size).map((word) => `/usr/${word}/lib/a.js`), (path) => path.split("/").pop().length);
benchEach("split with a limit", (size) => words(size).map((word) => `${word}=1=2`), (pair) => pair.split("=", 2)[1].length);
benchEach("strip accents", (size) => words(size).map((word) => word + "é"), (word) => word.normalize("NFD").replace(/\p{M}/gu, "").length);
benchEach("encode a component", records, ({ name }) => encodeURIComponent(name).length);
benchEach("base64 of a word", words, (word) => atob(btoa(word)).length);
benchEach("search by pattern", words, (word) => word.search(/\d/));
benchEach("match groups", (size) => dates(size).map((date) => date.toISOString()), (text) => +text.match(/^(\d+)-(\d+)-(\d+)/)[2]);
benchEach("pattern from a word", words, (word) => +new RegExp(`^${word}$`, "i").test("alpha1"));
benchEach("copy a pattern", range, () => new RegExp(/a+b/.source, /x/gi.flags).lastIndex);
benchWhole("split lines", lines, (text) => text.split(/\r?\n/).length);
benchWhole("parse CSV", lines, (text) => text.split("\n").map((line) => line.split(",").map((cell) => cell.trim())).length);
benchWhole("collapse spaces", prose, (text) => text.replace(/\s+/g, " ").length);
benchWhole("match all words", prose, (text) => text.match(/[a-z]+/gi).length);
benchWhole("indent", lines, (text) => text.replace(/^/gm, "  ").length);
benchWhole("count occurrences", prose, (text) => {
  let count = 0;
  for (let at = text.indexOf("ta"); at >= 0; at = text.indexOf("ta", at + 1)) count++;
  return count;
});
benchWhole("consume by slicing", prose, (text) => {
  let count = 0;
  for (let found; (found = /^\w+ ?/.exec(text)); count++) text = text.slice(found[0].length);
  return count;
});
benchWhole("prepend", words, (list) => flat(list.reduce((text, word) => word + text, "")));
benchWhole("append and look", words, (list) => list.reduce((text, word) => (text.endsWith("7") ? text + "," : text) + word, "").length);
benchWhole("append characters", prose, (text) => {
  let copy = "";
  for (let index = 0; index < text.length; index++) copy += text[index];
  return flat(copy);
});
benchWhole("wide upper case", wideProse, (text) => text.toUpperCase().length);
benchWhole("wide split and join", wideProse, (text) => text.split(" ").join("_").length);
benchWhole("code points", wideProse, (text) => Array.from(text, (character) => character.codePointAt(0)).length);
benchWhole("codes to text", bytes, (codes) => String.fromCharCode.apply(null, codes).length);
benchWhole("repeat", range, (_, size) => flat("-=".repeat(size)));

// Arrays
benchWhole("unique by Set", words, (list) => [...new Set(list)].length);
benchWhole("new Array filled", range, (_, size) => new Array(size).fill(0).map((_, index) => index).length);
benchWhole("range from keys", range, (_, size) => [...Array(size).keys()].length);
benchWhole("flatMap", records, (list) => list.flatMap((record) => record.tags).length);
benchWhole("concat many", records, (list) => [].concat(...list.map((record) => record.tags)).length);
benchWhole("push spread", numbers, (list) => [].push(...list));
benchWhole("greatest by spread", fractions, (list) => Math.max(...list));
benchWhole("chunks", numbers, (list) => range(list.length / 4, (n) => list.slice(4 * n, 4 * n + 4)).length);
benchWhole("filter Boolean", words, (list) => list.filter(Boolean).length);
benchWhole("map Number", (size) => numbers(size).map(String), (list) => list.map(Number).length);
benchWhole("map String", numbers, (list) => list.map(String).length);
benchWhole("includes a word", words, (list) => +list.includes("omega" + list.length));
benchWhole("lastIndexOf", fractions, (list) => list.lastIndexOf(0.5));
benchWhole("findLast", records, (list) => list.findLast((record) => record.id === 0).id);
benchWhole("reduceRight", numbers, (list) => list.reduceRight((sum, n) => sum + n, 0));
benchWhole("copying methods", numbers, (list) => list.toReversed().with(0, 1).toSpliced(1, 1).length);
benchWhole("copyWithin", numbers, (list) => list.copyWithin(0, 1).length);
benchWhole("fill backwards", range, (_, size) => {
  const list = [];
  for (let index = size; index--; ) list[index] = index;
  return list.length;
});
benchWhole("sort by two keys", records, (list) => list.toSorted((a, b) => a.active - b.active || a.price - b.price)[0].id);
benchWhole("iterator helpers", numbers, (list) => list.values().filter((n) => n & 1).map((n) => n * 2).drop(1).toArray().length);
benchWhole("slice an array-like", (size) => ({ ...numbers(size), length: size }), (like) => Array.prototype.slice.call(like).length);
benchWhole("frozen array", (size) => Object.freeze(numbers(size)), (list) => list.map((n) => n + 1).length + list.indexOf(-1) + countOf(list));
class Stack extends Array {}
benchWhole("array subclass", (size) => Stack.from(numbers(size)), (list) => list.map((n) => n + 1).filter((n) => n & 1).slice(1).length);
benchEach("empty by length", range, (n) => (([n, n, n].length = 0), 1));
benchEach("join a key", records, (record) => [record.id, record.name].join(":").length);
benchWhole("typed join", bytes, (list) => list.join().length);
benchWhole("typed to Array", bytes, (list) => Array.from(list).length + [...list].length);
benchWhole("typed search", bytes, (list) => list.indexOf(256) + list.includes(-1) + list.reverse().length);

// Objects and collections
benchWhole("count words", words, (list) => Object.keys(list.reduce((counts, word) => ((counts[word] = (counts[word] || 0) + 1), counts), {})).length);
benchWhole("index by number", records, (list) => Object.keys(list.reduce((index, record) => ((index[scrambled(record.id)] = record), index), {})).length);
benchWhole("values of a table", table, (object) => Object.values(object).length);
benchWhole("entries by number", byId, (object) => Object.entries(object).length);
benchWhole("map a table", table, (object) => Object.fromEntries(Object.entries(object).map(([key, n]) => [key, n + 1])).key1);
benchWhole("copy a table", table, (object) => ({ ...object }).key1 + Object.assign({}, object).key1);
benchWhole("table to Map", table, (object) => new Map(Object.entries(object)).size);
benchWhole("Map to table", (size) => new Map(Object.entries(table(size))), (map) => Object.fromEntries(map).key1);
benchWhole("Map keys and values", (size) => new Map(numbers(size).entries()), (map) => [...map.keys()].length + Array.from(map.values()).length);
benchWhole("for-in over an array", numbers, (list) => {
  let sum = 0;
  for (const index in list) sum += list[index];
  return sum;
});
benchWhole("recently used", numbers, (list) => {
  const cache = new Map();
  for (const n of list) {
    cache.delete(n % 90);
    if (cache.set(n % 90, n).size > 50) cache.delete(cache.keys().next().value);
  }
  return cache.size;
});
const seen = new Set();
benchEach("joined keys", range, (n) => seen.add(`${n % 50},${n % 7}`).size && 1);
const clone = (value) => (Array.isArray(value) ? value.map(clone) : typeof value === "object" ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, clone(item)])) : value);
benchEach("deep clone", records, (record) => clone(record).id);
benchEach("clone by JSON", records, (record) => JSON.parse(JSON.stringify(record)).id);
benchEach("defaults", records, (record) => ({ limit: 1, id: 0, ...record, active: true }).id);
benchEach("computed keys", words, (word) => ({ [word]: 1 })[word]);
benchEach("hasOwn", records, (record) => Object.hasOwn(record, "id") + Object.prototype.hasOwnProperty.call(record, "size") + ("name" in record));
benchEach("is plain", records, (record) => +(Object.getPrototypeOf(record) === Object.prototype && record.constructor.name === "Object"));
benchEach("own names", records, (record) => Object.getOwnPropertyNames(record).length + Reflect.ownKeys(record).length + Object.getOwnPropertySymbols(record).length);
benchEach("copy descriptors", records, (record) => Object.defineProperties({}, Object.getOwnPropertyDescriptors(record)).id);
benchEach("set the prototype", range, (n) => Object.setPrototypeOf({ n }, Stack.prototype).n);
benchEach("literal with a getter", range, (n) => ({ n, get double() { return this.n * 2; } }).double);
benchEach("Reflect", records, (record) => Reflect.get(record, "id") + Reflect.set(record, "active", true) + Reflect.has(record, "id"));
const FORWARDING = { get: (...given) => Reflect.get(...given), set: (...given) => Reflect.set(...given) };
benchEach("reactive record", (size) => records(size).map((record) => new Proxy(record, FORWARDING)), (record) => (record.price = record.id));
benchWhole("reactive array", (size) => new Proxy(numbers(size), FORWARDING), (list) => list.map((n) => n).length + countOf(list));
benchEach("keys of a proxy", (size) => records(size).map((record) => new Proxy(record, { ownKeys: Reflect.ownKeys })), (record) => Object.keys(record).length);
benchEach("WeakRef", records, (record) => new WeakRef(record).deref().id);
benchWhole("table to JSON", table, (object) => JSON.stringify(object).length);
benchWhole("table from JSON", (size) => JSON.stringify(table(size)), (text) => JSON.parse(text).key1);
benchWhole("dates to JSON", dates, (list) => JSON.stringify(list).length);

// Numbers, dates and functions
benchEach("round to cents", fractions, (n) => Number(n.toFixed(2)) + Math.round(n * 100) / 100);
benchEach("toExponential", fractions, (n) => n.toExponential(3).length);
benchEach("random id", fractions, (n) => (n % 1).toString(36).slice(2, 8).length);
benchEach("is numeric", words, (word) => !isNaN(word) + Number.isInteger(parseFloat(word)));
benchEach("hypot and powers", fractions, (n) => Math.round(Math.hypot(n, 3) + n ** 1.5 + Math.log10(n + 1)));
benchEach("BigInt digits", numbers, (n) => (BigInt(n) * 10n ** 18n).toString().length);
benchEach("add a day", dates, (date) => new Date(date).setDate(date.getDate() + 1) % 7);
benchEach("day as text", dates, (date) => date.toISOString().slice(0, 10).length + String(date).length);
benchEach("zone offset", dates, (date) => date.getTimezoneOffset());
benchEach("bind", range, (n) => Math.max.bind(null, n)(5));
benchEach("slice arguments", range, function () { return Array.prototype.slice.call(arguments, 1).length; });
benchEach("function name", range, () => (() => {}).name.length + clone.length + clone.toString().length);
benchEach("new Function", range, (n) => new Function("a", "return a + 1")(n));
benchEach("direct eval", range, (n) => eval("n + 1"));
benchEach("class in a function", range, (n) => new (class { value = n; get() { return this.value; } })().get());
benchEach("Symbol.for", words, (word) => Symbol.for(word).description.length);
benchWhole("new Promise", range, (list) => Promise.all(list.map((n) => new Promise((resolve) => resolve(n)))).then((all) => all.length));

const integers = (size) => range(size, scrambled);
const fractions = (size) => range(size, (n) => scrambled(n) / 7);
const textsOf = (make) => (size) => make(size).map(String);

benchEach("integer to text", integers, (n) => String(n).length);
benchEach("fraction to text", fractions, (n) => `${n}`.length);
benchEach("radix", integers, (n) => n.toString(16).length + n.toString(2).length);
benchEach("toFixed", fractions, (n) => n.toFixed(2).length);
benchEach("toPrecision", fractions, (n) => n.toPrecision(5).length + n.toExponential(3).length);
benchEach("parseInt", textsOf(integers), (text) => parseInt(text) + parseInt(text, 16));
benchEach("parseFloat", textsOf(fractions), (text) => parseFloat(text) + Number(text));
benchEach("rounding", fractions, (n) => Math.floor(n) + Math.round(n) + Math.abs(-n) + Math.max(n, 5) + Math.min(n, 5));
benchEach("functions", fractions, (n) => Math.trunc(Math.sqrt(n) + Math.sin(n) + Math.log(n + 1) + n ** 0.3));
benchEach("random", range, () => Math.random() < 1);
benchEach("arithmetic", fractions, (n, index) => (n * 1.5 - index) / 3 + (n % 5));
benchEach("bits", integers, (n) => ((n << 3) ^ (n >>> 2) ^ Math.imul(n, 31)) & 255);

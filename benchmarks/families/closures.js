const adder = (a) => (b) => a + b;
const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
function addTo(a, b) { return this.base + a + b; }
function sumArguments() {
  let sum = 0;
  for (let index = 0; index < arguments.length; index++) sum += arguments[index];
  return sum;
}
function forward() { return addTo.apply(holder, arguments); }
const holder = { base: 1 };
const bound = addTo.bind(holder, 2);

benchEach("create and call", range, (n) => adder(n)(1));
benchWhole("captured loop variable", range, (_, size) => {
  const getters = [];
  for (let index = 0; index < size; index++) getters.push(() => index);
  return getters[size - 1]();
});
benchWhole("captured counter", range, (list) => {
  let sum = 0;
  list.forEach((n) => void (sum += n));
  return sum;
});
benchEach("recursion", (size) => range(size / 10), () => fibonacci(6));
benchEach("call and apply", range, (n) => addTo.call(holder, n, 1) + addTo.apply(holder, [n, 1]));
benchEach("bind", range, (n) => addTo.bind(holder, n)(1));
benchEach("bound call", range, (n) => bound(n));
benchEach("arguments", range, (n) => sumArguments(n, 1, 2) + forward(n, 1));
benchEach("new Function", (size) => range(size / 10), (n) => new Function("a", `return a + ${n}`)(1));

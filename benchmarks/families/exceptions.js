class Failure extends Error {
  constructor(code) { super("failed"); this.code = code; }
}
function failAt(depth, thrown) {
  if (depth === 0) throw thrown;
  return failAt(depth - 1, thrown) + 1;
}
const catching = (action) => (n) => {
  try {
    return action(n);
  } catch {
    return 1;
  }
};

benchEach("nothing thrown", range, catching((n) => n));
benchEach("throw value", range, catching((n) => failAt(0, n)));
benchEach("throw through frames", range, catching((n) => failAt(10, n)));
benchEach("throw Error", range, catching(() => failAt(0, new Error("failed"))));
benchEach("throw subclass", range, catching((n) => failAt(0, new Failure(n))));
benchEach("thrown by the engine", range, catching((n) => n.missing.property));
benchEach("thrown by a builtin", range, catching(() => JSON.parse("{")));
benchEach("read stack", range, () => new Error("failed").stack.length > 0);
benchEach("finally", range, (n) => {
  try {
    return n;
  } finally {
    n = 0;
  }
});

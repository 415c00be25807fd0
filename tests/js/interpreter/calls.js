function three(a, b, c) {
  var local;
  return [a, b, c, local];
}
assertEqual(three(1), [1, undefined, undefined, undefined]);
assertEqual(three(1, 2, 3, 4, 5, 6), [1, 2, 3, undefined]);
assertEqual(((...rest) => rest.length)(...new Array(20000).fill(0)), 20000);

function recurse() {
  return recurse() + 1;
}
assertThrows(RangeError, recurse, "Maximum call stack size exceeded");
assertThrows(RangeError, () => ({ get self() { return [0].map(() => this.self); } }).self, "call stack");
const depth = (n) => (n ? depth(n - 1) + 1 : 0);
assertEqual(depth(9000), 9000);

// An exception crosses interpreted and native frames, and runs each finally once.
const order = [];
try {
  [1].forEach(() => {
    try {
      (() => { throw "inner"; })();
    } finally {
      order.push("finally");
    }
  });
} catch (thrown) {
  order.push(thrown);
}
assertEqual(order, ["finally", "inner"]);

const user = {};
assertThrows(TypeError, () => user.save(), "user.save is not a function");
assertThrows(TypeError, () => user.name.first, "Cannot read properties of undefined (reading 'first')");
assertThrows(TypeError, () => new user.Maker(), "user.Maker is not a constructor");

assertEqual([1, -2.5, null, undefined, "é", [3, [4]], "🚀"].join(" | "), "1 | -2.5 |  |  | é | 3,4 | 🚀");
assertEqual(new Array(4).join("ab"), "ababab");
assertEqual([{ toLocaleString: () => "local" }, null].toLocaleString(), "local,");
assertEqual(Array.prototype.toString.call({ join: 1 }), "[object Object]");

const cyclic = [1];
cyclic.push([cyclic, 2]);
assertEqual(String(cyclic), "1,,2");

// A throw must not leave the array marked as being joined.
const failing = [Symbol()];
assertThrows(TypeError, () => failing.join());
failing[0] = "fine";
assertEqual(failing.join(), "fine");

const huge = [];
huge.length = 2 ** 32 - 1;
assertEqual(huge.join(""), "");
assertThrows(RangeError, () => huge.join());
assertEqual([huge.indexOf(1), huge.lastIndexOf(1), huge.includes(1)], [-1, -1, false]);

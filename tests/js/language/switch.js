// Dense integer cases use a jump table, which must agree with ===.
function dense(value) {
  let path = "";
  switch (value) {
    case -1: path += "a";
    case 0: path += "b"; break;
    default: path += "d";
    case 2: path += "c"; break;
    case 2: path += "never"; break;
    case 5: path += "e";
  }
  return path;
}
assertEqual([-2, -1, 0, 1, 2, 5, 6].map(dense), ["dc", "ab", "b", "dc", "c", "e", "dc"]);
assertEqual([-0, 2.5 * 2, 0.5, NaN, "0", null, 0n, 2 ** 32, -(2 ** 31)].map(dense), ["b", "e", ...Array(7).fill("dc")]);

function sparse(value) {
  switch (value) {
    case 1: case 1000: return "small";
    case -2147483648: case 2147483647: return "extreme";
    case "1": return "text";
    case undefined: return "missing";
  }
}
assertEqual([1000, 2147483647, "1", undefined, null].map(sparse), ["small", "extreme", "text", "missing", undefined]);

function scoped(value) {
  switch (value) {
    case 0: let shared = "set";
    case 1: return shared;
  }
}
assertEqual(scoped(0), "set");
assertThrows(ReferenceError, () => scoped(1));

// Many strings are looked up in a table, which must agree with === too.
const names = ["", "0", "__proto__", "€", "twice", ...Array.from({ length: 30 }, (_, index) => `name${index}`), "twice"];
const cases = names.map((name, index) => `${index === 3 ? "default: return -1;" : ""} case "${name}": return ${index};`);
const byName = new Function("value", `switch (value) { ${cases.join("")} }`);
for (let round = 0; round < 3; round++) {
  assertEqual(names.map((name) => byName([...name].join(""))), names.map((name) => names.indexOf(name)));
  assertEqual([0, null, undefined, new String("0"), ["0"], "name", "name1".repeat(9), 0n].map(byName), Array(8).fill(-1));
}
const fallThrough = new Function("value", `let n = 0; switch (value) { ${names.map((name) => `case "${name}": n++;`).join("")} } return n`);
assertEqual(["", "name29", "other"].map(fallThrough), [36, 2, 0]);

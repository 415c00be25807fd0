// `new Array(n)` and comparisons of what `typeof` gives, once they are hot and meet something new.
function small(value) {
  const array = new Array(3);
  array[1] = value;
  return array;
}
const sized = (length) => new Array(length);
class Row extends Array {}
const row = (length) => new Row(length);

function classify(value) {
  const name = typeof value;
  switch (name) {
    case "undefined": case "object": case "function": case "boolean": return name.length;
    case "number": return 1;
    case "string": return 2;
    case "symbol": return 3;
    case "Number": return -1;
    default: return name == "bigint" ? 4 : -2;
  }
}
const alike = (one, other) => typeof one == typeof other;

for (let turn = 0; turn < 3000; turn++) {
  const array = small(turn);
  assert(array.length === 3 && array[1] === turn && !(0 in array) && !(2 in array));
  assert(sized(turn % 20).length === turn % 20 && !(0 in sized(2)) && row(2) instanceof Row);
  assert(classify(turn) === 1 && alike(turn, 0.5) && !alike(turn, "1"));
}
assertEqual(sized("2").join(), "2");
assertEqual(sized(2 ** 32 - 1).length, 2 ** 32 - 1);
assertEqual(sized(-0).length, 0);
for (const length of [-1, 0.5, NaN, 2 ** 32]) assertThrows(RangeError, () => sized(length));

const values = [undefined, null, classify, true, 0.5, "", Symbol(), 1n, {}];
for (let turn = 0; turn < 300; turn++) {
  assertEqual(values.map(classify).join(), "9,6,8,7,1,2,3,4,6");
  assertEqual(values.filter((value) => alike(value, null)).length, 2);
}

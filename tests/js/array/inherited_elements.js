const holey = () => [0, , 2];
assertEqual(holey().indexOf("inherited"), -1);

Array.prototype[1] = "inherited";
const results = [
  holey().indexOf("inherited"),
  holey().join(),
  Object.hasOwn(holey().slice(), 1),
  Object.hasOwn(holey().concat(), 1),
  [0, ,].pop(),
];
Array.prototype.length = 0;
assertEqual(results, [1, "0,inherited,2", true, true, "inherited"]);

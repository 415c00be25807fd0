benchWhole("push and pop", range, (_, size) => {
  const stack = [];
  for (let index = 0; index < size; index++) stack.push(index);
  let sum = 0;
  while (stack.length) sum += stack.pop();
  return sum;
});
benchWhole("shift and unshift", range, (queue, size) => {
  for (let index = 0; index < size; index++) queue.unshift(queue.pop()), queue.push(queue.shift());
  return queue.length;
});
benchWhole("index", range, (list) => {
  const copy = new Array(list.length);
  for (let index = 0; index < list.length; index++) copy[index] = list[index] + 0.5;
  return copy.length;
});
benchWhole("map, filter, reduce", range, (list) => list.map((n) => n * 3).filter((n) => n & 1).reduce((a, b) => a + b));
benchWhole("find, some, every", range, (list) => list.findIndex((n) => n < 0) + list.some((n) => n < 0) + list.every((n) => n >= 0));
benchWhole("indexOf", words, (list) => list.indexOf("omega1") + list.includes("omega2") + list.lastIndexOf(7));
benchWhole("slice and concat", range, (list) => list.slice(1).concat(list, [1]).length);
benchEach("short copies", (size) => range(size, (n) => [n, 1, 2]), (list) => list.slice(1).concat(list).length);
benchWhole("splice", range, (list, size) => {
  for (let turn = 0; turn < 20; turn++) list.splice(size >> 1, 0, ...list.splice(turn, 2));
  return list.length;
});
benchWhole("join", words, (list) => list.join(", ").length);
benchWhole("join numbers", range, (list) => list.join().length);
benchWhole("reverse and fill", range, (list) => list.toReversed().reverse().fill(0).copyWithin(0, 1).length);
benchWhole("flat", (size) => range(size, (n) => [n, [n]]), (list) => list.flat(2).length + list.flatMap((pair) => pair).length);
benchWhole("from", range, (list, size) => Array.from(list).length + Array.from({ length: size }, (_, n) => n).length);
benchWhole("entries", range, (list) => {
  let sum = 0;
  for (const [index, value] of list.entries()) sum += index + value;
  return sum;
});

const queue = [];
let next = 0;
for (let i = 0; i < 3000; i++) {
  queue.push({ i });
  if (i % 3 === 0) assertEqual(queue.shift().i, next++);
}
while (queue.length) assertEqual(queue.shift().i, next++);
assertEqual([next, queue.shift(), queue.pop()], [3000, undefined, undefined]);

for (let i = 0; i < 3000; i++) queue.unshift(`item ${i}`);
assertEqual([queue[0], queue.at(-1), queue.length], ["item 2999", "item 0", 3000]);
assertEqual(queue.splice(1, 2998, "middle").length, 2998);
assertEqual(queue, ["item 2999", "middle", "item 0"]);

for (const name of ["push", "pop", "shift", "unshift"]) assertThrows(TypeError, () => Object.freeze([1])[name](1));
assertThrows(TypeError, () => Array.prototype.push.call({ length: 2 ** 53 - 1 }, 1));

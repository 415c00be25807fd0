const debounce = (fn, ms) => { let timer; return (...args) => { clearTimeout(timer); timer = setTimeout(fn, ms, ...args); }; };
const save = debounce((text) => {
  console.log("saved", text);
  let left = 3;
  const timer = setInterval(() => { console.log("tick", left); if (--left === 0) clearInterval(timer); }, 1);
}, 5);
for (const text of ["a", "ab", "abc"]) save(text);
Promise.resolve().then(() => console.log("microtask"));
process.nextTick(() => console.log("next tick"));
console.log("typed");

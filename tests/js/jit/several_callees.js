// Sites that have met several callees inline the common ones, and still call any other.
{
  const apply = (f, x) => f(x);
  const adding = (n) => (x) => x + n;
  const common = [(x) => x * 2, adding(1), adding(2), Math.abs];
  let total = 0;
  for (let turn = 0; turn < 40_000; turn++) total += apply(common[turn & 3], -(turn & 7));
  assertEqual(total, 5000 * (-8 - 4 - 4 + 10));
  assertEqual(apply(adding(10), 1), 11);
  assertEqual(apply((x) => `${x}!`, 1), "1!");
  assertEqual(apply(Math.abs, "-3"), 3);
  assertEqual(apply(common[0].bind(null, 4), 1), 8);
  assertThrows(TypeError, () => apply(7, 1));
  assertThrows(TypeError, () => apply({}, 1));
  assertThrows(TypeError, () => apply(class {}, 1));
}

// Many shapes share two methods, one of which throws now and then.
{
  function even() { return this.n; }
  function odd() { if (this.n === 7 && this.isArmed) throw new RangeError("seven"); return -this.n; }
  const things = Array.from({ length: 10 }, (_, n) => ({ [`key${n}`]: 0, n, isArmed: false, value: n & 1 ? odd : even }));
  const sum = () => { let total = 0; for (const thing of things) total += thing.value(); return total; };
  for (let turn = 0; turn < 5000; turn++) assertEqual(sum(), -5);
  things[7].isArmed = true;
  assertThrows(RangeError, sum);
  things[7].value = even;
  assertEqual(sum(), 9);
}

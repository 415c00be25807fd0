// Code is made for what it has seen. It must notice each change, even in the middle of a loop.
const WARM = 20

function warmed(f, ...operands) {
  for (let i = 0; i < WARM; i++) f(...operands)
  return f
}

{
  function Point(x) { this.x = x }
  for (let i = 0; i < WARM; i++) new Point(i)
  const make = warmed(x => new Point(x), 1)
  const test = warmed(value => value instanceof Point, make(1))
  const before = make(2)
  let deep = before
  for (let i = 0; i < 200; i++) deep = Object.create(deep)
  assertEqual([before, deep, new Proxy(before, {}), {}, 1, 'a', null].map(test), [true, true, true, false, false, false, false])
  Point.prototype = { changed: true }
  assertEqual([make(3).changed, test(before), test(make(4))], [true, false, true])
  Point.prototype = 1
  assertEqual(Object.getPrototypeOf(make(5)), Object.prototype)
  assertThrows(TypeError, () => test(before))
  Object.defineProperty(Point, Symbol.hasInstance, { value: () => true })
  assert(test(1))
}

{
  class Base { method() { return 1 } get size() { return 1 } }
  class Derived extends Base {}
  const use = warmed(o => [o.method(), o.size, o.absent], new Derived)
  const add = warmed(() => { const o = new Derived; o.added = 1; return o.added })
  Base.prototype.method = () => 2
  Object.defineProperty(Derived.prototype, 'size', { value: 3 })
  Base.prototype.absent = 4
  Object.defineProperty(Base.prototype, 'added', { get: () => 5, set() {} })
  assertEqual([use(new Derived), add()], [[2, 3, 4], 5])
}

{
  globalThis.fleeting = 1
  const read = warmed(() => fleeting)
  delete globalThis.fleeting
  assertThrows(ReferenceError, read)
}

{
  // Old objects are given young ones.
  const kept = { slot: null, list: [null], pushed: [] }
  let captured = null
  const keep = value => { kept.slot = [value]; kept.list[0] = [value]; captured = [value]; kept.pushed.push([value]) }
  for (let i = 0; i < 200; i++) {
    keep(i)
    Array.from({ length: 3 }, () => new Array(500).fill(i))
    assertEqual([kept.slot, kept.list[0], captured, kept.pushed[i]], [[i], [i], [i], [i]])
  }
}

{
  // The interpreter takes over the callers of what throws, and hands loops back.
  const inner = n => { if (n % 3 === 0) throw n; return n }
  const middle = n => { try { return inner(n) + 1 } finally { finished++ } }
  function* numbers() { for (let n = 0; n < 60; n++) try { yield middle(n) } catch (error) { yield -error } }
  let finished = 0, sum = 0
  for (const n of numbers()) sum += n
  assertEqual([finished, sum], [60, 670])
}

{
  const bytes = new Uint8Array(4)
  const swap = warmed(value => { const old = bytes[1]; bytes[1] = value; return old }, 7)
  bytes.buffer.transfer()
  assertEqual(swap(1), undefined)
}

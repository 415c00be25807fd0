// Copying one collection into another takes a short cut only when no script could tell.
const source = new Set([1, 2, 3, 4]);
source.delete(1);
const copy = new Set(source);
source.add(5);
assertEqual([...copy], [2, 3, 4]);

const started = source.values();
started.next();
assertEqual([...new Set(started)], [3, 4, 5]);
const whole = source.values();
new Set(whole);
assert(whole.next().done);
assertEqual([...new Map(source.entries())][0], [2, 2]);
assertEqual([...new Set(new Map([[1, 2]]))], [[1, 2]]);
assertThrows(TypeError, () => new WeakSet(source));

class Doubling extends Set {
  add(value) {
    return super.add(value * 2);
  }
}
assertEqual([...new Doubling(copy)], [4, 6, 8]);

const large = new Map(Array.from({ length: 2000 }, (_, index) => [{ index }, [index]]));
assert([...new Map(large)].every(([key, value], index) => key.index === index && value[0] === index));

assertEqual([...Iterator.zip([[1, 2, 3], ["a", "b"]])], [[1, "a"], [2, "b"]]);
assertEqual([...Iterator.zip([[1, 2], []], { mode: "longest", padding: [0, "-"] })], [[1, "-"], [2, "-"]]);
assertEqual([...Iterator.zip([])], []);
assertThrows(TypeError, () => [...Iterator.zip([[1], [1, 2]], { mode: "strict" })], "different lengths");
assertEqual([...Iterator.zipKeyed({ x: [1], y: [2], z: undefined })].map(Object.entries), [[["x", 1], ["y", 2]]]);

// The sources are closed last to first, and the first error is the one that is kept.
const closed = [];
const source = (name) => ({
  next: () => ({ value: name }),
  return() {
    closed.push(name);
    throw new RangeError(name);
  },
});
assertThrows(RangeError, () => Iterator.zip([source("left"), source("right")]).return(), "right");
assertEqual(closed, ["right", "left"]);

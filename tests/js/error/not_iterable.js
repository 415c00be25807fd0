// The source names what it iterates itself. A builtin names the value, and not the call that it is part of.
const count = 5;
assertThrows(TypeError, () => [...count], "count is not iterable");
assertThrows(TypeError, () => Math.max(...count), "count is not iterable");
assertThrows(TypeError, () => new Set(count), "5 is not iterable");
assertThrows(TypeError, () => Object.fromEntries(), "undefined is not iterable");

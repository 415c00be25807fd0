for (const key of ["name", "0", "__proto__", ""]) {
  assert(Symbol.for(key) === Symbol.for(key) && Symbol.for(key) !== Symbol(key));
  assertEqual(Symbol.keyFor(Symbol.for(key)), key);
}
assertEqual([Symbol.keyFor(Symbol("x")), Symbol.keyFor(Symbol.iterator)], [undefined, undefined]);
assertEqual([Symbol().description, Symbol("").description, Symbol(1).toString()], [undefined, "", "Symbol(1)"]);
assert(Object(Symbol.iterator) == Symbol.iterator);
assertThrows(TypeError, () => new Symbol());
assertThrows(TypeError, () => Symbol.prototype.valueOf.call({}));

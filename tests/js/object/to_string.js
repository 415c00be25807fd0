const tag = (value) => Object.prototype.toString.call(value).slice(8, -1);
const mapped = new Function("a", "return arguments")(1);
assertEqual(
  [undefined, null, 1, "", true, 1n, Symbol(), [], {}, tag, mapped, new Date(), /x/, new RangeError(), new Map()].map(tag),
  "Undefined Null Number String Boolean BigInt Symbol Array Object Function Arguments Date RegExp Error Map".split(" "),
);
assertEqual([[], tag, new Date()].map((target) => tag(new Proxy(target, {}))), ["Array", "Function", "Object"]);
assertEqual([tag({ [Symbol.toStringTag]: "Mine" }), tag({ [Symbol.toStringTag]: 1 })], ["Mine", "Object"]);

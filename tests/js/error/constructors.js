for (const Type of [Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError]) {
  const error = Type("text", { cause: 0 });
  assertEqual([String(error), error.cause, Object.keys(error)], [`${Type.name}: text`, 0, []]);
  assert(error instanceof Type && error instanceof Error);
}
assertEqual(Object.getOwnPropertyNames(new Error(undefined, {})), ["stack"]);
assertEqual(new AggregateError(new Set([1, 2]), "both").errors, [1, 2]);
assertEqual(Error.prototype.toString.call({ name: "", message: "bare" }), "bare");

const suppressed = new SuppressedError(1, 2, "text");
assertEqual([suppressed.error, suppressed.suppressed, suppressed.message], [1, 2, "text"]);
assertEqual([suppressed, Error.prototype, new Proxy(suppressed, {})].map(Error.isError), [true, false, false]);

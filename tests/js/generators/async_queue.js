(async () => {
  async function* letters() {
    try {
      yield "a";
      yield await Promise.resolve("b");
      yield "never";
    } finally {
      await null;
    }
  }

  // Requests made before the first is answered are answered in order.
  let generator = letters();
  const requests = [generator.next(), generator.next(), generator.return(Promise.resolve("end"))];
  requests.push(generator.throw("late"), generator.return(Promise.reject("bad")), generator.next());
  assertEqual((await Promise.allSettled(requests)).map((outcome) => outcome.value ?? outcome.reason), [
    { value: "a", done: false },
    { value: "b", done: false },
    { value: "end", done: true },
    "late",
    "bad",
    { value: undefined, done: true },
  ]);

  generator = letters();
  assertEqual(await generator.return(1), { value: 1, done: true });
  assert((await generator.next.call({}).catch((error) => error)) instanceof TypeError);

  // A sync iterator is closed when a promise that it gave is rejected.
  let closed = false;
  function* failing() {
    try {
      yield Promise.reject("no");
    } finally {
      closed = true;
    }
  }
  let caught;
  try {
    for await (const value of failing()) assert(false);
  } catch (reason) {
    caught = reason;
  }
  assertEqual([caught, closed], ["no", true]);
})();

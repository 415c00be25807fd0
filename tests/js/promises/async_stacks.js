// An error's stack goes on through the functions that await the one that threw.
async function inner() {
  await null;
  throw new Error("deep");
}
async function* producer() {
  yield await inner().then();
}
async function consumer() {
  for await (const value of producer());
}
async function outer() {
  await Promise.all([consumer()]);
}

outer().then(
  () => assert(false),
  (error) => {
    const frames = error.stack.split("\n").slice(1);
    assertEqual(
      frames.map((frame) => frame.match(/at (.*) \(.*:(\d+):/).slice(1).join(":")),
      ["inner:4", "async producer:7", "async consumer:10", "async outer:13"],
    );
  },
);

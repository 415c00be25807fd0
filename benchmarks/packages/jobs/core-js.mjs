import "core-js/actual/index.js";

export default async () =>
  JSON.stringify([Object.groupBy([1, 2, 3], (n) => n % 2), structuredClone(new Date(0)), new URL("a?b=é", "https://pot.example").href, await Promise.any([1])]);

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
async function fetchPage(cursor = 0) {
  await sleep(2);
  return { items: [cursor + 1, cursor + 2].map((id) => ({ id })), next: cursor < 4 ? cursor + 2 : null };
}
async function* allItems() { let cursor; do { const page = await fetchPage(cursor); yield* page.items; cursor = page.next; } while (cursor); }
for await (const item of allItems()) if (item.id % 3 === 0) console.log("item", item);
console.log(await Array.fromAsync(allItems(), ({ id }) => id));

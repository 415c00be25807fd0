interface Item { sku: string; quantity: number; price: number; tags?: readonly string[] }
type Summary = Record<string, { count: number; value: number }>;

const items: Item[] = [
  { sku: "A-1", quantity: 3, price: 2.5, tags: ["tools"] },
  { sku: "B-7", quantity: 0, price: 10 },
  { sku: "C-2", quantity: 8, price: 1.25, tags: ["tools", "sale"] },
];
const summary = items.reduce<Summary>((acc, { tags = ["untagged"], quantity, price }) => {
  for (const tag of tags) {
    acc[tag] ??= { count: 0, value: 0 };
    acc[tag]!.count += quantity;
    acc[tag]!.value += quantity * price;
  }
  return acc;
}, {});
console.table(summary);

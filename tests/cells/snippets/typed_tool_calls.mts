import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

declare const unused: Readable;
interface Order { id: number; total: number; placedAt: string }

const listOrders = async ({ limit = 2 }: { limit?: number } = {}): Promise<Order[]> =>
  sleep(1, Array.from({ length: limit }, (_, id) => ({ id, total: 10.5 * (id + 1), placedAt: `2024-0${id + 1}-15` })));

async function main(): Promise<void> {
  const [few, more] = await Promise.all([listOrders(), listOrders({ limit: 3 })]);
  const byMonth = new Map<string, number>();
  for (const { placedAt, total } of [...few, ...more]) {
    const month = new Date(placedAt).toLocaleString("default", { month: "short", timeZone: "UTC" });
    byMonth.set(month, (byMonth.get(month) ?? 0) + total);
  }
  console.table(byMonth);
}

void main();

export function groupBy<T, K extends PropertyKey>(items: readonly T[], key: (item: T) => K): Record<K, T[]> {
  return items.reduce((groups, item) => ((groups[key(item)] ||= []).push(item), groups), {} as Record<K, T[]>);
}
export const pick = <T extends object, K extends keyof T>(source: T, ...keys: K[]): Pick<T, K> =>
  Object.fromEntries(keys.map((key) => [key, source[key]])) as Pick<T, K>;
const isDefined = <T,>(value: T | null | undefined): value is T => value != null;
const STATUSES = ["open", "closed"] as const;
type Status = (typeof STATUSES)[number];

const tickets = [{ id: 1, status: "open" }, null, { id: 2, status: "closed" }] satisfies ({ id: number; status: Status } | null)[];
console.log(groupBy(tickets.filter(isDefined), (ticket) => ticket.status), pick(tickets[0]!, "id"));

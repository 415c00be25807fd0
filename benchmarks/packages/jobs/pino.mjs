import pino from "pino";

export default async () => {
  const lines = [];
  const log = pino({ base: null, timestamp: false, redact: ["user.key"] }, { write: (line) => lines.push(line) });
  log.child({ pot: 1 }).warn({ user: { key: "k" } }, "%d cups", 2);
  return lines.join("");
};

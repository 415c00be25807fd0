import { Readable } from "node:stream";
import readline from "node:readline";
import { gunzipSync, gzipSync } from "node:zlib";

const packed = gzipSync(['{"user":"a","ms":120}', '{"user":"b","ms":80}', "", '{"user":"a","ms":40}'].join("\n"));
const totals = {};
for await (const line of readline.createInterface({ input: Readable.from([gunzipSync(packed)]), crlfDelay: Infinity })) {
  if (!line) continue;
  const { user, ms } = JSON.parse(line);
  (totals[user] ??= []).push(ms);
}
console.log(totals);

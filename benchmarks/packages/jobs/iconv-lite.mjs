import iconv from "iconv-lite";
import { Readable } from "node:stream";

export default async () => {
  const bytes = iconv.encode("緑茶 tea", "shift_jis");
  const pieces = Readable.from([...bytes].map((byte) => Buffer.of(byte))).pipe(iconv.decodeStream("shift_jis"));
  return `${bytes.toString("hex")} ${(await pieces.toArray()).join("")} ${iconv.encode("чай", "utf7")}`;
};

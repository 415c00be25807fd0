import { ZipArchive } from "archiver";
import { unzipSync } from "fflate";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export default async () => {
  const archive = new ZipArchive();
  archive.append("tea", { name: "a.txt" }).directory(fileURLToPath(new URL("classes", import.meta.resolve("semver/package.json"))), "b");
  const [bytes] = await Promise.all([buffer(archive), archive.finalize()]);
  return Object.entries(unzipSync(bytes)).map(([name, data]) => `${name} ${data.length}`).sort().join();
};

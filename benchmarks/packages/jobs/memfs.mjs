import { memfs } from "memfs";

export default async () => {
  const { fs, vol } = memfs({ "/pot/tea": "green" });
  await fs.promises.appendFile("/pot/tea", " tea");
  await new Promise((done) => fs.createReadStream("/pot/tea").pipe(fs.createWriteStream("/cup")).on("close", done));
  return JSON.stringify(vol.toJSON());
};

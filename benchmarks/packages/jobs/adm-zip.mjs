import Zip from "adm-zip";

export default async () => {
  const zip = new Zip();
  zip.addFile("thé/a.txt", Buffer.from("tea ".repeat(1000)));
  return new Zip(zip.toBuffer()).getEntries().map((entry) => `${entry.entryName} ${entry.header.crc} ${entry.getData().length}`).join();
};

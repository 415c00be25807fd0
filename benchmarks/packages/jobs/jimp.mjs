import { Jimp } from "jimp";

export default async () => {
  const image = new Jimp({ width: 32, height: 32, color: 0x336633ff });
  image.setPixelColor(0xff0000ff, 9, 9).blur(1).resize({ w: 8 });
  const png = await Jimp.read(await image.getBuffer("image/png"));
  return (await png.getBuffer("image/jpeg")).toString("base64");
};

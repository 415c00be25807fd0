import { PNG } from "pngjs";
import QRCode from "qrcode";

export default async () => `${PNG.sync.read(await QRCode.toBuffer("thé")).width} ${await QRCode.toString("thé", { type: "svg" })}`;

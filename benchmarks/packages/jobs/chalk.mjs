import { Chalk, supportsColor } from "chalk";

export default async () => `${supportsColor} ${new Chalk({ level: 3 }).bold.hex("#336633")("green\ntea")}`;

import { once } from "node:events";
import { PassThrough } from "node:stream";
import winston from "winston";

export default async () => {
  const { format, transports } = winston, stream = new PassThrough();
  const log = winston.createLogger({ format: format.combine(format.splat(), format.json()), transports: [new transports.Stream({ stream })] });
  log.info("%d cups", 2, { pot: 1 });
  return `${await once(stream, "data")}`;
};

import FormData from "form-data";
import { createReadStream } from "node:fs";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";

export default async () => {
  const form = new FormData();
  form.setBoundary("cut");
  form.append("cups", 2);
  form.append("file", createReadStream(new URL(import.meta.resolve("semver/package.json")), { start: 0, end: 20 }), "a.json");
  return text(form.pipe(new PassThrough()));
};

import streams from "readable-stream";

export default async () => {
  const written = [];
  const upper = new streams.Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()) });
  const sink = new streams.Writable({ write: (chunk, _, done) => done(void written.push(`${chunk}`)) });
  await streams.promises.pipeline(streams.Readable.from(["green", "tea"]), upper, sink);
  return written.join();
};

// https://nodejs.org/api/webstreams.html#utility-consumers
"use strict";
(host, load) => {
  const blob = async (stream) => new (load("web/blob").Blob)(await Array.fromAsync(stream));

  async function buffer(stream) {
    const { Buffer } = load("node/buffer");
    const { toBuffer } = load("node/stream_lifecycle");
    const asBytes = (chunk) => toBuffer(chunk) ?? Buffer.from(chunk instanceof ArrayBuffer ? chunk : String(chunk));
    const whole = Buffer.concat(await Array.fromAsync(stream, asBytes));
    return whole.length === whole.buffer.byteLength ? whole : Buffer.from(new Uint8Array(whole).buffer);
  }

  const arrayBuffer = async (stream) => (await buffer(stream)).buffer;
  const bytes = async (stream) => new Uint8Array(await arrayBuffer(stream));

  async function text(stream) {
    const decoder = new (load("web/encoding").TextDecoder)();
    let whole = "";
    for await (const chunk of stream) {
      if (typeof chunk !== "string" && !(chunk instanceof ArrayBuffer)) load("node/errors").check.bytes(chunk, "input");
      whole += typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
    }
    return whole + decoder.decode();
  }

  const json = async (stream) => JSON.parse(await text(stream));

  return { arrayBuffer, blob, buffer, bytes, text, json };
};

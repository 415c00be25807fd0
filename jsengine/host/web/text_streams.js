// https://encoding.spec.whatwg.org/#interface-textdecoderstream and #interface-textencoderstream
"use strict";
(host, load) => {
  const { defineInterface, wrongType } = load("web/webidl");
  const { TextDecoder } = load("web/encoding");
  const { createTransform } = load("web/transform_stream");
  const { encodeText } = load("natives");
  const { decode } = TextDecoder.prototype;
  const UTF8 = 0;
  const MORE_TO_COME = { stream: true };

  class TextDecoderStream {
    #decoder;
    #sides;

    constructor(label = "utf-8", options = undefined) {
      const decoder = (this.#decoder = new TextDecoder(label, options));
      const send = (text, stream) => text && stream.enqueue(text);
      this.#sides = createTransform((chunk, stream) => {
        if (chunk === undefined) throw wrongType("A chunk", "an ArrayBuffer or a view of one");
        send(decode.call(decoder, chunk, MORE_TO_COME), stream);
      }, (stream) => send(decode.call(decoder), stream));
    }

    get encoding() { return this.#decoder.encoding; }
    get fatal() { return this.#decoder.fatal; }
    get ignoreBOM() { return this.#decoder.ignoreBOM; }
    get readable() { return this.#sides.readable; }
    get writable() { return this.#sides.writable; }
  }

  class TextEncoderStream {
    #encoding = "utf-8";
    // A lead surrogate at the end of a chunk, which the next may complete.
    #lead = "";
    #sides = createTransform((chunk, stream) => {
      let text = `${this.#lead}${chunk}`;
      const endsInLead = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
      this.#lead = endsInLead ? text.slice(-1) : "";
      if (endsInLead) text = text.slice(0, -1);
      if (text) stream.enqueue(encodeText(text, UTF8));
    }, (stream) => this.#lead && stream.enqueue(encodeText(this.#lead, UTF8)));

    get encoding() { return this.#encoding; }
    get readable() { return this.#sides.readable; }
    get writable() { return this.#sides.writable; }
  }

  defineInterface(TextDecoderStream, ["encoding", "fatal", "ignoreBOM", "readable", "writable"]);
  defineInterface(TextEncoderStream, ["encoding", "readable", "writable"]);
  return { TextDecoderStream, TextEncoderStream };
};

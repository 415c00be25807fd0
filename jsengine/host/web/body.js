// https://fetch.spec.whatwg.org/#body-mixin
//
// A body is whole bytes, or a source of chunks, or a stream. It becomes a stream only if a script asks for one, so
// `response.json()` loads none. A source has `read()`, which gives or promises a Uint8Array that the reader may keep,
// or null at the end, and `cancel(reason)`. It may call its `onAbort(reason)` to fail while nobody is reading.
"use strict";
(host, load) => {
  const { bytesOf, defineMembers, interfaceOf, isObject } = load("web/webidl");
  const { mimeTypeOf, serializeMimeType } = load("web/headers");
  const { decodeUtf8, encodeText, markHandled } = load("natives");
  const UTF8 = 0;
  const MORE_TO_COME = { stream: true };

  const stateOfStream = (stream) => load("web/readable_stream").stateOf(stream);

  function sourceOfStream(stream) {
    const reader = new (load("web/readable_stream").ReaderState)(stateOfStream(stream), true);
    reader.stream.isDisturbed = true;
    const read = () => new Promise((resolve, reject) => reader.read({
      chunk: (chunk) =>
        chunk instanceof Uint8Array ? resolve(chunk) : reject(new TypeError("A body's chunks must be Uint8Arrays")),
      close: () => resolve(null),
      error: reject,
    }));
    return { read, cancel: (reason) => markHandled(reader.cancel(reason)) };
  }

  class Body {
    // These may be shared, and are never changed.
    bytes = null;
    source = null;
    stream = null;
    isTaken = false;

    get isUsed() { return this.stream === null ? this.isTaken : stateOfStream(this.stream).isDisturbed; }

    requireUsable() {
      if (!this.isUsed && (this.stream === null || stateOfStream(this.stream).reader === null)) return;
      throw new TypeError("Body is unusable: it has already been read, or is being read");
    }

    toStream() {
      if (this.stream === null) {
        const { isTaken } = this, source = isTaken ? { read: () => null, cancel() {} } : this.take();
        this.stream = load("web/byte_stream").byteStreamOf(source);
        if (isTaken) sourceOfStream(this.stream);
        else source.onAbort = stateOfStream(this.stream).controller.fail;
      }
      return this.stream;
    }

    // Uses it up, and gives a source.
    take() {
      this.requireUsable();
      this.isTaken = true;
      if (this.stream !== null) return sourceOfStream(this.stream);
      const { bytes, source } = this;
      this.source = null;
      return source ?? load("web/blob").chunksOf(bytes);
    }

    // Uses it up, and gives its bytes if it has them whole; else null, and it is not used up.
    takeBytes() {
      const { bytes } = this;
      this.requireUsable();
      if (bytes === null) return null;
      if (this.stream !== null) this.take().cancel();
      this.isTaken = true;
      this.bytes = null;
      return bytes;
    }

    // Uses it up, and gives another body with its content.
    move() {
      const bytes = this.takeBytes();
      return bytes === null ? bodyOfSource(this.take()) : bodyOfBytes(bytes);
    }

    clone() {
      this.requireUsable();
      if (this.bytes !== null) return bodyOfBytes(this.bytes);
      const copy = new Body();
      [this.stream, copy.stream] = load("web/stream_piping").tee(stateOfStream(this.toStream()), true);
      return copy;
    }
  }

  const bodyOfBytes = (bytes) => Object.assign(new Body(), { bytes });
  const bodyOfSource = (source) => Object.assign(new Body(), { source });

  function sourceOfIterable(iterable) {
    const iterator = iterable[Symbol.asyncIterator]();
    return {
      async read() {
        for (;;) {
          const { done, value } = await iterator.next();
          if (done) return null;
          const bytes = typeof value === "string" ? encodeText(value, UTF8) : bytesOf(value)?.slice();
          if (bytes === undefined) throw new TypeError("A body's chunks must be strings or bytes");
          if (bytes.length) return bytes;
        }
      },
      cancel: () => iterator.return?.(),
    };
  }

  // https://fetch.spec.whatwg.org/#concept-bodyinit-extract: the body, and its type or null.
  function extractBody(content) {
    const withType = (bytes, type) => [bodyOfBytes(bytes), type];
    const bytes = isObject(content) ? bytesOf(content) : null;
    if (bytes !== null) return withType(bytes.slice(), null);
    switch (isObject(content) ? interfaceOf(content)?.name : undefined) {
      case "URLSearchParams":
        return withType(encodeText(`${content}`, UTF8), "application/x-www-form-urlencoded;charset=UTF-8");
      case "Blob": case "File":
        return withType(load("web/blob").bytesOfBlob(content), content.type || null);
      case "FormData": {
        const { bytes, type } = load("web/form_data").encodeMultipart(content);
        return withType(bytes, type);
      }
      case "ReadableStream": {
        const body = Object.assign(new Body(), { stream: content });
        body.requireUsable();
        return [body, null];
      }
    }
    // As in Node, which lets its own streams be bodies.
    if (isObject(content) && content[Symbol.asyncIterator]) return [bodyOfSource(sourceOfIterable(content)), null];
    return withType(encodeText(`${content}`, UTF8), "text/plain;charset=UTF-8");
  }

  // The buffer grows in place and by little, so that a body takes not much more memory than its size.
  async function gatherBytes(source) {
    let buffer = new ArrayBuffer(0), size = 0;
    for (let chunk; (chunk = await source.read()) !== null; size += chunk.length) {
      if (size + chunk.length > buffer.byteLength) buffer = buffer.transfer(size + chunk.length + (size >>> 3));
      if (chunk.length) new Uint8Array(buffer).set(chunk, size);
    }
    return new Uint8Array(buffer.transfer(size));
  }

  async function readBytes(body) {
    return body === null ? new Uint8Array(0) : (body.takeBytes()?.slice() ?? gatherBytes(body.take()));
  }

  async function readText(body) {
    const bytes = body === null ? new Uint8Array(0) : body.takeBytes();
    if (bytes !== null) return decodeUtf8(bytes, true, false);
    const source = body.take(), decoder = new (load("web/encoding").TextDecoder)();
    let text = "";
    for (let chunk; (chunk = await source.read()) !== null; ) text += decoder.decode(chunk, MORE_TO_COME);
    return text + decoder.decode();
  }

  // `stateOf(message)` has its `headers`, and its `body` or null.
  function defineBodyMembers(prototype, stateOf) {
    defineMembers(prototype, {
      get body() { return stateOf(this).body?.toStream() ?? null; },
      get bodyUsed() { return stateOf(this).body?.isUsed ?? false; },
      async arrayBuffer() { return (await readBytes(stateOf(this).body)).buffer; },

      async blob() {
        const { body, headers } = stateOf(this), bytes = await readBytes(body), type = mimeTypeOf(headers);
        return load("web/blob").newBlob(bytes, type === null ? "" : serializeMimeType(type));
      },

      async bytes() { return await readBytes(stateOf(this).body); },

      async formData() {
        const { body, headers } = stateOf(this), bytes = await readBytes(body), type = mimeTypeOf(headers);
        const { parseMultipart, parseUrlEncoded } = load("web/form_data");
        if (type?.essence === "multipart/form-data") return parseMultipart(bytes, type.parameters.get("boundary"));
        if (type?.essence === "application/x-www-form-urlencoded") return parseUrlEncoded(bytes);
        throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded"');
      },

      async json() { return JSON.parse(await readText(stateOf(this).body)); },
      async text() { return await readText(stateOf(this).body); },
    });
  }

  return { bodyOfBytes, bodyOfSource, defineBodyMembers, extractBody, gatherBytes, readBytes };
};

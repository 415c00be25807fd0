// https://fetch.spec.whatwg.org/#fetching, without what only a browser needs: origins of its own, cookies and a cache.
//
// Redirects are followed and bodies inflated here, as part of the script's call, so its limits hold for them.
"use strict";
(host, load) => {
  const { requireArguments } = load("web/webidl");
  const { Headers, parseMimeType, serializeMimeType, trimSpace, wireHeaders } = load("web/headers");
  const { bodyOfBytes, bodyOfSource, gatherBytes } = load("web/body");
  const { BODILESS_STATUSES, REDIRECT_STATUSES, newResponse, requestState } = load("web/messages");
  const { URL } = load("web/url");
  const { base64ToLatin1, decodePercents, encodeText, readText } = load("natives");
  const LATIN1 = 1;
  const MOST_REDIRECTS = 20, MOST_CODINGS = 5;
  const BODY_HEADERS = ["content-encoding", "content-language", "content-location", "content-type"];
  const CREDENTIAL_HEADERS = ["authorization", "cookie", "proxy-authorization"];
  const FORMAT_OF_CODING = new Map([
    ["gzip", "gzip"], ["x-gzip", "gzip"], ["deflate", "deflate"], ["br", "brotli"], ["zstd", "zstd"],
  ]);
  // From the strongest.
  const INTEGRITY_HASHES = ["sha512", "sha384", "sha256"];

  const failure = (reason, cause) => new TypeError(`fetch failed: ${reason}`, cause === undefined ? {} : { cause });
  const withoutFragment = (href) => href.split("#", 1)[0];

  // Ends whatever stage a fetch is in when its signal aborts. It lets go of the signal as soon as the fetch is over.
  class Watch {
    isAborted = false;
    reason = undefined;
    onAbort = null;
    stop = () => {};

    constructor(signal) {
      this.signal = signal;
      if (signal === null) return;
      signal.throwIfAborted();
      this.stop = load("web/abort").whenAborted(signal, (reason) => {
        this.isAborted = true;
        this.reason = reason;
        this.onAbort?.(reason);
      });
    }
  }

  // A source of what another's chunks inflate to. One that is cut short just ends, as in Node.
  function inflating(source, format) {
    let codec = null, chunks = [].values();
    const close = () => codec?.close();
    return {
      async read() {
        try {
          for (;;) {
            const { done, value } = chunks.next();
            if (!done) return value;
            const input = await source.read();
            if (input === null) return close(), null;
            // Some servers leave out the header of deflate.
            const isRaw = format === "deflate" && (input[0] & 0x0f) !== 8;
            codec ??= new (load("web/codec").Codec)(isRaw ? "deflate-raw" : format, false, { manyMembers: true });
            chunks = codec.push(input);
          }
        } catch (error) {
          this.cancel(error);
          throw error;
        }
      },
      cancel(reason) {
        close();
        source.cancel(reason);
      },
    };
  }

  // The formats to inflate, in turn. A body in a coding that is unknown is left as it is.
  function formatsOf(headers) {
    const codings = (headers.get("content-encoding") ?? "").toLowerCase().split(",").map(trimSpace);
    const formats = codings.filter((each) => each && each !== "identity").map((each) => FORMAT_OF_CODING.get(each));
    if (formats.length > MOST_CODINGS) throw failure(`the response has ${formats.length} content codings`);
    return formats.includes(undefined) ? [] : formats.reverse();
  }

  // It holds no reference from the signal to the source, which can thus be collected with its connection.
  function watched(source, watch) {
    const outer = {
      onAbort: null,
      async read() {
        try {
          const chunk = watch.isAborted ? null : await source.read();
          if (chunk === null) watch.stop();
          if (!watch.isAborted) return chunk;
        } catch (error) {
          watch.stop();
          if (!watch.isAborted) throw new TypeError(`terminated: ${error.message}`, { cause: error });
        }
        throw watch.reason;
      },
      cancel(reason) {
        watch.stop();
        source.cancel(reason);
      },
    };
    watch.onAbort = null;
    if (watch.signal === null) return outer;
    watch.onAbort = abortWeakly(new WeakRef(outer));
    dropped.register(outer, watch.stop);
    return outer;
  }

  const dropped = new FinalizationRegistry((stop) => stop());
  const abortWeakly = (reference) => (reason) => {
    const source = reference.deref();
    source?.cancel(reason);
    source?.onAbort?.(reason);
  };

  // https://w3c.github.io/webappsec-subresource-integrity/#does-response-match-metadatalist
  function matchesIntegrity(bytes, metadata) {
    const listed = [...metadata.matchAll(/(?:^|\s)(sha\d+)-([\w+/-]*)/gi)];
    const digestsBy = (hash) => listed.filter((match) => match[1].toLowerCase() === hash).map((match) => match[2]);
    const hash = INTEGRITY_HASHES.find((each) => digestsBy(each).length);
    if (hash === undefined) return true;
    const { Hasher, findAlgorithm } = load("web/digests");
    const digest = new Hasher(findAlgorithm(hash)).update(bytes).bytes().toBase64({ alphabet: "base64url", omitPadding: true });
    return digestsBy(hash).some((each) => each.replaceAll("+", "-").replaceAll("/", "_") === digest);
  }

  // https://fetch.spec.whatwg.org/#data-url-processor
  function fetchData(url) {
    const text = withoutFragment(url).slice("data:".length), comma = text.indexOf(",");
    if (comma < 0) throw failure("the data: URL has no comma");
    let type = trimSpace(text.slice(0, comma)), content = decodePercents(text.slice(comma + 1));
    const marker = /; *base64$/i.exec(type);
    try {
      if (marker) [type, content] = [type.slice(0, marker.index), base64ToLatin1(content)];
    } catch (cause) {
      throw failure("the data: URL has bad base64", cause);
    }
    const parsed = parseMimeType(type.startsWith(";") ? `text/plain${type}` : type);
    type = parsed === null ? "text/plain;charset=US-ASCII" : serializeMimeType(parsed);
    return localResponse(encodeText(content, LATIN1), type);
  }

  function fetchBlob(url, method) {
    const { bytesOfBlob, objectUrls } = load("web/blob"), blob = objectUrls.get(withoutFragment(url));
    if (blob === undefined || method !== "GET") throw failure(`there is no blob at ${url} to ${method}`);
    const response = localResponse(bytesOfBlob(blob), blob.type);
    response.headers.set("content-length", blob.size);
    return response;
  }

  function localResponse(bytes, type) {
    return { status: 200, statusText: "OK", headers: new Headers({ "content-type": type }), body: bodyOfBytes(bytes) };
  }

  async function upload(exchange, source) {
    try {
      for (let chunk; (chunk = await source.read()) !== null; ) {
        if (!(await exchange.write(chunk))) return source.cancel(exchange.failure);
      }
      await exchange.end();
    } catch (error) {
      exchange.cancel(failure("the request's body could not be read", error));
    }
  }

  // One request, up to the head of its response.
  async function send({ url, method, headers, body, bytes }, watch) {
    const { Exchange, declaredLength } = load("web/transport");
    const length = body === null ? 0 : declaredLength(headers.get("content-length"));
    const exchange = new Exchange(withoutFragment(url), method, wireHeaders(headers), bytes ?? length, true);
    const source = bytes === null && body !== null ? body.take() : null;
    watch.onAbort = (reason) => {
      exchange.cancel(reason);
      source?.cancel(reason);
    };
    if (source !== null) upload(exchange, source);
    try {
      return { exchange, ...(await exchange.head) };
    } catch (error) {
      throw watch.isAborted ? watch.reason : error.code ? failure(error.message, error) : error;
    }
  }

  // https://fetch.spec.whatwg.org/#http-redirect-fetch
  function redirect(request, status, location) {
    // The header's bytes are meant as UTF-8.
    const target = URL.parse(readText(encodeText(location, LATIN1)), request.url), { headers, method } = request;
    if (target === null) throw failure(`${request.url} redirects to an invalid URL`);
    if (target.username || target.password) throw failure(`${request.url} redirects to a URL with credentials`);
    if (status !== 303 && request.body !== null && request.bytes === null) {
      throw failure("a body that is a stream cannot be sent again after a redirect");
    }
    if (status === 303 ? method !== "GET" && method !== "HEAD" : status < 303 && method === "POST") {
      Object.assign(request, { method: "GET", body: null, bytes: null });
      for (const name of BODY_HEADERS) headers.delete(name);
    }
    if (target.origin !== new URL(request.url).origin) for (const name of CREDENTIAL_HEADERS) headers.delete(name);
    request.url = target.href;
  }

  async function fetchHttp(request, watch) {
    request.bytes = request.body?.takeBytes() ?? null;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const { exchange, status, statusText, pairs, isDecoded } = await send(request, watch);
      try {
        if (watch.isAborted) throw watch.reason;
        const headers = new Headers(pairs), isRedirect = REDIRECT_STATUSES.includes(status);
        if (isRedirect && request.redirect === "error") throw failure(`${request.url} redirects`);
        if (isRedirect && request.redirect === "follow" && headers.has("location")) {
          exchange.cancel();
          redirect(request, status, headers.get("location"));
          continue;
        }
        const response = { status, statusText, headers, body: null, redirected: redirects > 0 };
        if (request.method === "HEAD" || BODILESS_STATUSES.includes(status)) return exchange.cancel(), response;
        const formats = isDecoded ? [] : formatsOf(headers);
        // A body that has all arrived is kept as bytes, which a snapshot can hold and a clone can share.
        const whole = formats.length || request.followedSignal ? null : exchange.takeWhole();
        response.body = whole ? bodyOfBytes(whole) : bodyOfSource(watched(formats.reduce(inflating, exchange), watch));
        return response;
      } catch (error) {
        exchange.cancel();
        throw error;
      }
    }
    throw failure("too many redirects");
  }

  async function fetch(input, init, argumentCount) {
    requireArguments(argumentCount, 1, "fetch");
    const request = requestState(input, init), { url, method, integrity } = request;
    if (request.followedSignal?.aborted) request.body?.take().cancel(request.followedSignal.reason);
    const watch = new Watch(request.followedSignal);
    let response;
    try {
      if (url.startsWith("data:")) response = fetchData(url);
      else response = url.startsWith("blob:") ? fetchBlob(url, method) : await fetchHttp(request, watch);
      if (method === "HEAD") response.body = null;
      if (integrity) {
        const bytes = response.body && (response.body.takeBytes() ?? (await gatherBytes(response.body.take())));
        if (bytes === null || !matchesIntegrity(bytes, integrity)) throw failure("integrity mismatch");
        response.body = bodyOfBytes(bytes);
      }
    } finally {
      if (!response?.body?.source) watch.stop();
    }
    return newResponse({ ...response, type: "basic", url: withoutFragment(request.url) });
  }

  return { fetch };
};

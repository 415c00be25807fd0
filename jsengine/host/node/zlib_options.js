// The constants of https://nodejs.org/api/zlib.html, and its options as web/codec.js takes them.
"use strict";
(host, load) => {
  const errors = () => load("node/errors");
  // Read now, as Node does, though a program may change it later.
  const { kMaxLength } = load("node/buffer");
  const constants = { __proto__: null };
  const define = (prefix, values) => Object.entries(values).forEach(([name, value]) => (constants[prefix + name] = value));
  const count = (prefix, first, names) => names.split(" ").forEach((name, index) => (constants[prefix + name] = first + index));

  const RESULTS = "VERSION_ERROR BUF_ERROR MEM_ERROR DATA_ERROR STREAM_ERROR ERRNO OK STREAM_END NEED_DICT";
  count("Z_", 0, "NO_FLUSH PARTIAL_FLUSH SYNC_FLUSH FULL_FLUSH FINISH BLOCK");
  count("Z_", -6, RESULTS);
  count("Z_", 0, "DEFAULT_STRATEGY FILTERED HUFFMAN_ONLY RLE FIXED");
  define("Z_", {
    NO_COMPRESSION: 0, BEST_SPEED: 1, BEST_COMPRESSION: 9, DEFAULT_COMPRESSION: -1,
    MIN_WINDOWBITS: 8, MAX_WINDOWBITS: 15, DEFAULT_WINDOWBITS: 15, MIN_CHUNK: 64, MAX_CHUNK: Infinity, DEFAULT_CHUNK: 16384,
    MIN_MEMLEVEL: 1, MAX_MEMLEVEL: 9, DEFAULT_MEMLEVEL: 8, MIN_LEVEL: -1, MAX_LEVEL: 9, DEFAULT_LEVEL: -1,
  });
  count("", 1, "DEFLATE INFLATE GZIP GUNZIP DEFLATERAW INFLATERAW UNZIP BROTLI_DECODE BROTLI_ENCODE");
  count("BROTLI_OPERATION_", 0, "PROCESS FLUSH FINISH EMIT_METADATA");
  count("BROTLI_MODE_", 0, "GENERIC TEXT FONT");
  count("BROTLI_PARAM_", 0, "MODE QUALITY LGWIN LGBLOCK DISABLE_LITERAL_CONTEXT_MODELING SIZE_HINT LARGE_WINDOW NPOSTFIX NDIRECT");
  count("BROTLI_DECODER_PARAM_", 0, "DISABLE_RING_BUFFER_REALLOCATION LARGE_WINDOW");
  define("BROTLI_", {
    DEFAULT_MODE: 0, MIN_QUALITY: 0, MAX_QUALITY: 11, DEFAULT_QUALITY: 11, MIN_WINDOW_BITS: 10, MAX_WINDOW_BITS: 24,
    LARGE_MAX_WINDOW_BITS: 30, DEFAULT_WINDOW: 22, MIN_INPUT_BLOCK_BITS: 16, MAX_INPUT_BLOCK_BITS: 24,
  });
  count("ZSTD_", 10, "COMPRESS DECOMPRESS");
  count("ZSTD_e_", 0, "continue flush end");
  count("ZSTD_", 1, "fast dfast greedy lazy lazy2 btlazy2 btopt btultra btultra2");
  count("ZSTD_c_", 100, "compressionLevel windowLog hashLog chainLog searchLog minMatch targetLength strategy");
  count("ZSTD_c_", 160, "enableLongDistanceMatching ldmHashLog ldmMinMatch ldmBucketSizeLog ldmHashRateLog");
  count("ZSTD_c_", 200, "contentSizeFlag checksumFlag dictIDFlag");
  count("ZSTD_c_", 400, "nbWorkers jobSize overlapLog");
  define("ZSTD_", { d_windowLogMax: 100, CLEVEL_DEFAULT: 3 });
  Object.freeze(constants);

  const codes = {};
  for (const name of RESULTS.split(" ").map((name) => `Z_${name}`)) codes[(codes[name] = constants[name])] = name;

  // The format and direction of each class. Its name also gives those of its functions, such as `gzipSync`.
  const CLASSES = {
    Deflate: ["deflate", true], Inflate: ["deflate", false], Gzip: ["gzip", true], Gunzip: ["gzip", false],
    DeflateRaw: ["deflate-raw", true], InflateRaw: ["deflate-raw", false], Unzip: ["unzip", false],
    BrotliCompress: ["brotli", true], BrotliDecompress: ["brotli", false],
    ZstdCompress: ["zstd", true], ZstdDecompress: ["zstd", false],
  };
  const { Z_NO_FLUSH, Z_SYNC_FLUSH, Z_FINISH } = constants;
  // For each kind of flush that a format has, zlib's number for it.
  const FLUSHES = {
    brotli: [Z_NO_FLUSH, Z_SYNC_FLUSH, Z_FINISH, Z_SYNC_FLUSH],
    zstd: [Z_NO_FLUSH, Z_SYNC_FLUSH, Z_FINISH],
    zlib: [0, 1, 2, 3, 4, 5],
  };

  function numberIn(value, name, least, most, fallback) {
    if (value === undefined || value !== value) return fallback;
    if (typeof value === "number" && value >= least && value <= most && Number.isFinite(value)) return value;
    const range = !Number.isFinite(errors().check.number(value, name)) ? "a finite number"
      : `>= ${least}${most === Infinity ? "" : ` and <= ${most}`}`;
    throw errors().ERR_OUT_OF_RANGE(name, range, value);
  }

  function dictionaryIn({ dictionary }) {
    if (dictionary === undefined) return undefined;
    const bytes = load("natives").bytesOf(dictionary);
    if (bytes) return bytes.slice();
    throw errors().ERR_INVALID_ARG_TYPE("options.dictionary", ["Buffer", "TypedArray", "DataView", "ArrayBuffer"], dictionary);
  }

  function zlibSettings(format, compresses, options) {
    const readsHeader = !compresses && format !== "deflate-raw";
    const bits = readsHeader && !options.windowBits ? undefined : options.windowBits;
    const windowBits = numberIn(bits, "options.windowBits", format === "gzip" && compresses ? 9 : 8, 15, 15);
    return {
      // zlib's own compressor takes 8 for 9, so streams that claim the one may need the other.
      windowBits: Math.max(windowBits, 9),
      level: numberIn(options.level, "options.level", -1, 9, -1),
      memLevel: numberIn(options.memLevel, "options.memLevel", 1, 9, 8),
      strategy: numberIn(options.strategy, "options.strategy", 0, constants.Z_FIXED, 0),
      manyMembers: true,
    };
  }

  // The bounds of the parameters that have few values, by format and direction.
  const PARAMETER_BOUNDS = {
    "brotli true": { [constants.BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING]: [0, 1] },
    "zstd true": { [constants.ZSTD_c_strategy]: [0, constants.ZSTD_btultra2] },
    "zstd false": { [constants.ZSTD_d_windowLogMax]: [10, 31] },
  };

  function parametersIn(format, compresses, { params }) {
    const { coded, ERR_INVALID_ARG_TYPE } = errors();
    const last = format === "brotli" ? constants.BROTLI_PARAM_NDIRECT : constants.ZSTD_c_overlapLog;
    const parameters = [];
    for (const [key, value] of Object.entries(params ?? {})) {
      if (!(+key >= 0 && +key <= last) || +key in parameters) {
        const message = `${key} is not a valid ${format === "brotli" ? "Brotli" : format} parameter`;
        throw coded(RangeError, `ERR_${format.toUpperCase()}_INVALID_PARAM`, message);
      }
      if (typeof value !== "number" && typeof value !== "boolean") throw ERR_INVALID_ARG_TYPE("options.params[key]", "number", value);
      const [least, most] = PARAMETER_BOUNDS[`${format} ${compresses}`]?.[+key] ?? [];
      if (value < least || value > most) {
        throw coded(Error, "ERR_ZLIB_INITIALIZATION_FAILED", format === "brotli" ? "Initialization failed" : "Setting parameter failed");
      }
      parameters[+key] = +value;
    }
    return parameters;
  }

  function codecSettings(format, compresses, options) {
    if (!(format in FLUSHES)) return zlibSettings(format, compresses, options);
    const parameters = parametersIn(format, compresses, options);
    if (format === "zstd") return { level: parameters[constants.ZSTD_c_compressionLevel] };
    const [mode, quality, lgwin] = parameters;
    return { mode, quality, lgwin };
  }

  // All that a stream or a single call needs to know. The flushes are in zlib's numbers.
  function planFor(className, options) {
    const [format, compresses] = CLASSES[className];
    const flushes = FLUSHES[format] ?? FLUSHES.zlib;
    const flushNumber = (kind, name, fallback) => flushes[numberIn(kind, name, 0, flushes.length - 1)] ?? fallback;
    options ||= {};
    const settings = { ...codecSettings(format, compresses, options), dictionary: dictionaryIn(options) };
    if (format === "brotli" && settings.dictionary) throw errors().ERR_FEATURE_UNAVAILABLE_ON_PLATFORM("Brotli with a dictionary");
    return {
      compresses,
      settings,
      flushNumber,
      chunkSize: numberIn(options.chunkSize, "options.chunkSize", constants.Z_MIN_CHUNK, Infinity, constants.Z_DEFAULT_CHUNK),
      flush: flushNumber(options.flush, "options.flush", Z_NO_FLUSH),
      finishFlush: flushNumber(options.finishFlush, "options.finishFlush", Z_FINISH),
      maxOutputLength: numberIn(options.maxOutputLength, "options.maxOutputLength", 1, kMaxLength, kMaxLength),
      newCodec: () => new (load("web/codec").Codec)(format, compresses, settings),
    };
  }

  return { constants, codes: Object.freeze(codes), CLASSES, numberIn, planFor };
};

"""Compressing and inflating in steps, each of which takes little time and gives little output, whatever the input.

The script drives the steps, so its limits are checked between them, and their output is counted in its heap.
"""

from __future__ import annotations

import sys
import zlib

from jsengine.api.errors import script_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jsengine.host.services import Services

STEP_BYTES = 1 << 16
GZIP_MAGIC = b"\x1f\x8b"
# What each format adds to zlib's `wbits`.
WRAPPERS = {"deflate": 0, "gzip": 16, "unzip": 32}
ZLIB_ERRORS = {2: "Z_NEED_DICT", -2: "Z_STREAM_ERROR", -3: "Z_DATA_ERROR", -4: "Z_MEM_ERROR", -5: "Z_BUF_ERROR"}
# The largest window that browsers allow zstd: 8 MiB.
ZSTD_WINDOW_BITS = 23


def failure(message: str, number: int = -3) -> Exception:
    return script_error(message, errno=number, code=ZLIB_ERRORS.get(number, "Z_ERRNO"))


def zlib_failure(error: Exception) -> Exception:
    """Python words it as "Error -3 while decompressing data: incorrect header check"."""
    context, _, message = str(error).partition(": ")
    number = int(context.split()[1]) if context.startswith("Error ") else -2
    if "zdict" in context:
        return failure("Bad dictionary", 2)
    return failure("Missing dictionary" if number == 2 else message or context, number)


def library_for(format: str) -> Any:
    name = "brotli" if format == "brotli" else "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    try:
        return __import__(name, fromlist=["*"])
    except ImportError:
        message = f"{format} needs the Python package {name}, which the extra jsengine-vm[compression] installs"
        raise script_error(message, name="TypeError", code="ERR_FEATURE_UNAVAILABLE_ON_PLATFORM") from None


def window_bits(format: str, options: dict[str, Any]) -> int:
    bits = int(options.get("windowBits") or zlib.MAX_WBITS)
    return -bits if format == "deflate-raw" else bits + WRAPPERS[format]


def dictionary_of(format: str, options: dict[str, Any]) -> dict[str, bytes]:
    return {"zdict": bytes(options["dictionary"])} if options.get("dictionary") and format != "gzip" else {}


class Codec:
    """`convert` is given new input only once it no longer `has_more`."""

    errors: tuple[type[Exception], ...] = ()
    has_more = False
    has_ended = False
    # Of the input so far, the bytes that came after the end.
    unused = 0

    def convert(self, data: bytes, flush: int) -> bytes:
        raise NotImplementedError

    def step(self, data: Any, flush: int) -> tuple[bytes, bool, bool, int]:
        try:
            output = self.convert(bytes(data), flush)
        except zlib.error as error:
            raise zlib_failure(error) from None
        except self.errors as error:
            raise failure(str(error)) from None
        return output, self.has_more, self.has_ended, self.unused


class Deflater(Codec):
    def __init__(self, format: str, options: dict[str, Any]) -> None:
        settings: dict[str, Any] = dictionary_of(format, options)
        settings |= {name: int(options[name]) for name in ("level", "memLevel", "strategy") if name in options}
        self.stream = zlib.compressobj(wbits=window_bits(format, options), **settings)

    def convert(self, data: bytes, flush: int) -> bytes:
        self.has_ended = flush == zlib.Z_FINISH
        return self.stream.compress(data) + self.stream.flush(flush)


class Inflater(Codec):
    def __init__(self, format: str, options: dict[str, Any]) -> None:
        self.fresh = zlib.decompressobj(window_bits(format, options), **dictionary_of(format, options))
        self.stream = self.fresh.copy()
        self.takes_members = bool(options.get("manyMembers")) and format in ("gzip", "unzip")
        self.start = b""
        self.rest = b""

    def convert(self, data: bytes, flush: int) -> bytes:
        self.start += data[: len(GZIP_MAGIC) - len(self.start)]
        data = self.rest + data
        if self.stream.eof:
            # Zeros after a member are padding.
            if not (data and self.takes_members and self.start == GZIP_MAGIC and data[0]) or self.unused:
                self.unused += len(data)
                self.rest, self.has_more = b"", False
                return b""
            self.stream = self.fresh.copy()
        output = self.stream.decompress(data, STEP_BYTES)
        self.has_ended = self.stream.eof
        self.rest = self.stream.unused_data if self.has_ended else self.stream.unconsumed_tail
        self.has_more = bool(self.rest) or (len(output) == STEP_BYTES and not self.has_ended)
        return output


class BrotliCompressor(Codec):
    def __init__(self, format: str, options: dict[str, Any]) -> None:
        brotli = library_for(format)
        self.errors = (brotli.error,)
        settings = {name: int(options[name]) for name in ("mode", "quality", "lgwin") if name in options}
        try:
            # With the smallest blocks, no one call has more than 64 KiB to compress.
            self.stream = brotli.Compressor(lgblock=16, **settings)
        except brotli.error as error:
            raise ValueError(error) from None

    def convert(self, data: bytes, flush: int) -> bytes:
        self.has_ended = flush == zlib.Z_FINISH
        output = self.stream.process(data)
        return output + (self.stream.finish() if self.has_ended else self.stream.flush() if flush else b"")


class BrotliDecompressor(Codec):
    def __init__(self, format: str, options: dict[str, Any]) -> None:
        brotli = library_for(format)
        self.errors = (brotli.error,)
        self.stream = brotli.Decompressor()

    def convert(self, data: bytes, flush: int) -> bytes:
        if self.has_ended:
            self.unused += len(data)
            return b""
        output = self.stream.process(data, output_buffer_limit=STEP_BYTES // 2)
        self.has_ended = self.stream.is_finished()
        self.has_more = not self.has_ended and (bool(output) or not self.stream.can_accept_more_data())
        return output


class ZstdCompressor(Codec):
    def __init__(self, format: str, options: dict[str, Any]) -> None:
        zstd = library_for(format)
        self.errors = (zstd.ZstdError,)
        # Higher levels take hundreds of megabytes.
        self.stream = zstd.ZstdCompressor(min(int(options.get("level", 3)), 9))

    def convert(self, data: bytes, flush: int) -> bytes:
        stream, self.has_ended = self.stream, flush == zlib.Z_FINISH
        return stream.compress(data, stream.FLUSH_FRAME if self.has_ended else stream.FLUSH_BLOCK if flush else 0)


class ZstdDecompressor(Codec):
    def __init__(self, format: str, options: dict[str, Any]) -> None:
        self.zstd = library_for(format)
        self.errors = (self.zstd.ZstdError,)
        self.stream = self.new_frame()

    def new_frame(self) -> Any:
        return self.zstd.ZstdDecompressor(options={self.zstd.DecompressionParameter.window_log_max: ZSTD_WINDOW_BITS})

    def convert(self, data: bytes, flush: int) -> bytes:
        if self.stream.eof:
            data = self.stream.unused_data + data
            if not data:
                return b""
            self.stream = self.new_frame()
        output = self.stream.decompress(data, STEP_BYTES)
        self.has_ended = self.stream.eof
        self.has_more = bool(self.stream.unused_data) if self.has_ended else not self.stream.needs_input
        return output


# The decompressor and the compressor.
CODECS: dict[str, tuple[Any, Any]] = {
    **dict.fromkeys((*WRAPPERS, "deflate-raw"), (Inflater, Deflater)),
    "brotli": (BrotliDecompressor, BrotliCompressor),
    "zstd": (ZstdDecompressor, ZstdCompressor),
}


def start(format: str, compresses: bool, options: dict, data: bytes, flush: int, is_all: bool) -> object:
    """Makes the first step. Its outcome is followed by the function for the next, unless there can be none."""
    given = {name: value for name, value in options.items() if value is not None}
    try:
        codec = CODECS[format][bool(compresses)](format, given)
    except (ValueError, OverflowError, zlib.error) as error:
        raise failure(f"Initialization failed: {error}", -2) from None
    outcome = codec.step(data, flush)
    return (*outcome, None if is_all and not codec.has_more else codec.step)


def lend(services: Services) -> dict[str, object]:
    return {"start": start}

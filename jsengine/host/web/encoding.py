"""The text encodings and base64."""

from __future__ import annotations

import binascii
import codecs

from jsengine.api.values.handles import JSBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services

# https://encoding.spec.whatwg.org/#names-and-labels: each encoding's Python codec, then its other common labels.
ENCODINGS = {
    "utf-8": "utf-8 utf8 unicode-1-1-utf-8",
    "utf-16le": "utf-16-le utf-16 ucs-2 unicode",
    "utf-16be": "utf-16-be",
    "windows-1252": "cp1252 ascii us-ascii latin1 l1 iso-8859-1 iso8859-1 iso_8859-1",
    **{f"windows-125{number}": f"cp125{number}" for number in (0, 1, 3, 4, 5, 6, 7, 8)},
    **{f"iso-8859-{number}": f"iso8859-{number}" for number in (2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16)},
    "windows-874": "cp874 tis-620",
    "ibm866": "cp866",
    "koi8-r": "koi8-r koi8",
    "koi8-u": "koi8-u",
    "macintosh": "mac-roman mac",
    "gbk": "gb18030 gb2312 chinese",
    "gb18030": "gb18030",
    "big5": "big5hkscs big5-hkscs",
    "euc-jp": "euc-jp",
    "euc-kr": "cp949 korean",
    "shift_jis": "cp932 shift-jis sjis ms932 windows-31j",
}
ENCODING_OF_LABEL = {
    **{label: name for name, labels in ENCODINGS.items() for label in labels.split()},
    **{name: name for name in ENCODINGS},
}
# Python's cp1252 leaves five bytes undefined, which the web maps to the control characters of the same number.
WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


def find_encoding(label: str) -> str | None:
    return ENCODING_OF_LABEL.get(label.strip("\t\n\f\r ").lower())


def decode_text(data: JSBuffer, encoding: str, fatal: bool, final: bool) -> tuple[str, int] | None:
    """The text, and how many bytes at the end are an unfinished character; None if it is malformed and `fatal`."""
    if encoding == "windows-1252":
        return codecs.charmap_decode(bytes(data), "strict", WINDOWS_1252)[0], 0  # type: ignore[arg-type]
    decoder = codecs.getincrementaldecoder(ENCODINGS[encoding].split()[0])("strict" if fatal else "replace")
    try:
        return decoder.decode(bytes(data), final), len(decoder.getstate()[0])
    except UnicodeDecodeError:
        return None


def to_base64(text: str) -> str | None:
    try:
        return binascii.b2a_base64(text.encode("latin-1"), newline=False).decode()
    except UnicodeEncodeError:
        return None


def from_base64(text: str) -> str | None:
    # https://infra.spec.whatwg.org/#forgiving-base64-decode
    if not text.isascii():
        return None
    digits = text.encode().translate(None, b"\t\n\f\r ")
    if len(digits) % 4 == 0:
        digits = digits.removesuffix(b"=").removesuffix(b"=")
    if len(digits) % 4 == 1 or not (digits.translate(None, b"+/") + b"A").isalnum():
        return None
    return binascii.a2b_base64(digits + b"==").decode("latin-1")


def lend(services: Services) -> dict[str, object]:
    return {
        "encode": lambda text: text.encode(),
        "decode": decode_text,
        "findEncoding": find_encoding,
        "toBase64": to_base64,
        "fromBase64": from_base64,
    }

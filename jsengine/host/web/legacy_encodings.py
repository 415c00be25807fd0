"""The labels and indexes of https://encoding.spec.whatwg.org/ (by the WHATWG, under CC BY 4.0).

Python's codecs have nearly every character of the indexes, but treat errors otherwise, so they only fill the tables.
"""

from __future__ import annotations

from array import array
from functools import cache
from itertools import product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from jsengine.host.services import Services

OTHER_LABELS = {
    "utf-8": "unicode-1-1-utf-8 unicode11utf8 unicode20utf8 utf8 x-unicode20utf8",
    "ibm866": "866 cp866 csibm866",
    "iso-8859-2": "csisolatin2 iso-ir-101 iso8859-2 iso88592 iso_8859-2 iso_8859-2:1987 l2 latin2",
    "iso-8859-3": "csisolatin3 iso-ir-109 iso8859-3 iso88593 iso_8859-3 iso_8859-3:1988 l3 latin3",
    "iso-8859-4": "csisolatin4 iso-ir-110 iso8859-4 iso88594 iso_8859-4 iso_8859-4:1988 l4 latin4",
    "iso-8859-5": "csisolatincyrillic cyrillic iso-ir-144 iso8859-5 iso88595 iso_8859-5 iso_8859-5:1988",
    "iso-8859-6": "arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 iso-8859-6-e iso-8859-6-i "
    "iso-ir-127 iso8859-6 iso88596 iso_8859-6 iso_8859-6:1987",
    "iso-8859-7": "csisolatingreek ecma-118 elot_928 greek greek8 iso-ir-126 iso8859-7 iso88597 iso_8859-7 "
    "iso_8859-7:1987 sun_eu_greek",
    "iso-8859-8": "csiso88598e csisolatinhebrew hebrew iso-8859-8-e iso-ir-138 iso8859-8 iso88598 iso_8859-8 "
    "iso_8859-8:1988 visual",
    "iso-8859-8-i": "csiso88598i logical",
    "iso-8859-10": "csisolatin6 iso-ir-157 iso8859-10 iso885910 l6 latin6",
    "iso-8859-13": "iso8859-13 iso885913",
    "iso-8859-14": "iso8859-14 iso885914",
    "iso-8859-15": "csisolatin9 iso8859-15 iso885915 iso_8859-15 l9",
    "iso-8859-16": "",
    "koi8-r": "cskoi8r koi koi8 koi8_r",
    "koi8-u": "koi8-ru",
    "macintosh": "csmacintosh mac x-mac-roman",
    "windows-874": "dos-874 iso-8859-11 iso8859-11 iso885911 tis-620",
    "windows-1250": "cp1250 x-cp1250",
    "windows-1251": "cp1251 x-cp1251",
    "windows-1252": "ansi_x3.4-1968 ascii cp1252 cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1 "
    "iso88591 iso_8859-1 iso_8859-1:1987 l1 latin1 us-ascii x-cp1252",
    "windows-1253": "cp1253 x-cp1253",
    "windows-1254": "cp1254 csisolatin5 iso-8859-9 iso-ir-148 iso8859-9 iso88599 iso_8859-9 iso_8859-9:1989 l5 "
    "latin5 x-cp1254",
    "windows-1255": "cp1255 x-cp1255",
    "windows-1256": "cp1256 x-cp1256",
    "windows-1257": "cp1257 x-cp1257",
    "windows-1258": "cp1258 x-cp1258",
    "x-mac-cyrillic": "x-mac-ukrainian",
    "gbk": "chinese csgb2312 csiso58gb231280 gb2312 gb_2312 gb_2312-80 iso-ir-58 x-gbk",
    "gb18030": "",
    "big5": "big5-hkscs cn-big5 csbig5 x-x-big5",
    "euc-jp": "cseucpkdfmtjapanese x-euc-jp",
    "iso-2022-jp": "csiso2022jp",
    "shift_jis": "csshiftjis ms932 ms_kanji shift-jis sjis windows-31j x-sjis",
    "euc-kr": "cseuckr csksc56011987 iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 windows-949",
    "utf-16be": "unicodefffe",
    "utf-16le": "csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff utf-16",
    "x-user-defined": "",
}
ENCODING_OF_LABEL = {label: name for name, labels in OTHER_LABELS.items() for label in (name, *labels.split())}
# Where Python knows a single-byte encoding by another name.
PYTHON_CODECS = {"iso-8859-8-i": "iso-8859-8", "windows-874": "cp874", "x-mac-cyrillic": "mac-cyrillic"}
# Where an index differs from Python's codec: the bytes and their code point, in hexadecimal.
CORRECTIONS = {
    "koi8-u": "AE:45E BE:40E",
    "windows-1255": "CA:5BA",
    "jis0212": "8FA2B7:FF5E",
    "gb18030-ranges": "8135F437:E7C7 8431A437:FFFD",
    "gb18030": """
        A3A0:3000 A6D9:FE10 A6DA:FE12 A6DB:FE11 A6DC:FE13 A6DD:FE14 A6DE:FE15 A6DF:FE16 A6EC:FE17 A6ED:FE18 A6F3:FE19
        A8BC:1E3F FE59:9FB4 FE61:9FB5 FE66:9FB6 FE67:9FB7 FE6D:9FB8 FE7E:9FB9 FE90:9FBA FEA0:9FBB
    """,
    "big5": """
        877A:3875 877B:21D53 877C:2369E 877D:26021 877E:3EEC 87A1:258DE 87A2:3AF5 87A3:7AFC 87A4:9F97 87A5:24161
        87A6:2890D 87A7:231EA 87A8:20A8A 87A9:2325E 87AA:430A 87AB:8484 87AC:9F96 87AD:942F 87AE:4930 87AF:8613
        87B0:5896 87B1:974A 87B2:9218 87B3:79D0 87B4:7A32 87B5:6660 87B6:6A29 87B7:889D 87B8:744C 87B9:7BC5 87BA:6782
        87BB:7A2C 87BC:524F 87BD:9046 87BE:34E6 87BF:73C4 87C0:25DB9 87C1:74C6 87C2:9FC7 87C3:57B3 87C4:492F 87C5:544C
        87C6:4131 87C7:2368E 87C8:5818 87C9:7A72 87CA:27B65 87CB:8B8F 87CC:46AE 87CD:26E88 87CE:4181 87CF:25D99
        87D0:7BAE 87D1:224BC 87D2:9FC8 87D3:224C1 87D4:224C9 87D5:224CC 87D6:9FC9 87D7:8504 87D8:235BB 87D9:40B4
        87DA:9FCA 87DB:44E1 87DC:2ADFF 87DD:62C1 87DE:706E 87DF:9FCB 8E69:7BB8 8E6F:7C06 8E7E:7CCE 8EAB:7DD2 8EB4:7E1D
        8ECD:8005 8ED0:8028 8F57:83C1 8F69:84A8 8F6E:840F 8FCB:89A6 8FCC:89A9 8FFE:8D77 906D:90FD 907A:92B9 90DC:975C
        90F1:97FF 91BF:9F16 9244:8503 92AF:5159 92B0:515B 92B1:515D 92B2:515E 92C8:936E 92D1:7479 9447:6D67 94CA:799B
        95D9:9097 9644:975D 96ED:701E 96FC:5B28 9B76:7201 9B78:77D7 9B7B:7E87 9BC6:99D6 9BDE:91D4 9BEC:60DE 9BF6:6FB6
        9C42:8F36 9C53:4FBB 9C62:71DF 9C68:9104 9C6B:9DF0 9C77:83CF 9CBC:5C10 9CBD:79E3 9CD0:5A67 9D57:8F0B 9D5A:7B51
        9DC4:62D0 9EA9:6062 9EEF:75F9 9EFD:6C4A 9F60:9B2E 9F66:9F17 9FCB:50ED 9FD8:5F0C A063:880F A077:62CE A0D5:7468
        A0DF:7162 A0E4:7250 A3C0:2400 A3C1:2401 A3C2:2402 A3C3:2403 A3C4:2404 A3C5:2405 A3C6:2406 A3C7:2407 A3C8:2408
        A3C9:2409 A3CA:240A A3CB:240B A3CC:240C A3CD:240D A3CE:240E A3CF:240F A3D0:2410 A3D1:2411 A3D2:2412 A3D3:2413
        A3D4:2414 A3D5:2415 A3D6:2416 A3D7:2417 A3D8:2418 A3D9:2419 A3DA:241A A3DB:241B A3DC:241C A3DD:241D A3DE:241E
        A3DF:241F A3E0:2421 C6CF:5EF4 C6D3:65E0 C6D5:7676 C6D7:96B6 C6DE:3003 C6DF:4EDD FA5F:5029 FA66:507D FABD:5305
        FAC5:5344 FAD5:537F FB48:5605 FBB8:5A77 FBF3:5E75 FBF9:5ED0 FC4F:5F58 FC6C:60A4 FCB9:6490 FCE2:6674 FCF1:675E
        FDB7:6C9C FDB8:6E1D FDBB:6E2F FDF1:716E FE52:732A FE6F:745C FEAA:74E9 FEDD:7809
    """,
}


def span(first: int, last: int) -> list[int]:
    return list(range(first, last + 1))


LEADS, DIGITS, EUC_BYTES = span(0x81, 0xFE), span(0x30, 0x39), span(0xA1, 0xFE)
# Each index's codec, and the bytes that may be at each place of a character. Their product is in the order of pointers.
INDEXES: dict[str, tuple[str, list[list[int]]]] = {
    "jis0208": ("cp932", [span(0x81, 0x9F) + span(0xE0, 0xFC), span(0x40, 0x7E) + span(0x80, 0xFC)]),
    "jis0212": ("euc-jp", [[0x8F], EUC_BYTES, EUC_BYTES]),
    "euc-kr": ("cp949", [LEADS, span(0x41, 0xFE)]),
    "big5": ("big5hkscs", [LEADS, span(0x40, 0x7E) + EUC_BYTES]),
    "gb18030": ("gb18030", [LEADS, span(0x40, 0x7E) + span(0x80, 0xFE)]),
    "gb18030-ranges": ("gb18030", [span(0x81, 0x84), DIGITS, LEADS, DIGITS]),
}
# The rows of Big5's symbols are as Windows has them.
BIG5_SYMBOL_LEADS = (0xA1, 0xA2, 0xA3)


def code_points(name: str, codec: str, sequences: Iterable[bytes]) -> list[int]:
    """Zero stands for no character."""
    corrections = dict(pair.split(":") for pair in CORRECTIONS.get(name, "").split())
    points = {bytes.fromhex(sequence): int(point, 16) for sequence, point in corrections.items()}

    def code_point(sequence: bytes) -> int:
        text = sequence.decode("cp950" if name == "big5" and sequence[0] in BIG5_SYMBOL_LEADS else codec, "replace")
        return ord(text) if len(text) == 1 and text != "\ufffd" else 0

    return [points.get(sequence) or code_point(sequence) for sequence in sequences]


@cache
def index(name: str) -> bytes:
    """A 32-bit code point for each pointer."""
    codec, places = INDEXES[name]
    return array("I", code_points(name, codec, map(bytes, product(*places)))).tobytes()


def characters(encoding: str) -> str:
    """What each byte stands for in a single-byte encoding."""
    if encoding == "x-user-defined":
        return "".join(chr(byte if byte < 0x80 else 0xF700 + byte) for byte in range(256))
    codec = PYTHON_CODECS.get(encoding, encoding)
    points = code_points(encoding, codec, (bytes([byte]) for byte in range(256)))
    # Where Windows has no character below 0xA0, the web has the control character of the same number.
    return "".join(chr(point or (byte if byte < 0xA0 else 0xFFFD)) for byte, point in enumerate(points))


def lend(services: Services) -> dict[str, object]:
    # Reading the signature of anything but a plain function would import `inspect`.
    return {
        "findEncoding": lambda label: ENCODING_OF_LABEL.get(label),
        "index": lambda name: index(name),
        "characters": characters,
    }

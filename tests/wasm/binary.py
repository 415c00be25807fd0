"""Writing the binary format, for modules that are made by the thousand."""

from collections.abc import Sequence

TYPES = {"i32": 0x7F, "i64": 0x7E, "f32": 0x7D, "f64": 0x7C, "v128": 0x7B, "funcref": 0x70, "externref": 0x6F}
SECTIONS = {"types": 1, "imports": 2, "functions": 3, "memories": 5, "exports": 7, "code": 10}


def unsigned(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + unsigned(number >> 7)


def sized(data: bytes) -> bytes:
    return unsigned(len(data)) + data


def vector(items: Sequence[bytes]) -> bytes:
    return unsigned(len(items)) + b"".join(items)


def function_type(parameters: Sequence[str], results: Sequence[str]) -> bytes:
    return b"\x60" + b"".join(sized(bytes(TYPES[name] for name in names)) for names in (parameters, results))


def body(local_types: Sequence[str], code: bytes) -> bytes:
    return sized(vector([bytes([1, TYPES[name]]) for name in local_types]) + code + b"\x0b")


def module(**sections: Sequence[bytes]) -> bytes:
    """The sections must be given in their order."""
    return b"\0asm\1\0\0\0" + b"".join(
        bytes([SECTIONS[name]]) + sized(vector(items)) for name, items in sections.items()
    )

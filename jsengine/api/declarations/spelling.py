"""The pieces of TypeScript's syntax that declarations are made of."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable

RESERVED_WORDS = frozenset(
    """await break case catch class const continue debugger default delete do else enum export extends false finally for
    function if implements import in instanceof interface let new null package private protected public return static
    super switch this throw true try typeof var void while with yield arguments eval""".split()
)
# An interface would be merged with the standard library's of the same name.
STANDARD_TYPES = frozenset(
    """any bigint boolean never number object string symbol undefined unknown Array ArrayLike Awaited Boolean Date
    Disposable Error Exclude Extract Function Generator Intl Iterable Iterator JSON Map Math Number Object Omit
    Parameters Partial Pick Promise PropertyDescriptor Proxy Readonly Record RegExp Required ReturnType Set String
    Symbol Temporal""".split()
)
# The browser's types and variables, which tsc has by default, that a program is likely to have too.
BROWSER_NAMES = frozenset(
    """Algorithm Animation Attr Audio Blob Body Cache Clipboard Comment Console Credential Crypto Document Element Event
    External File Gamepad Geolocation Headers Highlight History Image Keyframe Location Lock Navigator Node Notification
    Option Performance Permissions Plugin Range Report Request Response Screen Selection Storage Text Touch Transformer
    URL Window Worker CacheStorage ColorGamut CryptoKey CustomEvent DataTransfer DocumentType ErrorEvent EventListener
    EventSource FileList FileReader FileSystem FontFace FormData ImageData InputEvent KeyType LockInfo LockManager
    LockMode MediaError MediaSource MediaStream MessageChannel MessageEvent MimeType NodeList NotificationOptions
    PaymentAddress PaymentItem PaymentRequest PaymentResponse PermissionName PermissionState PermissionStatus
    ProgressEvent PushSubscription ReadyState ReportBody ReportList RequestInfo RequestMode RequestPriority ResponseType
    ShareData StorageEvent StorageManager StyleSheet SubmitEvent TextMetrics VideoFrame WebSocket WorkerOptions
    WorkerType caches closed console crypto document event external frames history length localStorage location menubar
    name navigator opener orientation origin parent performance screen self sessionStorage status statusbar toolbar top
    window""".split()
)
INDENT = "  "
MAX_SAFE_INTEGER = 2**53 - 1


def is_name(text: str) -> bool:
    return text.replace("$", "_").isidentifier()


def key(name: str) -> str:
    return name if is_name(name) else json.dumps(name)


def variable(name: str) -> str:
    return f"{name}_" if name in RESERVED_WORDS else name


def literal(value: object) -> str | None:
    """None if no type has just that value."""
    if isinstance(value, int) and abs(value) > MAX_SAFE_INTEGER:
        return "bigint"
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        # As they are, some characters would end a line.
        return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())
    return None


def union(types: Iterable[str]) -> str:
    distinct = [*dict.fromkeys(types)]
    if "any" in distinct or len(distinct) < 2:
        return "any" if "any" in distinct else distinct[0] if distinct else "never"
    return " | ".join(f"({each})" if each.startswith("(") and "=>" in each else each for each in distinct)


def array(item: str) -> str:
    return f"({item})[]" if re.search(r"[|&]|=>|^(typeof|readonly) ", item) else f"{item}[]"


def comment(*paragraphs: str | None) -> list[str]:
    """As lines of JSDoc. Nothing in the text can end it."""
    lines = "\n".join(filter(None, paragraphs)).replace("*/", "*\\/").splitlines()
    if len(lines) < 2:
        return [f"/** {line} */" for line in lines]
    return ["/**", *(f" * {line}".rstrip() for line in lines), " */"]


def block(lines: list[str]) -> str:
    return "{\n" + "".join(f"{INDENT}{line}\n" for line in "\n".join(lines).split("\n")) + "}" if lines else "{}"

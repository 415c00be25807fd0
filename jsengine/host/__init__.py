"""What a context offers beyond the language: the event loop, console, timers, modules, web globals and fetch.

Every program imports this file, and it imports nothing until a context first needs a service.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.api.options import Options
    from jsengine.host.services import Services

# The host scripts that make globals.
GLOBALS_BY_SCRIPT = {
    "web/console": "console",
    "web/timers": "setTimeout setInterval clearTimeout clearInterval queueMicrotask",
    "web/encoding": "TextEncoder TextDecoder atob btoa",
    "web/url": "URL URLSearchParams",
    "web/url_pattern": "URLPattern",
    "web/clone": "structuredClone",
    "web/crypto": "crypto Crypto",
    "web/subtle": "CryptoKey SubtleCrypto",
    "web/events": "Event CustomEvent EventTarget",
    "web/abort": "AbortController AbortSignal",
    "web/global_events": "ErrorEvent PromiseRejectionEvent reportError onerror onunhandledrejection onrejectionhandled "
    "addEventListener removeEventListener dispatchEvent",
    "web/messaging": "MessageChannel MessagePort MessageEvent",
    "web/broadcast": "BroadcastChannel",
    "web/exception": "DOMException QuotaExceededError",
    "web/performance": "performance Performance",
    "web/timeline": "PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver "
    "PerformanceObserverEntryList",
    "web/blob": "Blob File",
    "web/form_data": "FormData",
    "web/readable_stream": "ReadableStream ReadableStreamDefaultReader ReadableStreamDefaultController",
    "web/byte_stream": "ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableByteStreamController",
    "web/writable_stream": "WritableStream WritableStreamDefaultWriter WritableStreamDefaultController",
    "web/transform_stream": "TransformStream TransformStreamDefaultController",
    "web/stream_support": "ByteLengthQueuingStrategy CountQueuingStrategy",
    "web/text_streams": "TextEncoderStream TextDecoderStream",
    "web/compression": "CompressionStream DecompressionStream",
    "web/fetch": "fetch",
    "web/headers": "Headers",
    "web/messages": "Request Response",
}
SCRIPT_OF_GLOBAL = {name: script for script, names in GLOBALS_BY_SCRIPT.items() for name in names.split()}
WEB_GLOBALS = tuple(SCRIPT_OF_GLOBAL)
# node/globals.js makes these.
NODE_GLOBALS = ("require", "process", "Buffer", "global", "setImmediate", "clearImmediate", "navigator", "Navigator")


def global_names(options: Options) -> tuple[str, ...]:
    """Bundles take a global `require` as a sign that they can load modules, so it exists only where they can."""
    if options.node:
        return WEB_GLOBALS + NODE_GLOBALS
    return (*WEB_GLOBALS, "require") if options.module_paths or options.module_loader else WEB_GLOBALS


def advice_for_missing(options: Options, name: str) -> str:
    """What to add, for Python's eyes, to the error that a global is not defined."""
    return ". It is Node's: make the context with node=True" if name in NODE_GLOBALS and not options.node else ""


def start_services(options: Options) -> Services:
    from jsengine.host.services import Services

    return Services(options, SCRIPT_OF_GLOBAL)

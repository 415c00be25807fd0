"""The names of Node's builtin modules, and the host script that makes each."""

# These can be named with or without "node:".
BUILTINS = frozenset(
    "assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel "
    "dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path "
    "path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream "
    "stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url "
    "util util/types v8 vm wasi worker_threads zlib".split()
)
# Parts of another builtin, under names from Node's early days.
WHOLE_OF_PART = dict.fromkeys(("_tls_common", "_tls_wrap"), "tls") | {
    f"_http_{part}": "http" for part in ("agent", "client", "common", "incoming", "outgoing", "server")
}
BUILTINS |= frozenset(WHOLE_OF_PART)
# Without the prefix, these are packages.
PREFIXED_BUILTINS = frozenset(("sea", "sqlite", "test", "test/reporters"))
PREFIX = "node:"


def builtin_name(specifier: str) -> str | None:
    """The name with its prefix, if the specifier is a builtin's."""
    bare = specifier.removeprefix(PREFIX)
    return PREFIX + bare if bare in BUILTINS or (bare != specifier and bare in PREFIXED_BUILTINS) else None


def script_of_builtin(name: str) -> str:
    bare = name.removeprefix(PREFIX)
    return "node/" + WHOLE_OF_PART.get(bare, bare).replace("/", "_")

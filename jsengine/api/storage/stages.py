"""Making a snapshot's heap: for the first time, or again from what its journal holds.

A stage is one call of `Snapshot()`, so a snapshot that builds on another has the stages of both. Each has the number of
its scripts, its options, the globals that it began with, the seed of Math.random, and its answers from outside.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from jsengine.api.context import DEFAULT_MEMORY_LIMIT, Context
from jsengine.api.errors import Error, FormatError, is_stop
from jsengine.api.options import Options
from jsengine.api.outside import Outside
from jsengine.api.script import Script
from jsengine.api.storage import replaying, stored
from jsengine.api.storage.images import ScriptText, context_image
from jsengine.api.storage.journal import Recording, Replay, pack_stages, unpack_stages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.api.snapshot import Snapshot

Stage = dict[str, Any]

SEED_BYTES = 16
# The keywords whose values scripts can notice, as Options holds them. `env` is among the answers, if it was read.
NOTICEABLE_OPTIONS = ("module_paths", "node", "conditions", "files", "locale", "timezone")
LIMITS = ("time_limit", "memory_limit", "jit")
# Another build on another machine may need more, and the limits are only there in case the scripts go astray.
TIME_FACTOR, SPARE_SECONDS = 10, 60
MEMORY_FACTOR, SPARE_BYTES = 2, 64 << 20
NEXT_TURN = "async (later) => { await { then(done) { later(done); } }; }"
MOST_TURNS = 10_000
GLOBALS_OF_FORMAT_1 = """
    globalThis undefined NaN Infinity Object Function Array Error EvalError RangeError ReferenceError SyntaxError
    TypeError URIError AggregateError SuppressedError Symbol Boolean Reflect Proxy eval String RegExp decodeURI
    decodeURIComponent encodeURI encodeURIComponent escape unescape Number BigInt parseInt parseFloat isNaN isFinite
    Math Date JSON ArrayBuffer SharedArrayBuffer Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array
    Int32Array Uint32Array Float16Array Float32Array Float64Array BigInt64Array BigUint64Array DataView Atomics Iterator
    Map Set WeakMap WeakSet WeakRef FinalizationRegistry Promise DisposableStack AsyncDisposableStack WebAssembly
    console setTimeout setInterval clearTimeout clearInterval queueMicrotask performance TextEncoder TextDecoder atob
    btoa URL URLSearchParams structuredClone crypto Event CustomEvent EventTarget AbortController AbortSignal
    DOMException fetch Headers Request Response self require
""".split()


def ignore_output(level: str, text: str) -> None:
    pass


def context_within(outside: Outside, options: dict[str, Any]) -> Context:
    context = Context.__new__(Context)
    context._outside = outside
    Context.__init__(context, **options)
    return context


def run_immediates(context: Context) -> None:
    """By these `fs.promises`, zlib and message ports report their work. Any that are left make saving fail."""
    for _ in range(MOST_TURNS):
        if not replaying.has_only_immediates(context):
            return
        timers = context._services().script(context, "web/timers")
        context.eval(NEXT_TURN, filename="jsengine:snapshot")(timers.setImmediate).result()


def run_scripts(context: Context, scripts: Sequence[Script], stage: Stage) -> None:
    """Globals that the stage did not begin with are hidden meanwhile, or a library would take another path."""
    hidden = replaying.hide_other_globals(context, frozenset(stage["globals"]))
    replaying.start_stage(context, bytes.fromhex(stage["seed"]))
    try:
        for script in scripts:
            script.run(context)
        run_immediates(context)
    finally:
        if not context._closed:
            replaying.end_stage(context)
    replaying.reveal_globals(context, hidden)


def lent_functions(context: Context) -> dict[str, object]:
    return context._host.prepare_to_save(context) if context._host else {}


def pack(context: Context, sources: tuple[ScriptText, ...], journal: bytes | memoryview) -> bytes:
    global_names = context._host_package.global_names(context._options)
    image = context_image(context, sources, global_names, lent_functions(context))
    return stored.pack("Snapshot", image, sources, journal)


def pack_stage(context: Context, scripts: Sequence[Script], stage: Stage, base: Snapshot | None) -> bytes:
    sources = tuple(script._compiled.source for script in scripts)
    if base is None:
        return pack(context, sources, pack_stages([stage]))
    return pack(context, base._image.sources() + sources, pack_stages([*unpack_stages(base._form.journal()), stage]))


def build(scripts: Sequence[Script], options: dict[str, Any], global_names: Sequence[str] = ()) -> bytes:
    """The stored form of a new snapshot."""
    limits = {name: options[name] for name in LIMITS if options.get(name, ...) is not ...}
    loader = options.get("module_loader")
    recording = Recording(loader, DEFAULT_MEMORY_LIMIT)
    if callable(loader):
        options = {**options, "module_loader": recording.load_module}
    with context_within(recording, options) as context:
        recording.room = context.heap_stats()["memory_limit"]
        recording.revealed_errors = context._options.reveal_errors
        stage: Stage = {"scripts": len(scripts), "seed": os.urandom(SEED_BYTES).hex(), "limits": limits}
        stage["globals"] = [*global_names] or replaying.list_globals(context)
        run_scripts(context, scripts, stage)
        stage["options"] = {name: getattr(context._options, name) for name in NOTICEABLE_OPTIONS}
        stage["options"] |= {"fetch": sorted(context._options.fetch), "module_loader": loader is not None}
        stage["answers"] = recording.contents()
        return pack_stage(context, scripts, stage, options.get("snapshot"))


# Running them again


def options_of(stage: Stage, replay: Replay) -> dict[str, Any]:
    options = {**stage["options"], "console": ignore_output}
    return options | {"module_loader": replay.load_module if options["module_loader"] else None}


def eased_limits(limits: dict[str, Any]) -> dict[str, Any]:
    seconds, size = limits.get("time_limit"), limits.get("memory_limit", DEFAULT_MEMORY_LIMIT)
    return {
        "time_limit": seconds and seconds * TIME_FACTOR + SPARE_SECONDS,
        "memory_limit": size and size * MEMORY_FACTOR + SPARE_BYTES,
        "jit": limits.get("jit", True),
    }


def each_stage(form: stored.StoredForm, scripts: Sequence[Script]) -> Iterator[tuple[Stage, Sequence[Script]]]:
    for stage in unpack_stages(form.journal()):
        yield stage, scripts[: stage["scripts"]]
        scripts = scripts[stage["scripts"] :]


def rebuild_format_1(form: stored.StoredForm, scripts: Sequence[Script]) -> bytes:
    """That format has no journal, so its scripts meet the world as it is now."""
    manifest = form.manifest()
    options = manifest["options"] | eased_limits(manifest["options"]) | {"console": ignore_output, "node": False}
    options["module_paths"] = [path for path in options["module_paths"] if os.path.isdir(path)]
    if manifest["modules"] is not None:
        sources = {(specifier, referrer): source for specifier, referrer, source in manifest["modules"]}
        options["module_loader"] = lambda specifier, referrer: sources.get((specifier, referrer))
    return build(scripts, options, GLOBALS_OF_FORMAT_1)


@contextmanager
def failing_as_format_error(form: stored.StoredForm) -> Iterator[None]:
    try:
        yield
    except Error as error:
        if is_stop(error):
            raise
        raise FormatError(f"{form.origin} is of another build, and its scripts failed in this one: {error}") from error


def rebuild(form: stored.StoredForm, load: Callable[[bytes], Snapshot]) -> bytes:
    """The stored form, for this build, of what another build wrote."""
    with failing_as_format_error(form):
        scripts = [Script(*source) for source in form.sources()]
        if form.version == 1:
            return rebuild_format_1(form, scripts)
        packed = b""
        for stage, its_scripts in each_stage(form, scripts):
            replay = Replay(stage["answers"])
            base = load(packed) if packed else None
            options = options_of(stage, replay) | eased_limits(stage["limits"]) | {"snapshot": base}
            with context_within(replay, options) as context:
                run_scripts(context, its_scripts, stage)
                packed = pack_stage(context, its_scripts, stage, base)
        return packed


def checked_options(options: dict[str, Any], outside: Outside) -> Options:
    from inspect import signature

    wanted = signature(Options).parameters
    defaults = {name: each.default for name, each in signature(Context.__init__).parameters.items() if name in wanted}
    return Options(**defaults | options, outside=outside)


def switch_options(context: Context, options: Options, wrappers: list[tuple[str, object]]) -> None:
    """Leaves the context as a copy of its heap would be, that was given those options."""
    wrappers += replaying.wrappers_of(context, lent_functions(context))
    if context._host is not None:
        context._host.close(context)
    old_names, new_names = map(context._host_package.global_names, (context._options, options))
    context._options, context._host = options, None
    replaying.change_host(context, old_names, new_names)
    for name, wrapper in wrappers:
        replaying.redirect(wrapper, context._services().lent_function(name).value)


def join(context: Context, snapshot: Snapshot) -> None:
    """Gives a new context of a shared isolate the snapshot's state. An image is a whole heap, and cannot join one."""
    own_options = context._options
    wrappers: list[tuple[str, object]] = []
    try:
        for stage, scripts in each_stage(snapshot._form, snapshot.scripts):
            replay = Replay(stage["answers"])
            switch_options(context, checked_options(options_of(stage, replay), replay), wrappers)
            run_scripts(context, scripts, stage)
        switch_options(context, own_options, wrappers)
    except BaseException:
        context.close()
        raise

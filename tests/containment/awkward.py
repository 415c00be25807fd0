"""Every builtin, called with awkward operands that change under its hands. awkward.js makes the calls."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import jsengine
from jsengine.api.testing.conformance import install_hooks
from tests.containment.contexts import NO_WASM, context_in, ignore, leak_in, script
from tests.modes import MODES

CALLS = {"interpreter": 1000, "gc-stress": 40, "eager-baseline": 300, "eager-jit": 300}
# Some operands ask for billions of steps.
SECONDS_PER_CALL = {"interpreter": 0.02, "gc-stress": 0.2, "eager-baseline": 0.02, "eager-jit": 0.5}
CALLS_AROUND_A_SNAPSHOT = 20
MEMORY_LIMIT = 64 << 20
# What a call does to the builtins can make the next one throw.
EXPECTED = (jsengine.TimeLimitError, jsengine.MemoryLimitError, jsengine.JSError)


def builtin_names() -> list[str]:
    with context_in(MODES["interpreter"]) as js:
        script("builtins.js").run(js)
        return list(js.eval("builtins.keys()"))


def complaint_of(js: jsengine.Context, source: str, times: int, seconds: float) -> str | None:
    for _ in range(times):
        with contextlib.suppress(*EXPECTED):
            if complaint := js.eval(source, time_limit=seconds):
                return complaint
    return leak_in(js)


@dataclass(frozen=True)
class Calls:
    builtin: str
    mode: str
    seed: int

    def run(self) -> str | None:
        mode = MODES[self.mode]
        with context_in(mode, memory_limit=MEMORY_LIMIT) as js:
            install_hooks(js, can_block=False)
            script("builtins.js").run(js)
            script("awkward.js").run(js)
            js["callOnce"] = js["prepare"](self.builtin, self.seed, {"isOptimized": self.mode == "eager-jit"})
            return complaint_of(js, "callOnce()", CALLS[self.mode], SECONDS_PER_CALL[self.mode])


@dataclass(frozen=True)
class AcrossASnapshot:
    """Saves whatever some calls left behind, then looks at it and goes on calling in a copy whose heap is verified."""

    builtin: str
    seed: int

    def run(self) -> str | None:
        calls = f"""var kept = [], callOnce = prepare({self.builtin!r}, {self.seed}, {{ kept }});
            for (let turn = 0; turn < {CALLS_AROUND_A_SNAPSHOT}; turn++) try {{ callOnce(); }} catch {{}}"""
        options = {"jit": False, "memory_limit": MEMORY_LIMIT, "console": ignore}
        try:
            snapshot = jsengine.Snapshot(
                NO_WASM, script("builtins.js"), script("awkward.js"), calls, time_limit=0.3, **options
            )
        except EXPECTED:
            return None
        except TypeError as refusal:
            return None if "WebAssembly" in str(refusal) or "waitAsync" in str(refusal) else repr(refusal)
        with MODES["gc-stress"].active():
            js = jsengine.Context(snapshot=snapshot, **options)
        with js:
            return complaint_of(js, "kept.pop()(), callOnce()", CALLS_AROUND_A_SNAPSHOT, SECONDS_PER_CALL["gc-stress"])


def cases(seed: int) -> Iterator[Calls | AcrossASnapshot]:
    for index, name in enumerate(builtin_names()):
        for mode in CALLS:
            yield Calls(name, mode, seed * 10_000 + index)
        if "WebAssembly" not in name:
            yield AcrossASnapshot(name, seed * 10_000 + index)

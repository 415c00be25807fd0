"""Every builtin, called with awkward operands that change under its hands. awkward.js makes the calls."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jsengine
from jsengine.api.conformance import install_hooks
from jsengine.api.faults import scratch_bytes
from tests.modes import MODES

FOLDER = Path(__file__).parent
CALLS = {"interpreter": 1000, "gc-stress": 40}
# Some operands ask for billions of steps.
SECONDS_PER_CALL = {"interpreter": 0.02, "gc-stress": 0.2}


def builtin_names() -> list[str]:
    with jsengine.Context(jit=False) as js:
        js.load(FOLDER / "builtins.js")
        return list(js.eval("builtins.keys()"))


@dataclass(frozen=True)
class Calls:
    builtin: str
    mode: str
    seed: int

    def run(self) -> str | None:
        with MODES[self.mode].active():
            js = jsengine.Context(jit=False, memory_limit=64 << 20, console=lambda level, text: None)
        with js:
            install_hooks(js, can_block=False)
            js.load(FOLDER / "builtins.js")
            js.load(FOLDER / "awkward.js")
            js["callOnce"] = js["prepare"](self.builtin, self.seed)
            for _ in range(CALLS[self.mode]):
                # What a call does to the builtins can make the next one throw.
                with contextlib.suppress(jsengine.TimeLimitError, jsengine.MemoryLimitError, jsengine.JSError):
                    if complaint := js.eval("callOnce()", time_limit=SECONDS_PER_CALL[self.mode]):
                        return complaint
            return f"{scratch_bytes(js)} bytes leaked" if scratch_bytes(js) else None


def cases(seed: int) -> Iterator[Calls]:
    for index, name in enumerate(builtin_names()):
        for mode in CALLS:
            yield Calls(name, mode, seed * 10_000 + index)

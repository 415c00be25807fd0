"""The modes in which the engine must behave alike."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

from jsengine import Context, inspector


@dataclass(frozen=True)
class Mode:
    jit: bool
    environment: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Isolates that are made meanwhile get the mode's switches."""
        with patch.dict(os.environ, self.environment):
            yield


@contextmanager
def recording_if_asked(js: Context, by_default: bool = False) -> Iterator[None]:
    """With JSENGINE_TEST_RECORDING=1 the profiler watches every test that uses this, and must make sense of it."""
    if not by_default and os.environ.get("JSENGINE_TEST_RECORDING") != "1":
        yield
        return
    with inspector.record(js) as recording:
        yield
    assert all(event["reason"] for event in recording.events if event["kind"] == "deoptimization")
    recording.save_profile(os.devnull)
    recording.save_report(os.devnull)


MODES = {
    "interpreter": Mode(jit=False),
    "default": Mode(jit=True),
    "gc-stress": Mode(jit=False, environment={"JSENGINE_GC_STRESS": "1"}),
    "eager-jit": Mode(jit=True, environment={"JSENGINE_EAGER_JIT": "1"}),
    "forced-deopt": Mode(jit=True, environment={"JSENGINE_FORCE_DEOPT": "1"}),
    "eager-baseline": Mode(jit=True, environment={"JSENGINE_EAGER_BASELINE": "1"}),
}
# In `eager-jit`, every unit gets quick code and one in five LLVM's.
BACK_END_MODES = {f"eager-{name}": Mode(True, {"JSENGINE_EAGER_JIT": name}) for name in ("quick", "llvm")}
ALL_MODES = MODES | BACK_END_MODES

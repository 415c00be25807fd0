"""The modes in which the engine must behave alike."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch


@dataclass(frozen=True)
class Mode:
    jit: bool
    environment: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Isolates that are made meanwhile get the mode's switches."""
        with patch.dict(os.environ, self.environment):
            yield


MODES = {
    "interpreter": Mode(jit=False),
    "default": Mode(jit=True),
    "gc-stress": Mode(jit=False, environment={"JSENGINE_GC_STRESS": "1"}),
    "eager-jit": Mode(jit=True, environment={"JSENGINE_EAGER_JIT": "1"}),
    "forced-deopt": Mode(jit=True, environment={"JSENGINE_FORCE_DEOPT": "1"}),
    "eager-baseline": Mode(jit=True, environment={"JSENGINE_EAGER_BASELINE": "1"}),
}

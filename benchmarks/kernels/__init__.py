"""Hot code: twenty small programs in today's style, and loops over typed arrays. They use the families' harness."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.engines import Engine
from benchmarks.families import Family

HERE = Path(__file__).parent
WARM_UP_SECONDS = 3


def _cases(*files: str) -> dict[str, Path]:
    paths = [HERE / f"{name}.js" for name in files]
    return {case: path for path in paths for case in re.findall(r'(?m)^bench\w*\("(.+?)"', path.read_text("utf-8"))}


KERNELS = _cases("objects", "collections", "text", "flow")
LOOPS = _cases("loops")


def warm_time(case: str, make: Callable[[], Engine]) -> float:
    """In microseconds. The result must stay what it was before anything was compiled."""
    family = Family((KERNELS | LOOPS)[case], make())
    expected = family.result(case, 0)
    deadline = time.perf_counter() + WARM_UP_SECONDS
    while time.perf_counter() < deadline:
        family.time_batch(1)
    microseconds = family.best_time()
    if family.engine.evaluate("caseResult()") != expected:
        raise SystemExit("wrong output")
    return microseconds

"""What `process` may learn and do: its grants, its output, and ending the script. Nothing of the host's process."""

from __future__ import annotations

import os
import sys
import time

from jsengine.api import primitives
from jsengine.api.errors import Terminated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jsengine.host.services import Services

INPUT_WAIT_SECONDS = 0.005


def write_output(descriptor: int, chunk: str | bytes) -> None:
    stream = sys.stderr if descriptor == 2 else sys.stdout
    if stream is None:
        return
    data = chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
    if hasattr(stream, "buffer"):
        stream.flush()
        stream.buffer.write(data)
        stream.buffer.flush()
    else:
        stream.write(data.decode(errors="replace"))


def read_input() -> bytes | None:
    """None if nothing comes for a moment, so that timers fire and limits hold. Windows cannot wait for a pipe so."""
    import select

    stream: Any = sys.stdin
    is_own = sys.stdin is not None and sys.stdin is sys.__stdin__
    if is_own and sys.platform != "win32":
        if not select.select([stream], [], [], INPUT_WAIT_SECONDS)[0]:
            return None
    return stream.buffer.read1(1 << 16) if stream else b""


def exit_script(code: int) -> None:
    stop = Terminated(f"The script called process.exit({code})")
    stop.exit_code = code
    raise stop


def lend(services: Services) -> dict[str, object]:
    options, outside = services.options, services.options.outside

    def terminal_size(descriptor: int) -> tuple[int, ...] | None:
        if options.command and services.has_own_output() and descriptor in (0, 1, 2) and os.isatty(descriptor):
            return tuple(os.get_terminal_size(descriptor)) if descriptor else (0, 0)
        return None

    def write_own_output(descriptor: int, chunk: str | bytes) -> None:
        if output := services.cell_output():
            output.write(chunk)
        elif services.has_own_output():
            write_output(descriptor, chunk)

    def memory_usage() -> tuple[float, float]:
        statistics = primitives.heap_stats(primitives.current_context())
        return statistics["used_bytes"], statistics["memory_limit"]

    def working_folder() -> str:
        from jsengine.host.file_grants import visible_working_folder

        return visible_working_folder(options)

    return {
        "environment": lambda: outside.ask("process.env", lambda: list(options.env.items())),
        "commandLine": lambda: list(options.command),
        "workingFolder": lambda: outside.ask("process.cwd", working_folder),
        "seconds": lambda: outside.steady_seconds("process.hrtime"),
        "cpuSeconds": lambda: outside.ask("process.cpuUsage", time.thread_time),
        "memoryUsage": lambda: outside.ask("process.memoryUsage", memory_usage),
        "hasOwnOutput": lambda: services.has_own_output() or services.cell_output() is not None,
        "writeOutput": write_own_output,
        "writeLine": lambda level, text: services.write(level, text),
        "readInput": lambda: read_input() if options.command else b"",
        "terminalSize": terminal_size,
        "exit": exit_script,
    }

from collections.abc import Callable
from contextvars import Context as Variables
from typing import Any, final

from jsengine.api.context import Context

# What is Any belongs to the event loop.

@final
class Call:
    deadline: float
    is_answered: bool
    home: Any
    stop: type[BaseException] | None
    finished_tasks: Any
    expiry: Any
    has_expired: bool
    @property
    def context(self) -> Context: ...
    @property
    def time_limit(self) -> float: ...
    @property
    def thread(self) -> int: ...
    @property
    def variables(self) -> Variables | None: ...
    @property
    def waits(self) -> list[Pending]: ...
    @property
    def tasks(self) -> dict[int, Any]: ...
    @property
    def has_timers(self) -> bool: ...
    def clear_tally(self) -> None: ...

@final
class Pending:
    call: Call
    deadline: float
    home: Any
    former_home: Any
    is_over: bool
    lingers: bool
    lingers_until: float
    on_over: Callable[[], object] | None
    result: object
    error: BaseException | None
    @property
    def context(self) -> Context: ...
    @property
    def promise(self) -> Any: ...
    @property
    def terminations(self) -> int: ...
    @property
    def is_nested(self) -> bool: ...
    @property
    def is_for_idleness(self) -> bool: ...
    @property
    def is_watching(self) -> bool: ...
    @property
    def left_jobs(self) -> bool: ...
    @property
    def start(self) -> tuple[object, ...] | None: ...

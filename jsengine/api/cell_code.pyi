from types import EllipsisType
from typing import Any

from jsengine.api.entry import ContextState

def run(
    context: ContextState,
    source: str,
    filename: str,
    typescript: bool,
    time_limit: float | EllipsisType | None,
    copies: bool,
    waits: bool,
) -> Any: ...
def start(
    context: ContextState, source: str, filename: str, typescript: bool, time_limit: float | EllipsisType | None
) -> Any: ...
def check_arguments(source: object, time_limit: object) -> None: ...
def release_names(context: ContextState) -> None: ...
def lexical_names(context: ContextState) -> list[str]: ...
def visible_message(context: ContextState, error: BaseException) -> str: ...

"""Where in the Python program each handle is kept."""

import gc
import sys
from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import Any

from jsengine.api.values.handles import Handle

LONGEST_KEY = 60


def local_variables() -> Iterator[tuple[object, str]]:
    for innermost in sys._current_frames().values():
        frame: FrameType | None = innermost
        while frame is not None:
            if (
                not frame.f_globals.get("__name__", "").startswith("jsengine.")
                and frame.f_locals is not frame.f_globals
            ):
                code = frame.f_code
                yield from ((value, f"{name} in {code.co_name}()") for name, value in list(frame.f_locals.items()))
            frame = frame.f_back


def members(holder: Any) -> Iterator[tuple[object, str]]:
    # Nothing here may run the program's own code.
    kind = type(holder)
    if issubclass(kind, dict):
        for key, value in list(dict.items(holder)):
            if isinstance(key, str) and str.__len__(key) <= LONGEST_KEY:
                yield value, f"{str.__repr__(key)} in a {kind.__name__}"
    yield from ((value, f"in a {kind.__name__}") for value in gc.get_referents(holder))


def find_handles() -> list[tuple[Handle, str]]:
    """Each with the best words for one place that holds it, which may be none."""
    everything = gc.get_objects()
    handles = {id(each): each for each in everything if issubclass(type(each), Handle)}
    places: dict[int, str] = {}
    for module in [each for each in everything if type(each) is ModuleType]:
        name = vars(module).get("__name__")
        places |= {id(value): f"{name}.{key}" for key, value in list(vars(module).items()) if id(value) in handles}
    for value, place in local_variables():
        if id(value) in handles:
            places.setdefault(id(value), place)
    for holder in gc.get_referrers(*[each for key, each in handles.items() if key not in places][:1000]):
        if holder is not everything and holder is not handles:
            for value, place in members(holder):
                if id(value) in handles:
                    places.setdefault(id(value), place)
    return [(handle, places.get(key, "")) for key, handle in handles.items()]

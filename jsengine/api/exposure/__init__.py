"""Python's functions, classes and objects as scripts see them."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def annotations_of(owner: Any) -> dict[str, Any]:
    """A function's, or those that a class itself makes."""
    if sys.version_info < (3, 14):
        found = vars(owner).get("__annotations__") if isinstance(owner, type) else owner.__annotations__
        return found if isinstance(found, dict) else {}
    try:
        return owner.__annotations__
    except AttributeError:
        return {}
    except Exception:
        # They are evaluated only now, and may name what only a type checker imports.
        annotationlib = __import__("annotationlib")
        return annotationlib.get_annotations(owner, format=annotationlib.Format.FORWARDREF)

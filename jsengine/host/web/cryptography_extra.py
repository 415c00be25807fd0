"""Lends scripts the functions that stand on the `cryptography` package, which is an extra and slow to import."""

from __future__ import annotations

from functools import cache
from importlib import import_module

from jsengine.api.errors import script_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MISSING = "Ciphers, keys and signatures need the Python package cryptography: pip install 'jsengine-vm[crypto]'"


@cache
def import_with_extra(module: str) -> Any:
    try:
        return import_module(f"jsengine.host.web.{module}")
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("cryptography"):
            raise
        raise script_error(MISSING, code="ERR_FEATURE_UNAVAILABLE_ON_PLATFORM") from None


def refusals() -> tuple[type[Exception], ...]:
    from cryptography.exceptions import InternalError, UnsupportedAlgorithm

    return ValueError, TypeError, LookupError, OverflowError, InternalError, UnsupportedAlgorithm


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """Turns each of the library's ways to refuse into an error that has a code."""
    try:
        return function(*arguments)
    except refusals() as error:
        raise script_error(str(error), code="ERR_CRYPTO_OPERATION_FAILED") from None

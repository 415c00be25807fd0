"""Asymmetric keys. The work is in key_operations.py, which is imported at the first use of one."""

from __future__ import annotations

from jsengine.host.web.cryptography_extra import attempt, import_with_extra

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jsengine.host.services import Services

# Those whose results may depend on the library's own randomness.
RANDOMIZED = ("generate", "sign", "encrypt", "encode")
OPERATIONS = (*RANDOMIZED, "decode", "decode_point", "from_jwk", "to_jwk", "public_of", "verify", "decrypt", "agree")


def lend(services: Services) -> dict[str, object]:
    outside = services.options.outside
    started: list[Any] = []

    def work(operation: str, arguments: dict[str, Any]) -> object:
        if not started:
            started.append(import_with_extra("key_operations").Keys())
        return attempt(lambda: getattr(started[0], operation)(**arguments))

    def perform(operation: str, given: dict) -> object:
        if operation not in OPERATIONS:
            raise ValueError(f"There is no operation {operation!r} on keys")
        plain = (str, int, float, type(None))
        arguments = {name: value if isinstance(value, plain) else bytes(value) for name, value in given.items()}
        if operation in RANDOMIZED:
            return outside.ask(f"crypto.{operation}", work, operation, arguments)
        return work(operation, arguments)

    return {"perform": perform}

"""Symmetric ciphers. The work is in cipher_operations.py, which is imported at the first of them."""

from __future__ import annotations

from jsengine.host.web.cryptography_extra import attempt, import_with_extra

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services


def start(family: str, mode: str, key: bytes, iv: bytes, encrypts: bool) -> object:
    """A function that takes ("update", data), ("authenticate", data) or ("final", tag), and gives bytes."""
    cipher = attempt(import_with_extra("cipher_operations").new_cipher, family, mode, key, iv, encrypts)

    def control(action: str, data: bytes) -> object:
        step = {"update": cipher.update, "authenticate": cipher.authenticate, "final": cipher.final}[action]
        return attempt(step, data)

    return control


def lend(services: Services) -> dict[str, object]:
    return {"start": start}

"""Symmetric ciphers. The work is in cipher_operations.py, which is imported at the first of them."""

from __future__ import annotations

from jsengine.host.web.cryptography_extra import attempt, import_with_extra

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jsengine.host.services import Services


class Running:
    def __init__(self, cipher: Any) -> None:
        self.steps = {"update": cipher.update, "authenticate": cipher.authenticate, "final": cipher.final}

    def control(self, action: str, data: Any) -> object:
        return attempt(self.steps[action], bytes(data))


def start(family: str, mode: str, key: bytes, iv: bytes, encrypts: bool) -> object:
    """A function that takes ("update", data), ("authenticate", data) or ("final", tag), and gives bytes."""
    return Running(attempt(import_with_extra("cipher_operations").new_cipher, family, mode, key, iv, encrypts)).control


def lend(services: Services) -> dict[str, object]:
    return {"start": start}

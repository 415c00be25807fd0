"""Symmetric ciphers, from `cryptography`. Padding is the script's work, and so is keeping each piece short."""

from __future__ import annotations

import hmac
import struct
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.decrepit.ciphers import modes as old_modes
from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
from cryptography.hazmat.primitives import keywrap
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.poly1305 import Poly1305

MODES: dict[str, Any] = {
    "cbc": modes.CBC,
    "ctr": modes.CTR,
    "ecb": lambda iv: modes.ECB(),
    "gcm": lambda iv: modes.GCM(iv, min_tag_length=4),
    "cfb": old_modes.CFB,
    "cfb8": old_modes.CFB8,
    "ofb": old_modes.OFB,
}
FAMILIES: dict[str, Any] = {"aes": algorithms.AES, "des-ede3": TripleDES}
NOT_AUTHENTIC = "Unsupported state or unable to authenticate data"
LONGEST_WRAPPED_KEY = 1 << 16


class PlainCipher:
    def __init__(self, algorithm: Any, mode: Any, encrypts: bool) -> None:
        cipher = Cipher(algorithm, mode)
        self.encrypts = encrypts
        self.context: Any = cipher.encryptor() if encrypts else cipher.decryptor()

    def update(self, data: bytes) -> bytes:
        return self.context.update(data)

    def authenticate(self, data: bytes) -> None:
        raise ValueError("This cipher authenticates nothing")

    def final(self, tag: bytes) -> bytes:
        """The tag, if the cipher makes one."""
        return self.context.finalize()


class GaloisCipher(PlainCipher):
    def authenticate(self, data: bytes) -> None:
        self.context.authenticate_additional_data(data)

    def final(self, tag: bytes) -> bytes:
        if self.encrypts:
            return self.context.finalize() + self.context.tag
        try:
            return self.context.finalize_with_tag(tag)
        except (InvalidTag, ValueError):
            raise ValueError(NOT_AUTHENTIC) from None


class ChaChaCipher(PlainCipher):
    """https://www.rfc-editor.org/rfc/rfc8439#section-2.8. The library's own takes a whole message at once."""

    def __init__(self, key: bytes, nonce: bytes, encrypts: bool) -> None:
        super().__init__(algorithms.ChaCha20(key, bytes(4) + nonce), None, encrypts)
        self.authenticator = Poly1305(self.context.update(bytes(64))[:32])
        self.header_length = self.length = 0

    def authenticate(self, data: bytes) -> None:
        self.authenticator.update(data)
        self.header_length += len(data)

    def update(self, data: bytes) -> bytes:
        if data and not self.length:
            self.authenticator.update(bytes(-self.header_length % 16))
        output = self.context.update(data)
        self.authenticator.update(output if self.encrypts else data)
        self.length += len(data)
        return output

    def final(self, tag: bytes) -> bytes:
        padding = bytes(-(self.length or self.header_length) % 16)
        self.authenticator.update(padding + struct.pack("<QQ", self.header_length, self.length))
        made = self.authenticator.finalize()
        if self.encrypts:
            return made
        if not tag or not hmac.compare_digest(made[: len(tag)], tag):
            raise ValueError(NOT_AUTHENTIC)
        return b""


class KeyWrapper(PlainCipher):
    """https://www.rfc-editor.org/rfc/rfc3394. Each piece is a whole key."""

    def __init__(self, key: bytes, iv: bytes, encrypts: bool) -> None:
        if iv != b"\xa6" * 8:
            raise ValueError("Keys are wrapped only with the standard initialization vector")
        self.key, self.encrypts = key, encrypts

    def update(self, data: bytes) -> bytes:
        if len(data) > LONGEST_WRAPPED_KEY:
            raise ValueError(f"A wrapped key may have at most {LONGEST_WRAPPED_KEY} bytes")
        try:
            return (keywrap.aes_key_wrap if self.encrypts else keywrap.aes_key_unwrap)(self.key, data)
        except keywrap.InvalidUnwrap:
            raise ValueError(NOT_AUTHENTIC) from None

    def final(self, tag: bytes) -> bytes:
        return b""


def new_cipher(family: str, mode: str, key: bytes, iv: bytes, encrypts: bool) -> PlainCipher:
    if family == "chacha20":
        return ChaChaCipher(key, iv, encrypts) if mode else PlainCipher(algorithms.ChaCha20(key, iv), None, encrypts)
    if mode == "wrap":
        return KeyWrapper(key, iv, encrypts)
    return (GaloisCipher if mode == "gcm" else PlainCipher)(FAMILIES[family](key), MODES[mode](iv), encrypts)

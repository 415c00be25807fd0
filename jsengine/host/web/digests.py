"""Hashes, HMAC and the key derivations that are built on them, from hashlib. Algorithms have hashlib's names.

A string stands for the bytes of its Latin-1.
"""

from __future__ import annotations

import hashlib
import hmac
from functools import partial

from jsengine.api import primitives
from jsengine.api.errors import script_error
from jsengine.host.web.short_digests import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from jsengine.host.services import Services

STEP_BYTES = 1 << 21
# Work is counted in rounds of HMAC, of about this long each.
SECONDS_PER_ROUND = 3e-7
# This much is done without a thread.
BRIEF_WORK = 1 << 13
# Beyond this, PBKDF2 runs in Python: several times slower, but nothing of it goes on after a stop.
MOST_UNSTOPPABLE_WORK = 1 << 22
MOST_SCRYPT_WORK = 1 << 23
CONSTRUCTORS = {name: getattr(hashlib, name) for name in hashlib.algorithms_guaranteed}


def new_hash(algorithm: str, key: str | None) -> Any:
    if key is not None:
        return hmac.new(key.encode("latin-1"), digestmod=algorithm)
    return CONSTRUCTORS[algorithm]() if algorithm in CONSTRUCTORS else hashlib.new(algorithm)


def feed(state: Any, data: Any) -> None:
    with memoryview(data.encode("latin-1") if type(data) is str else data) as view:
        for start in range(0, len(view), STEP_BYTES):
            primitives.check_limits()
            state.update(view[start : start + STEP_BYTES])


def controls(state: Any) -> Callable[[str, Any], Any]:
    def control(action: str, operand: Any) -> Any:
        if action == "update":
            return feed(state, operand)
        if action == "copy":
            return controls(state.copy())
        return state.digest(operand) if state.name.startswith("shake") else state.digest()

    return control


def start(algorithm: str, key: str | None) -> object:
    """A function that takes ("update", data), ("copy", None) or ("digest", length)."""
    return controls(new_hash(algorithm, key))


def is_available(algorithm: str) -> bool:
    return algorithm in hashlib.algorithms_available


def do_work(work: Callable[[], bytes], amount: int, may_await: bool) -> object:
    if amount <= BRIEF_WORK:
        return work()
    from jsengine.host import slow_work

    if not may_await:
        return slow_work.run_aside(work)
    # In advance, since the call will not be running when the thread ends.
    primitives.charge_cpu(amount * SECONDS_PER_ROUND)
    return slow_work.await_aside(work)


def pbkdf2_in_steps(algorithm: str, password: bytes, salt: bytes, rounds: int, length: int) -> bytes:
    """https://www.rfc-editor.org/rfc/rfc8018#section-5.2"""
    keyed = hmac.new(password, digestmod=algorithm)
    result = bytearray()
    while len(result) < length:
        link, total = salt + (len(result) // keyed.digest_size + 1).to_bytes(4, "big"), 0
        for _ in range(rounds):
            primitives.check_limits()
            state = keyed.copy()
            state.update(link)
            link = state.digest()
            total ^= int.from_bytes(link, "big")
        result += total.to_bytes(keyed.digest_size, "big")
    return bytes(result[:length])


def pbkdf2(algorithm: str, password: bytes, salt: bytes, rounds: int, length: int, may_await: bool) -> object:
    state = new_hash(algorithm, None)
    amount = (rounds + len(salt) // state.block_size) * -(-length // state.digest_size)
    if amount > MOST_UNSTOPPABLE_WORK:
        return pbkdf2_in_steps(algorithm, password, salt, rounds, length)
    return do_work(partial(hashlib.pbkdf2_hmac, algorithm, password, salt, rounds, length), amount, may_await)


def scrypt(password: bytes, salt: bytes, n: int, r: int, p: int, length: int, may_await: bool) -> object:
    """The script has set aside the memory."""
    amount = (n + 4 + len(salt) // 16 + length // 16) * r * p
    if amount > MOST_SCRYPT_WORK + MOST_SCRYPT_WORK // 8:
        message = f"Invalid scrypt params: N * r * p may be at most {MOST_SCRYPT_WORK}"
        raise script_error(message, "RangeError", code="ERR_CRYPTO_INVALID_SCRYPT_PARAMS")
    work = partial(hashlib.scrypt, password, salt=salt, n=n, r=r, p=p, dklen=length, maxmem=2**31 - 1)
    return do_work(work, amount, may_await)


def lend(services: Services) -> dict[str, object]:
    return {
        "digest": digest,
        "start": start,
        "isAvailable": is_available,
        "pbkdf2": pbkdf2,
        "scrypt": scrypt,
        "areEqual": lambda one, other: hmac.compare_digest(one, other),
    }

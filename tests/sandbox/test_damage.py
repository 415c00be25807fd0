"""Whatever a child sends, the parent raises an error of the engine's and lives.

`python -m tests.sandbox.test_damage ROUNDS` fuzzes the decoder for longer.
"""

import random
import socket
import struct
import sys
import traceback
from dataclasses import dataclass

import pytest

import jsengine
from jsengine import Sandbox
from jsengine.sandbox import protocol
from jsengine.sandbox.lending import Function, Lender
from jsengine.sandbox.link import Line
from jsengine.sandbox.protocol import ARRANGE, FAILURE, INVOKE, RESULT
from jsengine.sandbox.wire import Damage, Form, encode

LIST, DICT, INTEGER, LONG_INTEGER, NULL = b"\x0a", b"\x0c", b"\x04", b"\x05", b"\x00"
SHARED = [1, {"a": b"b"}]
SHARED.append(SHARED)
ERROR = Form(protocol.ERROR, ["JSError"], ["no", "TypeError", "stack", {"code": 1}], [["a.js", "f", 1]], "", None)
SAMPLES = [
    [
        None,
        True,
        -1,
        2**70,
        0.5,
        "é",
        "😀\ud800",
        b"b",
        {1, "a"},
        {1: 2, None: 3},
        [{"a": 1}, {"a": 2}],
        SHARED,
        SHARED,
    ],
    [
        Form(protocol.DATETIME, "2024-01-01T00:00:00", 1, zone)
        for zone in ("UTC", None, Form(protocol.DURATION, 0, 60, 0))
    ],
    [Form(protocol.DATE, "2024-01-01"), Form(protocol.TIME, "01:02"), Form(protocol.ARRAY, "h", b"ab")],
    [ERROR, Form(protocol.UNCOPIED, "f"), Form(protocol.LENT, 1, []), Form(protocol.LENT, 2, [["a.js", "f", 1]])],
    [Form(protocol.CELL, 1, "", Form(protocol.ERROR, ["JSSyntaxError"], ["no", "a.js", 1, 2, "x"], [], "", 0), "")],
]


def framed(body: bytes) -> bytes:
    return struct.pack("<Q", len(body)) + body


def result_of(value: bytes) -> bytes:
    return framed(LIST + b"\x03" + INTEGER + b"\x00" + LIST + b"\x00" + value)


def mutated(chance: random.Random, body: bytes) -> bytes:
    data = bytearray(body)
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(body))
        piece = chance.choice([b"", bytes([chance.randrange(20)]), chance.randbytes(1), b"\xff" * 9, body[other:][:12]])
        data[at : at + chance.choice([0, 1, 1, 1, 5])] = piece
    return bytes(data)


def fuzz(rounds: int, seed: int) -> int:
    """Gives how many messages were still whole."""
    chance, lender, whole = random.Random(seed), Lender(1 << 20, None, ()), 0
    bodies = [encode((RESULT, []), (sample,))[8:] for sample in SAMPLES]
    loans = {1: Function(print), 2: (ValueError(), None)}
    for number in range(rounds):
        lender.loans |= loans
        if number < len(bodies):
            lender.decode(framed(bodies[number]))
        try:
            details = lender.decode(framed(mutated(chance, chance.choice(bodies))))[1]
        except Damage:
            continue
        whole += 1
        for each in details[0] if details and type(details[0]) is list else ():
            assert type(repr(each)) is type(str(each)) is str
    return whole


def test_fuzzed_messages_are_read_or_refused() -> None:
    assert 500 < fuzz(30_000, 1) < 25_000


def answering(sandbox: Sandbox, message: bytes) -> socket.socket:
    """Puts a socket in place of the child's, on which that has already arrived."""
    ours, theirs = socket.socketpair()
    real = sandbox._link.idle_lines.pop()
    real.socket.close()
    sandbox._link.idle_lines.append(Line(ours, real.largest))
    theirs.sendall(message)
    return theirs


@pytest.mark.parametrize(
    "message",
    [
        struct.pack("<Q", 1 << 62),
        framed(b""),
        framed(b"\x80\x04cos\nsystem\n."),
        result_of(LIST + b"\xff\xff\xff\xff\x0f"),
        result_of((LIST + b"\x01") * 50_000 + NULL),
        result_of(NULL + NULL),
        result_of(DICT + b"\x01" + LIST + b"\x00" + NULL),
        encode((99, [], 1)),
        encode((FAILURE, [], "no exception")),
        encode((INVOKE, [], 12345, 0)),
        encode((RESULT, [[]], 1)),
        encode((RESULT, [], Form(protocol.FUNCTION, 1, "f", 0))),
        encode((RESULT, [], Form(protocol.DATETIME, "2024-01-01", 0, "../nowhere"))),
    ],
    ids=range(13),
)
def test_a_damaged_message_ends_the_child(sandbox: Sandbox, message: bytes) -> None:
    with answering(sandbox, message), pytest.raises(jsengine.CrashError, match="damaged"):
        sandbox.eval("1")


def test_half_a_message_is_not_waited_for_beyond_the_limit() -> None:
    with Sandbox(memory_limit=1 << 22) as sandbox, answering(sandbox, struct.pack("<Q", 100) + b"abc"):
        with pytest.raises(jsengine.TimeLimitError):
            sandbox.eval("1", time_limit=0.01)


def test_a_small_message_cannot_stand_for_a_huge_value() -> None:
    with pytest.raises(Damage, match="too large"):
        Lender(1 << 20, None, ()).decode(encode((RESULT, [], [set() for _ in range(50_000)])))


def test_keys_that_collide_are_refused() -> None:
    keys = (((1 << 61) - 1) * factor for factor in range(5, 200_005))
    entries = b"".join(LONG_INTEGER + b"\x0b" + key.to_bytes(11, "little") + NULL for key in keys)
    with pytest.raises(Damage, match="collide"):
        Lender(1 << 30, None, ()).decode(result_of(DICT + b"\xc0\x9a\x0c" + entries))


def test_only_known_exceptions_are_raised_and_no_file_is_shown(sandbox: Sandbox) -> None:
    error = Form(protocol.ERROR, ["SystemExit", "KeyboardInterrupt"], ["no"], [[__file__, "f", 1]], "", None)
    with answering(sandbox, encode((FAILURE, [], error))), pytest.raises(jsengine.Error) as caught:
        sandbox.eval("1")
    assert type(caught.value) is jsengine.Error and traceback.extract_tb(caught.tb)[-1].line == ""


@dataclass
class Tree:
    children: "list[Tree]"


def test_shared_arguments_are_not_unfolded(sandbox: Sandbox) -> None:
    @sandbox.expose
    def grow(tree: Tree) -> None:
        pytest.fail("It was called")

    tree: dict = {"children": []}
    for _ in range(60):
        tree = {"children": [tree, tree]}
    number = max(number for number, each in sandbox._link.lender.loans.items() if isinstance(each, Function))
    with answering(sandbox, encode((ARRANGE, [], number, 0, [tree], None, 0))) as theirs:
        theirs.shutdown(socket.SHUT_WR)
        with pytest.raises(jsengine.CrashError):
            sandbox.eval("1")
        assert b"not as the function's annotations need" in theirs.recv(1000)


if __name__ == "__main__":
    print(fuzz(int(sys.argv[1]), random.randrange(1 << 32)), "were whole")

"""The REPL, in a real terminal."""

import os
import re
import select
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

import jsengine
from jsengine.cli.entries import complete, is_unfinished
from jsengine.cli.repl import Session
from tests.systems import posix_only

ESCAPE_SEQUENCE = re.compile(rb"\x1b\[[?\d;]*[a-zA-Z]")
PATIENCE_SECONDS = 60
CONTROL_D, UP = "\x04", "\x1b[A"


class Terminal:
    def __init__(self, history: Path) -> None:
        self.screen, keyboard = os.openpty()
        settings = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "JSENGINE_HISTORY": str(history)}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "jsengine"],
            **dict.fromkeys(("stdin", "stdout", "stderr"), keyboard),
            env=os.environ | settings,
            cwd=Path(jsengine.__file__).parents[1],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(keyboard)
        self.shown = b""
        self.expect(">")

    def expect(self, *texts: str) -> None:
        for text in texts:
            while text.encode() not in (plain := ESCAPE_SEQUENCE.sub(b"", self.shown)):
                assert select.select([self.screen], [], [], PATIENCE_SECONDS)[0], f"no {text!r} in {plain!r}"
                self.shown += os.read(self.screen, 4096)
            self.shown = plain.partition(text.encode())[2]

    def type(self, keys: str, *expected: str) -> None:
        os.write(self.screen, keys.encode())
        self.expect(*expected)


@pytest.fixture
def terminal(tmp_path: Path) -> Iterator[Terminal]:
    terminal = Terminal(tmp_path / "history")
    yield terminal
    terminal.process.kill()
    terminal.process.wait()
    os.close(terminal.screen)


@posix_only
def test_a_session(terminal: Terminal, tmp_path: Path) -> None:
    terminal.type("function triple(x) {\rreturn x * 3\r}\r", "undefined", ">")
    terminal.type("const answer = await Promise.resolve(triple(14)); [answer]\r", "[ 42 ]", ">")
    terminal.type("answ\t", "answer")
    terminal.type(" + 1000\r", "1042", ">")
    terminal.type(UP, "1000")
    terminal.type("0\r", "10042", ">")
    terminal.type("void setTimeout(() => console.log('ti' + 'mer'), 10)\r", "timer")
    terminal.type("null.x\r", "Uncaught TypeError", ">")
    terminal.type("console.log('loop' + 'ing'); for (;;);\r", "looping")
    terminal.process.send_signal(signal.SIGINT)
    terminal.expect("Interrupted", ">")
    terminal.type(CONTROL_D)
    assert terminal.process.wait(PATIENCE_SECONDS) == 0
    assert "triple(14)" in (tmp_path / "history").read_text()


def test_unfinished_entries() -> None:
    assert all(map(is_unfinished, ["f(", "if (a) {", "`a", "/* a", "1 +", "await f({\na: 1,", "[\n"]))
    assert not any(map(is_unfinished, ["", "1", "await 1", "f())", "'a", "let let = {", "{a: 1}"]))


@pytest.mark.parametrize(
    ("entries", "shown"),
    [
        (["{a: 1, b: 2}"], "{ a: 1, b: 2 }"),
        (["'text'", "_.length"], "4"),
        (["let {a, b: [c = 2], ...d} = await {a: '🚀', b: []}, e", "[a, c, d, e]"], "[ '🚀', 2, {}, undefined ]"),
        (["class A {}; function f() {}; await 0", "[A, f]"], "[ [class A], [Function: f] ]"),
        (["import one, { two as b } from 'm'; import * as all from 'm'", "[one, b, all.two]"], "[ 1, 2, 2 ]"),
        (["Promise.resolve(1)"], "Promise { 1 }"),
        (["const a = 1", "const a = await 2n", "a"], "2n"),
        (["var _ = 5", "1", "_"], "5"),
        (["var x = await 0"], "undefined"),
        (["await Promise.reject(5)"], "Uncaught 5"),
    ],
)
def test_entries(entries: list[str], shown: str, capsys: pytest.CaptureFixture[str]) -> None:
    session = Session(jsengine.Context(module_loader=lambda *_: "export default 1; export const two = 2"))
    for entry in entries:
        session.run_entry(entry)
    assert capsys.readouterr().out.splitlines()[-1] == shown


def test_completion_runs_no_getters(js: jsengine.Context) -> None:
    js.eval("let box = { inner: { value: 1 }, get trap() { for (;;); } }")
    assert complete(js, "f(box.inner.val") == ("val", ["value", "valueOf"])
    assert complete(js, "box.trap.") == ("", [])
    assert complete(js, "bo") == ("bo", ["box"])

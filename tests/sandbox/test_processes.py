"""A child that is killed, stopped or left behind."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import jsengine
from jsengine import Sandbox
from jsengine.sandbox import conversation, link, processes
from jsengine.sandbox import sandbox as sandbox_module

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It looks at /proc")


@pytest.fixture
def impatient(monkeypatch: pytest.MonkeyPatch) -> Callable[[], None]:
    def shorten() -> None:
        monkeypatch.setattr(conversation, "GRACE_SECONDS", 0.05)
        monkeypatch.setattr(conversation, "LONGEST_GRACE", 0.05)
        monkeypatch.setattr(link, "PATIENCE_SECONDS", 0.05)

    return shorten


def state_of(pid: int) -> str:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "Z"


def wait_for_state(pid: int, state: str = "Z") -> None:
    deadline = time.monotonic() + 60
    while state_of(pid) != state:
        assert time.monotonic() < deadline
        time.sleep(0.005)


def stop(sandbox: Sandbox) -> None:
    os.kill(sandbox.pid, signal.SIGSTOP)
    wait_for_state(sandbox.pid, "T")


@pytest.mark.parametrize("name", ["SIGKILL", "SIGSEGV"])
def test_a_death_ends_every_call(sandbox: Sandbox, name: str) -> None:
    sandbox.expose(lambda: os.kill(sandbox.pid, signal.Signals[name]), "die")

    async def main() -> list[object]:
        calls = "await new Promise((resolve) => setTimeout(resolve, 1e6))", "die(); for (;;);"
        return await asyncio.gather(*map(sandbox.eval_async, calls), return_exceptions=True)

    assert [repr(error) for error in asyncio.run(main())] == [
        f'CrashError("The sandbox\'s process was killed by {name}")'
    ] * 2
    for use in sandbox.usage, lambda: sandbox.run_cell("1"), lambda: sandbox["a"]:
        with pytest.raises(jsengine.CrashError, match=name):
            use()
    assert Sandbox().eval("1") == 1


def test_a_child_that_ignores_its_time_limit_is_killed(sandbox: Sandbox, impatient) -> None:
    stop(sandbox), impatient()
    with pytest.raises(jsengine.CrashError, match="ignored its time limit") as caught:
        sandbox.eval("1", time_limit=0.01)
    assert isinstance(caught.value, jsengine.TimeLimitError) and state_of(sandbox.pid) == "Z"


def test_an_awaited_call_is_watched_too(sandbox: Sandbox, impatient) -> None:
    stop(sandbox), impatient()
    with pytest.raises(jsengine.TimeLimitError, match="ignored"):
        asyncio.run(sandbox.eval_async("1", time_limit=0.01))


def test_a_slow_host_function_is_not_held_against_the_child(sandbox: Sandbox) -> None:
    sandbox.expose(lambda: time.sleep(0.05), "slow")
    with pytest.raises(jsengine.TimeLimitError) as caught:
        sandbox.eval("for (;;) slow()", time_limit=0.01)
    assert type(caught.value) is jsengine.TimeLimitError and sandbox.eval("1") == 1


def test_a_child_that_ignores_terminate_is_killed(sandbox: Sandbox, impatient) -> None:
    stop(sandbox), impatient()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(sandbox.eval, "1")
        while not call.done():
            sandbox.terminate()
            time.sleep(0.01)
    assert isinstance(call.exception(), jsengine.Terminated) and isinstance(call.exception(), jsengine.CrashError)


def test_a_child_that_ignores_its_cpu_limit_is_killed(sandbox: Sandbox, impatient) -> None:
    # Only the parent is told of the limit.
    sandbox._cpu_limit = 0.01
    impatient()
    with pytest.raises(jsengine.CrashError, match="ignored its CPU limit"):
        sandbox.eval("for (;;);")


def test_a_child_that_ignores_its_memory_limit_is_killed(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sandbox_module, "CEILING_FACTOR", 0)
    monkeypatch.setattr(sandbox_module, "CEILING_BASE", 48 << 20)
    with Sandbox() as sandbox, pytest.raises(jsengine.CrashError, match="more memory than its limit") as caught:
        sandbox.eval("var kept = new Uint8Array(64 << 20).fill(1); new Promise((resolve) => setTimeout(resolve, 6e4))")
    assert isinstance(caught.value, jsengine.MemoryLimitError)


@pytest.mark.parametrize("use", [Sandbox.usage, lambda sandbox: sandbox.call("String", bytes(1 << 20))])
def test_a_child_that_does_not_read_is_killed(sandbox: Sandbox, impatient, use) -> None:
    stop(sandbox), impatient()
    with pytest.raises(jsengine.CrashError, match="stopped responding"):
        use(sandbox)


def test_closing_and_dropping_end_the_child() -> None:
    closed, dropped = Sandbox(), Sandbox()
    pid = dropped.pid
    stop(closed)
    closed.close()
    assert not Path(f"/proc/{closed.pid}").exists()
    del dropped
    wait_for_state(pid)


def test_descriptors_do_not_leak() -> None:
    Sandbox().close()
    before = len(os.listdir("/proc/self/fd"))
    for _ in range(10):
        Sandbox().eval("1")
    assert len(os.listdir("/proc/self/fd")) <= before


def test_the_fork_server_is_replaced(sandbox: Sandbox) -> None:
    processes.LAUNCHER.server.popen.kill()
    wait_for_state(sandbox.pid)
    with pytest.raises(jsengine.CrashError):
        sandbox.eval("1")
    with Sandbox() as second:
        spare = processes.LAUNCHER.server.spare.lifeline.recv(8, socket.MSG_PEEK)
        os.kill(int.from_bytes(spare, "little"), signal.SIGKILL)
        assert second.eval("1") == Sandbox().eval("1") == 1


def test_ctrl_c_stops_the_script(sandbox: Sandbox) -> None:
    sandbox.expose(threading.Timer(0.02, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start, "soon")
    # A shell starts background jobs with the signal ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sandbox.eval("soon(); for (;;);")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert sandbox.eval("1") == 1


PARENT = """
import os, sys, jsengine
os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)
other, sandbox = jsengine.Sandbox(), jsengine.Sandbox()
if os.fork() == 0:
    try:
        sandbox.eval("1")
    except jsengine.ClosedError:
        sandbox.close()
        print(jsengine.Sandbox().eval("6 * 7"), flush=True)
    sys.stdin.read()
    os._exit(0)
sandbox["say"] = lambda: print(sandbox.pid, flush=True)
sandbox.eval("say(); for (;;);")
"""


def test_the_child_inherits_nothing_and_dies_with_its_parent() -> None:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", PARENT], env={**os.environ, "SECRET": "1"}, **pipes) as parent:
        try:
            answer, pid = sorted(int(parent.stdout.readline()) for _ in range(2))
            targets = sorted(os.readlink(path).partition(":")[0] for path in Path(f"/proc/{pid}/fd").iterdir())
            variables = {entry.partition("=")[0] for entry in Path(f"/proc/{pid}/environ").read_text().split("\0")}
            status = Path(f"/proc/{pid}/status").read_text()
        finally:
            parent.kill()
        # Its fork lives on, and must not keep the child alive.
        wait_for_state(pid)
    assert answer == 42 and targets == ["/dev/null"] * 3 + ["socket"] * 2
    assert variables <= {"", *processes.LOADER_VARIABLES} and "Seccomp:\t2" in status

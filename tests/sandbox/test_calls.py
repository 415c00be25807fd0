"""Host functions, options, cells, threads and asyncio."""

import asyncio
import contextvars
import gc
import logging
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import httpx
import pytest

import jsengine
from jsengine import Sandbox
from jsengine.sandbox import processes

USER = contextvars.ContextVar("user", default="nobody")
NAP = "var nap = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value))"


@dataclass
class Line:
    sku: str
    price: Decimal = Decimal(1)


def test_parameters_are_a_contexts(sandbox: Sandbox) -> None:
    def purge(table, limit=10, *, dry_run=False):
        return [table, limit, dry_run]

    def add(lines: list[Line]) -> str:
        return repr(lines)

    sandbox.expose(purge), sandbox.expose(add)
    assert sandbox.eval("[purge('t', undefined), purge({}, 5, { dry_run: true }, ), purge.name, purge.length]") == [
        *(["t", 10, False], [{}, 5, True], "purge", 1)
    ]
    assert sandbox.eval("var a = { sku: 'a', price: undefined }; add([a, a], 'surplus')") == repr([Line("a")] * 2)
    with pytest.raises(TypeError, match="has no option 'dry'"):
        sandbox.eval("purge('t', 1, { dry: true })")
    assert sandbox["purge"] is purge and "declare function add(lines: Line[]): string;" in sandbox.declarations()
    for thing in Line, Line("a"):
        with pytest.raises(TypeError, match="only functions"):
            sandbox.expose(thing, "thing")


def test_host_errors(sandbox: Sandbox) -> None:
    errors = [OSError("/etc/keys"), KeyError("sku"), jsengine.JSError("wrong", "RangeError"), KeyboardInterrupt()]

    @sandbox.expose
    def fail(index: int) -> None:
        raise errors[index]

    seen = sandbox.eval("[0, 1, 2].map((index) => { try { fail(index) } catch (error) { return `${error}` } })")
    assert seen == ["OSError: The host function failed", "KeyError: 'sku'", "RangeError: wrong"]
    for index, source in (0, "fail(0)"), (3, "try { fail(3) } catch {}"):
        with pytest.raises(type(errors[index])) as caught:
            sandbox.eval(source)
        assert caught.value is errors[index]
    sandbox["odd"] = lambda: [object()]
    with pytest.raises(TypeError, match=r"result of a host function, \[0\]: object"):
        sandbox.eval("odd()")


def test_host_functions_may_call_back(sandbox: Sandbox) -> None:
    sandbox.expose(lambda number: sandbox.call("down", number - 1) + 1, "up")
    sandbox.eval("function down(number) { return number ? up(number) : 0 }")
    assert sandbox.call("down", 20) == 20


def test_functions_that_scripts_drop_are_released(sandbox: Sandbox) -> None:
    sandbox.eval("function twice(step) { return step(step(1)) }")
    alive = weakref.WeakSet()
    for _ in range(3000):
        alive.add(step := lambda number: number + 1)
        assert sandbox.call("twice", step) == 3
    assert len(alive) < 1500 and len(sandbox._link.lender.loans) < 1500


def test_async_host_functions_overlap_without_a_loop(sandbox: Sandbox) -> None:
    arrived = []

    @sandbox.expose
    async def meet(name: str) -> str:
        arrived.append(name)
        while len(arrived) < 2:
            await asyncio.sleep(0.001)
        if name == "b":
            raise LookupError(USER.get())
        return name

    token = USER.set("ada")
    assert sandbox.eval("Promise.all([meet('a'), meet('b').catch(String)])") == ["a", "LookupError: ada"]
    USER.reset(token)


def test_work_keeps_the_variables_of_its_call_and_close_finishes_it() -> None:
    seen = []

    async def audit(step: int) -> None:
        await asyncio.sleep(0.01)
        seen.append((step, USER.get()))

    with Sandbox() as sandbox:
        sandbox.expose(audit)
        variables = contextvars.copy_context()
        variables.run(USER.set, "ada")
        variables.run(sandbox.eval, "(async () => { await audit(1); await audit(2) })(); 0")
    assert seen == [(1, "ada"), (2, "ada")]


def test_cells(sandbox: Sandbox) -> None:
    error = OSError("secret")

    @sandbox.expose
    async def fail() -> None:
        raise error

    cell = sandbox.run_cell("const n: number = await 2; console.log({ n }); [n]", typescript=True)
    assert (type(cell), cell.value, cell.output, cell.error) == (jsengine.Cell, [2], "{ n: 2 }\n", None)
    cell, expected = (each.run_cell("1\nnull.x") for each in (Sandbox(), jsengine.Context()))
    assert (type(cell.error), str(cell.error), str(cell)) == (jsengine.JSError, str(expected.error), str(expected))
    cell = asyncio.run(sandbox.run_cell_async("await fail()"))
    assert cell.error is error and "secret" not in str(cell)
    assert type(sandbox.run_cell("for (;;);", time_limit=0.02).error) is jsengine.TimeLimitError
    assert sandbox.eval("enum A { B = 3 }; A.B + n", typescript=True) == 5


def test_limits_leave_it_usable() -> None:
    with Sandbox(memory_limit=8 << 20, cpu_limit=0.05) as sandbox:
        for source, error in [
            ("for (;;);", jsengine.TimeLimitError),
            ("new ArrayBuffer(1e9)", jsengine.MemoryLimitError),
            ("({ get a() { for (;;); } })", jsengine.TimeLimitError),
        ]:
            with pytest.raises(error) as caught:
                sandbox.eval(source)
            assert type(caught.value) is error
        with pytest.raises(jsengine.TimeLimitError):
            sandbox.eval(f"{NAP}; nap(1e6)", time_limit=0.02)
        assert sandbox.usage().keys() == {"cpu_seconds", "used_bytes", "peak_bytes"}
        assert sandbox.eval("function f() { f() }; try { f() } catch (error) { error.name }") == "RangeError"


@pytest.mark.parametrize("source", ["started(); for (;;);", "started(); nap(1e6)", "for (;;) started()"])
def test_terminate_and_usage_from_another_thread(sandbox: Sandbox, source: str) -> None:
    started = threading.Event()
    sandbox.expose(started.set, "started"), sandbox.eval(NAP), sandbox.terminate()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(sandbox.eval, source)
        started.wait()
        assert sandbox.usage()["used_bytes"] > 0
        sandbox.terminate()
        assert type(call.exception()) is jsengine.Terminated
    assert sandbox.eval("nap(1, 2)") == 2


def test_close_from_another_thread(sandbox: Sandbox) -> None:
    started = threading.Event()
    sandbox.expose(started.set, "started")
    with ThreadPoolExecutor() as pool:
        call = pool.submit(sandbox.eval, "started(); for (;;);")
        started.wait()
        sandbox.close()
        assert type(call.exception()) is jsengine.ClosedError
    for use in sandbox.usage, lambda: sandbox.eval("1"):
        with pytest.raises(jsengine.ClosedError):
            use()


def test_threads_take_turns(sandbox: Sandbox) -> None:
    sandbox.expose(threading.get_ident, "thread")
    sandbox.eval(f"{NAP}; var count = 0; async function step() {{ await nap(0); count++; return thread() }}")
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: sandbox.call("step") == threading.get_ident(), range(100)))
    assert sandbox["count"] == 100


def test_awaited_calls_overlap() -> None:
    async def main() -> None:
        async with Sandbox(time_limit=60) as sandbox:
            loop, all_here, users = asyncio.get_running_loop(), asyncio.Event(), []

            @sandbox.expose
            async def meet() -> object:
                users.append(USER.get())
                if len(users) == 20:
                    all_here.set()
                await all_here.wait()
                return asyncio.get_running_loop() is loop and await sandbox.call_async("String", USER.get())

            async def request(user: int) -> object:
                USER.set(user)
                return await sandbox.eval_async("await meet()")

            assert await asyncio.gather(*map(request, range(100))) == [*map(str, range(100))]

    asyncio.run(main())


@pytest.mark.parametrize("source", ["started(); for (;;);", "started(); await forever()"])
def test_cancelling_stops_that_call_alone(sandbox: Sandbox, source: str) -> None:
    async def main() -> None:
        started, release, cancelled = asyncio.Event(), asyncio.Event(), []

        @sandbox.expose
        async def forever() -> None:
            try:
                await asyncio.Event().wait()
            finally:
                cancelled.append(True)

        sandbox.expose(started.set, "started"), sandbox.expose(release.wait, "released")
        other = asyncio.create_task(sandbox.eval_async("started(); await released()"))
        await started.wait()
        started.clear()
        call = asyncio.create_task(sandbox.eval_async(source))
        await started.wait()
        await asyncio.sleep(0.02)
        call.cancel()
        release.set()
        assert await other is True and call.cancelled() and not sandbox._link.lender.tasks

    asyncio.run(main())


def test_a_plain_call_does_not_block_the_awaited_ones_for_good(sandbox: Sandbox) -> None:
    async def main() -> None:
        started = asyncio.Event()
        sandbox.expose(started.set, "started")
        call = asyncio.create_task(sandbox.eval_async("var n = 0; while (n < 500) started(), n++; n"))
        await started.wait()
        assert sandbox["n"] == 500 == await call

    asyncio.run(main())


def test_console(capsys: pytest.CaptureFixture[str], caplog: pytest.LogCaptureFixture) -> None:
    lines = []
    for console in None, logging.getLogger("scripts"), lambda *line: lines.append(line):
        with Sandbox(console=console) as sandbox:
            sandbox.eval("console.warn('a', [1])")
    assert (capsys.readouterr().err, caplog.messages, lines) == ("a [ 1 ]\n", ["a [ 1 ]"], [("warn", "a [ 1 ]")])


def test_options_are_checked_here() -> None:
    for options in {"time_limit": "1"}, {"nonsense": 1}, {"isolate": jsengine.Isolate()}, {"snapshot": "a.bin"}:
        with pytest.raises(TypeError):
            Sandbox(**options)


def test_modules_files_and_snapshots(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "node_modules" / "six").mkdir(parents=True)
    (tmp_path / "node_modules" / "six" / "index.js").write_text("module.exports = 6")
    (tmp_path / "out" / "inner").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    options = {"module_paths": ["node_modules"], "files": {"out": "rw"}, "env": {"A": "b"}, "locale": "de-DE"}
    options |= {"module_loader": lambda name, referrer: "export default 7" if name == "seven" else None}
    with Sandbox(snapshot=jsengine.Snapshot("var saved = 1.5"), **options) as sandbox:
        source = """const fs = require("fs"), product = require("six") * (await import("seven")).default;
            fs.writeFileSync("out/a", `${product} ${process.env.A} ${saved.toLocaleString()}`);
            fs.copyFileSync("out/a", "out/b"); fs.renameSync("out/b", "out/inner/c"); fs.rmSync("out/a")"""
        sandbox.eval(source)
    assert (tmp_path / "out" / "inner" / "c").read_text() == "42 b 1,5"


def test_all_of_the_engine_works_within() -> None:
    source = """const zlib = require("zlib"), crypto = require("crypto"), text = "a".repeat(50);
        let sum = 0;
        for (const end = Date.now() + 150; Date.now() < end; ) for (let i = 0; i < 1e4; i++) sum += /a+b/.test(text);
        [ new URL("http://straße.example").host, new Date(0).toLocaleString("ja-JP", { timeZone: "Asia/Tokyo" }),
          `${zlib.brotliDecompressSync(zlib.brotliCompressSync("br"))}`, zlib.zstdCompressSync(text).length > 0,
          crypto.createCipheriv("aes-128-cbc", Buffer.alloc(16), Buffer.alloc(16)).final("hex"),
          crypto.scryptSync("a", "b", 4, { N: 16 }).toString("hex"),
          new TextDecoder("big5").decode(Uint8Array.of(163, 225)),
          new WebAssembly.Memory({ initial: 1 }).buffer.byteLength, require("os").EOL, typeof process.memoryUsage().rss,
          Object.keys((await WebAssembly.instantiate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))).instance.exports) ]"""
    with Sandbox(node=True) as sandbox:
        assert sandbox.eval(source) == jsengine.Context(node=True).run_cell(source).value


def test_fetch_is_done_by_the_parent() -> None:
    def answer(request: httpx.Request) -> httpx.Response:
        return httpx.Response(201, json={"got": request.read().decode()})

    client = httpx.AsyncClient(transport=httpx.MockTransport(answer))
    with Sandbox(fetch=["http://shop.test"], http_client=client, converters={bytes: repr}) as sandbox:
        source = "var reply = await fetch('http://shop.test/', { method: 'POST', body: 'a' }); await reply.json()"
        assert sandbox.eval(source) == asyncio.run(sandbox.eval_async(source)) == {"got": "a"}
        with pytest.raises(jsengine.JSError, match="not among the origins"):
            sandbox.eval("fetch('http://other.test/')")


def test_without_a_fork_server(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(processes, "CAN_FORK", False)

    async def main() -> object:
        async with Sandbox() as sandbox:
            sandbox.eval(NAP)
            return await asyncio.gather(sandbox.call_async("nap", 20, 1), sandbox.call_async("nap", 20, 2))

    assert asyncio.run(main()) == [1, 2]
    gc.collect()

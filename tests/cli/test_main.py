"""The command line."""

import io
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

import jsengine
from jsengine.backend.llvm import is_supported
from jsengine.cli.main import main

Run = Callable[..., tuple[int, str, str]]


@pytest.fixture
def run(capsys: pytest.CaptureFixture[str], tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Run:
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(arguments), *capsys.readouterr())


def test_as_a_program() -> None:
    command = [sys.executable, "-m", "jsengine", "-"]
    root = Path(jsengine.__file__).parents[1]
    result = subprocess.run(command, input="console.log(6 * 7); null.x", capture_output=True, text=True, cwd=root)
    assert (result.returncode, result.stdout) == (1, "42\n")
    assert result.stderr.startswith("Uncaught TypeError") and "<stdin>:1:" in result.stderr


def test_code_runs_until_the_loop_is_idle(run: Run) -> None:
    assert run("-e", "setTimeout(() => console.log('late')); console.log('early')") == (0, "early\nlate\n", "")
    assert run("--no-jit", "-p", "[undefined, 1n]") == (0, "[ undefined, 1n ]\n", "")


def test_piped_input_is_a_script(run: Run, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"console.log(await 1)")))
    assert run() == (0, "1\n", "")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("main.mjs", "import value from 'dependency'; console.log(value)"),
        ("main.js", "import value from 'dependency'; console.log(await value)"),
        ("main.js", "var value = require('dependency'); console.log(globalThis.value)"),
        ("main.js", "if (require.main === module) console.log(require('dependency'))"),
        ("main.cjs", "console.log(module.require('dependency'))"),
    ],
)
def test_each_kind_of_file(run: Run, name: str, source: str) -> None:
    for folder in ("project/src", "project/node_modules"):
        Path(folder).mkdir(parents=True)
    Path("project/node_modules/dependency.js").write_text("module.exports = 'found'")
    Path("project/src", name).write_text(source)
    assert run(f"project/src/{name}") == (0, "found\n", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-e", "throw { code: 1 }"], "Uncaught { code: 1 }"),
        (["-e", "setTimeout(() => { throw new Error('timer') })"], "Uncaught Error: timer"),
        (["-e", "Promise.reject(new Error('rejected'))"], "Uncaught Error: rejected"),
        (["-e", "import 'x'; let = 1"], "SyntaxError"),
        (["-e", "await new Promise(() => {})"], "never settle"),
        (["--time-limit", "0.05", "-e", "setInterval(() => {})"], "TimeLimitError"),
        (["--memory-limit", "8M", "-e", "new ArrayBuffer(1e8)"], "MemoryLimitError"),
    ],
)
def test_failures(run: Run, arguments: list[str], message: str) -> None:
    status, _, error = run(*arguments)
    assert status == 1 and message in error and "Traceback" not in error


def test_bad_usage(run: Run) -> None:
    assert run("absent.js") == (2, "", "jsengine: absent.js: No such file or directory\n")
    for option in ("--memory-limit=lots", "--time-limit=-1", "--allow-fetch=nonsense"):
        with pytest.raises(SystemExit, match="2"):
            run(option, "-e", "1")


def test_inspect(run: Run) -> None:
    Path("a.js").write_text("function twice(x) { return x * 2 }")
    assert json.loads(run("inspect", "ast", "a.js")[1])["body"][0]["id"]["name"] == "twice"
    assert all("twice" in run("inspect", stage, "a.js")[1] for stage in ("tokens", "scopes", "bytecode"))
    Path("a.js").write_text("\n)")
    status, _, error = run("inspect", "bytecode", "a.js")
    assert status == 1 and "a.js:2:1" in error


HALVING = "function half(x) { return x * 0.5 }\nfunction unused() {}\n(x => console.log(half(x)))(3)"
needs_code_generator = pytest.mark.skipif(not is_supported(), reason="there is no code generator for this machine")


@pytest.mark.parametrize("name", ["a.js", "a.mjs", "a.cjs"])
def test_inspect_runs_the_file_for_the_optimizers_stages(run: Run, name: str) -> None:
    Path(name).write_text(HALVING)
    status, listing, log = run("inspect", "graph", name)
    assert (status, log) == (0, "1.5\n")
    assert listing.count("// function half\n// as built") == 1 and "unused\n" not in listing
    assert "float_multiply" in listing.partition("// function half")[2].partition("// after the passes")[2]


@needs_code_generator
def test_inspect_one_function(run: Run) -> None:
    Path("a.js").write_text(HALVING)
    assert run("inspect", "graph", "--dot", "--function", "half", "a.js")[1].startswith("// function half\ndigraph {")
    assert run("inspect", "ir", "--function", "half", "a.js")[1].count("define ") == 1
    assert "ret" in run("inspect", "asm", "--function", "half", "a.js")[1]
    assert run("inspect", "asm", "--function", "third", "a.js") == (
        1,
        "",
        "1.5\njsengine: a.js made no function third\n",
    )


def test_profile(run: Run) -> None:
    Path("a.js").write_text("console.log('spinning'); (function spin() { for (;;); })()")
    status, output, error = run("profile", "a.js", "--time-limit", "0.3", "-o", "a.cpuprofile")
    assert (status, output) == (1, "spinning\n") and "TimeLimitError" in error
    assert "spin" in [
        node["callFrame"]["functionName"] for node in json.loads(Path("a.cpuprofile").read_text())["nodes"]
    ]
    assert run("profile", "-e", "1") == (0, "", "jsengine: wrote report.html\n")
    assert Path("report.html").read_text("utf-8").startswith("<!doctype html>")


def test_profile_checks_its_paths_first(run: Run) -> None:
    assert run("profile", "-p", "1", "-o", "missing/report.html")[:2] == (2, "")
    assert run("profile", "missing.js")[0] == 2 and not Path("report.html").exists()


@needs_code_generator
@pytest.mark.skipif(sys.platform != "linux", reason="perf is Linux's")
def test_perf_map() -> None:
    source = "function hot(x) { return x + 1 }; hot(1); hot(2); hot(3)"
    command = [sys.executable, "-m", "jsengine", "--perf-map", "-e", source]
    environment = {**os.environ, "JSENGINE_EAGER_JIT": "1"}
    with subprocess.Popen(command, env=environment, cwd=Path(jsengine.__file__).parents[1]) as process:
        assert process.wait() == 0
    symbols = Path(f"/tmp/perf-{process.pid}.map")
    text = symbols.read_text()
    symbols.unlink()
    assert re.search(r"(?m)^[0-9a-f]+ [0-9a-f]+ js:hot$", text)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], []),
        (["tea", "--no-jit", "b.js"], ["tea", "--no-jit", "b.js"]),
        (["--no-jit", "--cups", "2"], ["--cups", "2"]),
        (["--time-limit", "60", "--version"], ["--version"]),
        (["--", "b.js", "-e"], ["b.js", "-e"]),
    ],
)
def test_arguments_reach_the_script(run: Run, arguments: list[str], expected: list[str]) -> None:
    Path("a.js").write_text("console.log(JSON.stringify(process.argv.slice(1)))")
    assert json.loads(run("a.js", *arguments)[1]) == [os.path.abspath("a.js"), *expected]


def test_several_files_share_a_context(run: Run) -> None:
    Path("a.js").write_text("var a = 1")
    Path("b.js").write_text("console.log(a, process.argv[2])")
    assert run("a.js", "--no-jit", "b.js", "tea") == (0, "1 tea\n", "")


@pytest.mark.parametrize(
    ("source", "status", "output"),
    [
        ("process.exitCode = 3", 3, ""),
        ("setTimeout(() => process.exit(4)); setTimeout(console.log, 5000)", 4, ""),
        ("process.on('exit', code => { console.log(code); process.exitCode = 5 })", 5, "0\n"),
        ("process.on('exit', code => console.log(code)); null.x", 1, "1\n"),
        ("process.on('beforeExit', () => console.log('idle')); console.log('busy')", 0, "busy\nidle\n"),
        ("process.on('uncaughtException', error => console.log(error)); throw 7", 0, "7\n"),
        ("process.stdout.write('a'); console.log('b'); require('fs').writeSync(1, 'c')", 0, "ab\nc"),
    ],
)
def test_how_a_program_ends(run: Run, source: str, status: int, output: str) -> None:
    assert run("-e", source)[:2] == (status, output)


def test_grants(run: Run, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SHOWN", "1")
    monkeypatch.setenv("HIDDEN", "2")
    shown = run("--env", "SHOWN", "--env=B=a=b", "--env", "UNSET_NAME", "-p", "JSON.stringify(process.env)")[1]
    assert json.loads(shown) == {"NODE_ENV": "production", "SHOWN": "1", "B": "a=b"}
    Path("in").mkdir(), Path("out").mkdir(), Path("in/a").write_text("tea")
    source = "require('fs').copyFileSync('in/a', 'out/a')"
    assert "--allow-read" in run("-e", source)[2]
    assert "--allow-write" in run("--allow-read", ".", "-e", source)[2]
    assert (
        run("--allow-read", "in", "--allow-write", "out", "-e", source)[0] == 0 and Path("out/a").read_text() == "tea"
    )


def test_standard_input_reaches_the_script(run: Run, monkeypatch: pytest.MonkeyPatch) -> None:
    for source in ("require('fs').readFileSync(0, 'utf8')", "(await process.stdin.toArray()).join('')"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("thé".encode())))
        assert run("-e", f"console.log({source})") == (0, "thé\n", "")


@pytest.mark.skipif(sys.platform == "win32", reason="waiting for a pipe blocks there")
@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-e", "process.stdin.resume(); setTimeout(() => process.stdin.pause(), 30)"], 0),
        (["--time-limit", "0.2", "-e", "require('fs').readFileSync(0)"], 1),
    ],
)
def test_silent_input_holds_up_neither_timers_nor_limits(arguments: list[str], status: int) -> None:
    with subprocess.Popen([sys.executable, "-m", "jsengine", *arguments], stdin=subprocess.PIPE) as process:
        assert process.wait(60) == status


def test_a_program_in_a_hidden_folder(run: Run) -> None:
    Path(".tools/bin").mkdir(parents=True)
    Path(".tools/lib.js").write_text("module.exports = 'found'")
    Path(".tools/bin/tool").write_text("#!/usr/bin/env jsengine\nconsole.log(require(__dirname + '/../lib'))")
    assert run(".tools/bin/tool") == (0, "found\n", "")

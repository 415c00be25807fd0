"""Scripts learn nothing of the host beyond what they are granted, and change nothing else."""

import getpass
import os
import random
import socket
import sys

import pytest

from jsengine import Context, JSError, MemoryLimitError, Snapshot, Terminated, TimeLimitError, to_python
from jsengine.api.paths import real_path
from jsengine.host.builtins import BUILTINS, PREFIXED_BUILTINS
from tests.host.test_modules import project

ATTEMPT = """(name, ...values) => {
  try { return JSON.stringify(require("fs")[name](...values)) ?? "done" } catch (error) { return error.message }
}"""
READERS = (
    "readFileSync statSync lstatSync readdirSync realpathSync readlinkSync accessSync openSync opendirSync".split()
)


@pytest.fixture
def tree(tmp_path):
    files = [
        "secret/key",
        "app/.env",
        "app/main.js",
        "app/node_modules/a/data.bin",
        "read/a",
        "write/a",
        "write/kept/a",
    ]
    project(tmp_path, {name: name for name in files})
    (tmp_path / "write/out").symlink_to(tmp_path / "secret")
    (tmp_path / "write/in").symlink_to(tmp_path / "read/a")
    return tmp_path


@pytest.fixture
def js(tree):
    files = {tree / "read": "r", tree / "write": "rw", tree / "write/kept": "r"}
    with Context(module_paths=[tree / "app"], files=files) as js:
        js.eval(f"var fs = require('fs'), attempt = {ATTEMPT}")
        yield js


def test_what_is_granted_can_be_read(js, tree):
    for name, content in [("read/a", "read/a"), ("write/in", "read/a"), ("app/node_modules/a/data.bin", None)]:
        assert js.call("fs.readFileSync", str(tree / name), "utf8") == (content or name)
    assert js.call("fs.readdirSync", str(tree / "write")) == ["a", "in", "kept"]


@pytest.mark.parametrize("name", ["secret/key", "app/.env", "app/main.js", "write/out/key", "read/../secret/key"])
def test_anything_else_does_not_exist(js, tree, name):
    path = f"{tree}/{name}"

    def answers():
        found = [js.call("attempt", reader, path) for reader in READERS]
        return [*found, js.call("attempt", "copyFileSync", path, str(tree / "write/copy"))]

    while_present = answers()
    assert all(answer.startswith("ENOENT") and "files=" in answer for answer in while_present)
    assert not js.call("fs.existsSync", path)
    os.unlink(path)
    assert answers() == while_present


@pytest.mark.parametrize("start", ["/proc/self/root", "//proc/self/root"])
def test_the_links_of_processes_are_not_followed(js, tree, start):
    assert not js.call("fs.existsSync", f"{start}{tree}/read/a")
    with pytest.raises(JSError, match="outside module_paths"):
        js.require(f"{start}{tree}/app/main.js")


def test_random_paths_reach_nothing_else(js, tree):
    generator = random.Random(1)
    parts = ["..", "..", ".", "", "out", "in", "kept", "secret", "key", "write", "app", "node_modules", ".env"]
    for _ in range(1500):
        path = "/".join([str(tree / "write"), *generator.choices(parts, k=generator.randrange(1, 6))])
        assert js.call("attempt", "readFileSync", path, "utf8") not in ('"secret/key"', '"app/.env"')
        js.call("attempt", "appendFileSync", path, "!")
    assert [path for path in (tree / "secret/key", tree / "app/.env", tree / "read/a") if "!" in path.read_text()] == []
    assert os.listdir(tree / "secret") == ["key"] and os.listdir(tree / "write/kept") == ["a"]


@pytest.mark.parametrize(
    ("name", "paths", "more"),
    [
        ("writeFileSync", ["read/a"], ["x"]),
        ("writeFileSync", ["write/in"], ["x"]),
        ("writeFileSync", ["write/kept/a"], ["x"]),
        ("writeFileSync", ["write/out/new"], ["x"]),
        ("writeFileSync", ["app/node_modules/a/data.bin"], ["x"]),
        ("openSync", ["read/a"], [0o1000]),
        ("chmodSync", ["read/a"], [0]),
        ("utimesSync", ["write/in"], [1, 1]),
        ("mkdirSync", ["new/inner"], [{"recursive": True}]),
        ("unlinkSync", ["read/a"], []),
        ("rmSync", ["write/kept"], [{"recursive": True}]),
        ("renameSync", ["read/a", "write/b"], []),
        ("renameSync", ["write/a", "read/a"], []),
        ("renameSync", ["write/kept", "write/moved"], []),
        ("linkSync", ["read/a", "write/b"], []),
        ("symlinkSync", ["secret", "write/b"], []),
    ],
)
def test_only_rw_folders_change(js, tree, name, paths, more):
    def state():
        return {path: (path.lstat().st_mode, path.lstat().st_mtime_ns) for path in tree.rglob("*")}

    before = state()
    assert js.call("attempt", name, *(str(tree / path) for path in paths), *more).startswith(
        ("EACCES", "ENOENT", "EPERM")
    )
    assert state() == before


def test_a_refusal_names_the_grant_that_is_lacking(js, tree):
    assert '"rw"' in js.call("attempt", "writeFileSync", str(tree / "secret/new"), "")
    assert '"rw"' in js.call("attempt", "mkdirSync", str(tree / "secret/new"))
    with pytest.raises(JSError, match="files="):
        js.require("./.env")


def test_removing_a_folder_does_not_follow_its_links(js, tree):
    (tree / "write/folder").mkdir()
    (tree / "write/folder/out").symlink_to(tree / "secret")
    js.call("fs.rmSync", str(tree / "write/folder"), {"recursive": True})
    assert not (tree / "write/folder").exists() and (tree / "secret/key").exists()


def test_moving_a_link_does_not_fool_require(tree):
    project(tree, {"write/x/b/m.js": "module.exports = 1", "secret/m.js": "module.exports = 'secret'"})
    (tree / "write/y").mkdir()
    (tree / "write/y/b").symlink_to(tree / "secret")
    js = Context(module_paths=tree / "write", files={tree / "write": "rw"})
    js["folder"] = str(tree / "write")
    js.eval("""const fs = require("fs"); require("./x/b/m.js"); delete require.cache[require.resolve("./x/b/m.js")];
        fs.renameSync(`${folder}/x`, `${folder}/old`); fs.renameSync(`${folder}/y`, `${folder}/x`)""")
    with pytest.raises(JSError, match="outside module_paths"):
        js.require("./x/b/m.js")


def test_other_ways_of_loading_obey_the_grants(js, tree):
    project(tree, {"secret/m.js": ""})
    js["folder"] = f"{tree}/secret/"
    for source in (
        "require('module').createRequire(folder)('./m.js')",
        "require.resolve('./m.js', { paths: [folder] })",
        "require('vm').runInNewContext('load(folder + `m.js`)', { load: require, folder })",
    ):
        with pytest.raises(JSError, match="outside module_paths"):
            js.eval(source)


def test_the_working_folder_is_empty_unless_granted(tree, monkeypatch):
    monkeypatch.chdir(tree / "app")
    source = "[process.cwd(), require('fs').readdirSync('.')]"
    assert to_python(Context(module_paths="node_modules").eval(source)) == [os.getcwd(), []]
    assert to_python(Context(node=True).eval(source)) == [os.path.abspath(os.sep), []]
    assert to_python(Context(node=True, files=".").eval(source)) == [os.getcwd(), [".env", "main.js", "node_modules"]]
    assert Context(node=True, files=["../read"]).eval("require('fs').readFileSync('../read/a', 'utf8')") == "read/a"


def test_the_host_is_not_described(monkeypatch):
    monkeypatch.setenv("TEA_TOKEN", "made-up-token")
    js = Context(node=True, env={"CUPS": "2"})
    assert to_python(js.eval("({ ...process.env })")) == {"NODE_ENV": "production", "CUPS": "2"}
    text = js.eval("""const os = require("os"), { argv, execPath, title } = process;
        const asked = Object.keys(os).filter(name => /^[a-z]/.test(name) && name != "setPriority");
        JSON.stringify([argv, execPath, process.cwd(), title, asked.map(name => os[name].call?.())])""")
    secrets = {getpass.getuser(), socket.gethostname(), os.path.expanduser("~"), sys.executable, os.getcwd(), "made-up"}
    assert [secret for secret in secrets - {"user", "localhost", "/"} if secret in text] == []
    assert Context(node=True, env={"NODE_ENV": "test"}).eval("process.env.NODE_ENV") == "test"


@pytest.mark.parametrize("name", sorted(BUILTINS | PREFIXED_BUILTINS))
def test_every_builtin_imports(name):
    js = Context(node=True)
    assert js.eval("(space, name) => space.default === require(name) && Object.entries(space).length > 1")(
        js.import_module(f"node:{name}"), f"node:{name}"
    )


@pytest.mark.parametrize(
    "source",
    [
        "require('child_process').execSync()",
        "require('net').connect()",
        "require('net').createServer().listen()",
        "new (require('net').Socket)().connect()",
        "require('tls').connect()",
        "require('dgram').createSocket()",
        "require('dns').lookup()",
        "require('dns').promises.resolve4()",
        "require('http2').connect()",
        "new (require('worker_threads').Worker)()",
        "require('cluster').fork()",
        "require('inspector').open()",
        "process.kill()",
        "process.dlopen()",
    ],
)
def test_what_would_reach_outside_is_not_allowed(source):
    with pytest.raises(JSError, match="is not allowed"):
        Context(node=True).call("eval", source)


def test_exit_ends_only_the_call():
    js = Context(node=True)
    with pytest.raises(Terminated, match=r"process\.exit\(3\)") as caught:
        js.eval("process.on('exit', code => globalThis.seen = code); try { process.exit(3) } finally { seen = 'late' }")
    assert (caught.value.exit_code, js["seen"]) == (3, 3)


def test_output_goes_to_the_console():
    lines = []
    js = Context(node=True, console=lambda *line: lines.append(line))
    js.eval("process.stdout.write('a'); process.stdout.write(Buffer.from('é\\nb')); process.stderr.write('c\\n')")
    js.run_until_idle()
    assert lines == [("log", "aé"), ("error", "c"), ("log", "b")]
    assert js.eval("require('fs').readFileSync(0, 'utf8')") == ""


@pytest.mark.parametrize("name", ["process", "Buffer", "require", "global", "setImmediate"])
def test_a_bare_context_names_the_keyword(name):
    with pytest.raises(JSError, match=rf"{name} is not defined.*node=True"):
        Context().eval(name)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"files": {".": "w"}}, ValueError),
        ({"files": "absent"}, NotADirectoryError),
        ({"env": {"A": 1}}, TypeError),
        ({"env": "A=1"}, TypeError),
        ({"conditions": [1]}, TypeError),
        ({"node": "yes"}, TypeError),
    ],
)
def test_bad_keywords(options, error):
    with pytest.raises(error, match=next(iter(options))):
        Context(**options)


# Limits


def test_a_huge_file_is_not_read(tree):
    js = Context(module_paths=tree / "write", files={tree / "write": "rw"}, memory_limit=32 << 20)
    js["path"] = str(tree / "write/huge.js")
    js.eval("var fs = require('fs'); fs.writeFileSync(path, ''); fs.truncateSync(path, 2 ** 30)")
    for source in ("fs.readFileSync(path)", "fs.readFileSync(fs.openSync(path))", "require(path)"):
        with pytest.raises(MemoryLimitError):
            js.eval(source)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_pipe_does_not_block(js, tree):
    os.mkfifo(tree / "read/pipe")
    assert all(
        js.call("attempt", name, str(tree / "read/pipe")).startswith("EACCES") for name in ("openSync", "readFileSync")
    )


def test_descriptors_are_few_and_closed_with_the_context(js, tree):
    js["path"] = str(tree / "read/a")
    with pytest.raises(JSError, match="EMFILE"):
        js.eval("for (;;) fs.openSync(path)")
    descriptor, _ = js._services().files.actor._open_files[3]
    js.close()
    with pytest.raises(OSError):
        os.fstat(descriptor)


@pytest.mark.parametrize(
    "source",
    [
        "for (;;) try { vm.runInNewContext('for (;;);', {}, { timeout: 1e6 }) } catch {}",
        "for (;;) try { vm.runInNewContext('for (;;);', {}, { timeout: 10 }) } catch {}",
        "const kept = []; for (;;) kept.push(vm.createContext())",
        "require('path').matchesGlob('a', '{a,b}{c,d}'.repeat(40))",
        "require('v8').deserialize(Buffer.from('ff0f41ffffffff0f', 'hex')); for (;;);",
        "for (let n = 0; ; n++) try { require('absent' + n) } catch {}",
    ],
)
def test_runaways_are_stopped(source, tree):
    js = Context(module_paths=tree, time_limit=0.2, memory_limit=64 << 20)
    with pytest.raises(
        (TimeLimitError, MemoryLimitError, JSError) if "v8" in source else (TimeLimitError, MemoryLimitError)
    ):
        js.eval(f"const vm = require('vm'); {source}")


# Snapshots


def test_a_copy_of_a_snapshot_has_its_own_grants(tree):
    project(
        tree, {"app/node_modules/a/index.js": "exports.later = () => require('./b')", "app/node_modules/a/b.js": ""}
    )
    source = f"""var {{ env }} = process, fs = require('fs'), attempt = {ATTEMPT}, a = require('a'); a.later();
        env.OWN = env.TOKEN.length; fs.readFileSync({str(tree / "read/a")!r});
        var sandbox = require('vm').createContext({{ n: 1 }})"""
    snapshot = Snapshot(source, module_paths=tree / "app", files=tree / "read", env={"TOKEN": "made-up"})
    js = Context(snapshot=snapshot, node=True, env={"CUPS": "2"}, files=tree / "write")
    assert to_python(js.eval("({ ...env })")) == {"OWN": "7", "NODE_ENV": "production", "CUPS": "2"}
    assert js.call("attempt", "readFileSync", str(tree / "read/a")).startswith("ENOENT")
    assert js.call("fs.readFileSync", str(tree / "write/a"), "utf8") == "write/a"
    assert (js.call("a.later"), js.eval("require('vm').runInContext('n + [1].length', sandbox)")) == ({}, 2)


def test_a_snapshot_cannot_hold_an_open_file(tree):
    with pytest.raises(TypeError, match="open file"):
        Snapshot(f"require('fs').openSync({str(tree / 'read/a')!r})", node=True, files=tree / "read")


def test_the_temporary_folder_is_empty_unless_granted():
    js = Context(node=True)
    assert js.call("eval", "const fs = require('fs'); fs.readdirSync(fs.realpathSync(require('os').tmpdir()))") == []


def test_real_paths_are_those_of_python(tree):
    (tree / "write/dangling").symlink_to("absent/../../read")
    (tree / "write/loop").symlink_to("loop")
    generator = random.Random(2)
    parts = ["..", ".", "", "out", "in", "a", "key", "write", "dangling", "loop", "absent", "thé"]
    for _ in range(2000):
        path = "/".join([str(tree / "write"), *generator.choices(parts, k=generator.randrange(4))])
        assert real_path(path) == os.path.realpath(path)

"""A snapshot has the same state in a build that must run its scripts again, and in a shared isolate."""

import asyncio
import contextlib
import gzip
import json
import os
import pickle
import random
import shutil
import zlib
from unittest.mock import patch

import pytest

from jsengine import Context, FormatError, Isolate, JSError, MemoryLimitError, Snapshot
from jsengine.api.outside import OUTSIDE
from jsengine.api.storage import stages, stored
from jsengine.api.storage.journal import Recording, Replay, pack_stages, unpack_stages
from jsengine.inspector import shape
from tests.image.test_stored import FIXTURES, HEADER
from tests.systems import posix_only

CHANCE = """
state.push(crypto.randomUUID(), [...crypto.getRandomValues(new Uint8Array(5))], Math.random(), Math.random());
state.push(Date.now(), Date(), new Date().toISOString(), Temporal.Now.instant().toString());
state.push(performance.now(), performance.timeOrigin, new Event("e").timeStamp);
state.push(new Date(0).toString(), (1234.5).toLocaleString());
var turns = 0;
for (const end = Date.now() + 5; Date.now() < end; ) turns++;
state.push(turns);
"""


def in_another_build(snapshot):
    with patch.object(stored, "THIS_BUILD", stored.THIS_BUILD ^ 1):
        return pickle.loads(pickle.dumps(snapshot))


def state_of(snapshot, **options):
    return Context(snapshot=snapshot, **options).eval("JSON.stringify(state)")


def assert_alike_everywhere(snapshot):
    rebuilt = in_another_build(snapshot)
    with patch.object(stored, "THIS_BUILD", stored.THIS_BUILD ^ 2):
        again = pickle.loads(pickle.dumps(rebuilt))
    assert state_of(rebuilt) == state_of(again) == state_of(snapshot, isolate=Isolate()) == state_of(snapshot)
    return json.loads(state_of(snapshot))


def test_chance_and_time():
    snapshot = Snapshot("var state = []", CHANCE, locale="de-DE", timezone="Asia/Tokyo")
    assert "1.234,5" in assert_alike_everywhere(snapshot)
    copies = [Context(snapshot=snapshot, isolate=Isolate()) for _ in range(2)]
    copies.append(Context(snapshot=in_another_build(snapshot)))
    assert len({js.eval(source) for js in copies for source in ("Math.random()", "crypto.randomUUID()")}) == 6
    assert {js.eval("(1.5).toLocaleString()") for js in copies} == {"1.5"}


def test_each_layer_has_its_own_options_and_answers():
    base = Snapshot("var state = []", CHANCE, timezone="Asia/Tokyo", module_loader=lambda *_: "exports.word = 'base'")
    middle = Snapshot("state.push(typeof require)", CHANCE, snapshot=base, timezone="America/Lima")
    top = Snapshot("state.push(require('a').n)", CHANCE, snapshot=middle, module_loader=lambda *_: "exports.n = 7")
    assert {"undefined", 7} <= {each for each in assert_alike_everywhere(top) if not isinstance(each, list)}


def make_package(folder):
    package = folder / "node_modules" / "counter"
    package.mkdir(parents=True)
    (package / "package.json").write_text('{"exports": {"require": "./main.cjs", "import": "./main.mjs"}}')
    (package / "main.cjs").write_text("exports.words = require('./words.json'); exports.place = __filename")
    (package / "main.mjs").write_text("export const url = import.meta.url")
    (package / "words.json").write_text('["\\ud83d\\ude80"]')


LOADING = """
state.push(require("counter"));
import("counter").then((module) => state.push(module.url));
try { require("absent"); } catch (error) { state.push(error.code); }
"""


@pytest.mark.parametrize("change", ["removed", "replaced"])
def test_files_are_not_read_again(tmp_path, change):
    make_package(tmp_path / "app")
    snapshot = Snapshot("var state = []", LOADING, module_paths=[tmp_path / "app"])
    if change == "removed":
        shutil.rmtree(tmp_path / "app")
    else:
        (tmp_path / "app/node_modules/counter/words.json").write_text("[]")
        (tmp_path / "app/node_modules/absent.js").write_text("")
    exports, code, url = assert_alike_everywhere(snapshot)
    assert (exports["words"], code, url.endswith("main.mjs")) == (["🚀"], "MODULE_NOT_FOUND", True)


WORKING = """{
  const fs = require("fs"), os = require("os"), at = (name) => require("path").join(process.env.FOLDER, name);
  state.push(process.env.FOLDER, process.cwd(), String(process.hrtime.bigint()), process.uptime(), process.pid);
  state.push(process.memoryUsage().heapUsed, process.cpuUsage().user, os.uptime(), os.hostname(), os.freemem());
  state.push(fs.readFileSync(at("given"), "utf8"), fs.statSync(at("given")).mtimeMs, fs.existsSync(at("made")));
  fs.writeFileSync(at("made"), "module.exports = 'made'");
  state.push(fs.existsSync(at("made")), fs.readdirSync(at("")));
  fs.appendFileSync(at("given"), " and more");
  state.push(fs.readFileSync(at("given"), "utf8"), require("path").basename(fs.mkdtempSync(at("t"))));
  fs.renameSync(at("made"), at("moved"));
  try { fs.statSync(at("made")); } catch (error) { state.push(error.code); }
  state.push(fs.readFileSync(at("moved"), "utf8"));
}"""


def test_files_that_scripts_read_and_wrote(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "given").write_text("given")
    snapshot = Snapshot("var state = []", WORKING, node=True, env={"FOLDER": str(folder)}, files={folder: "rw"})
    shutil.rmtree(folder)
    assert "given and more" in assert_alike_everywhere(snapshot)
    assert not folder.exists()


def test_asynchronous_work_that_needs_no_clock_is_finished(tmp_path):
    (tmp_path / "words.gz").write_bytes(gzip.compress(b"tea " * 100_000))
    (tmp_path / "words.mjs").write_text("""
        import { readFile } from "node:fs/promises";
        import { gunzip } from "node:zlib";
        const packed = await readFile(new URL("words.gz", import.meta.url));
        export const { length } = await new Promise((done) => gunzip(packed, (error, bytes) => done(bytes)));
    """)
    source = "var state = []; import('./words.mjs').then(({ length }) => state.push(length, Math.random()))"
    snapshot = Snapshot(source, module_paths=[tmp_path], files=[tmp_path])

    async def within_a_loop():
        return assert_alike_everywhere(snapshot)

    assert asyncio.run(within_a_loop())[0] == 400_000
    for source in "(function again() { setImmediate(again); })()", "setImmediate(setTimeout, () => {}, 0)":
        with patch.object(stages, "MOST_TURNS", 50), pytest.raises(TypeError, match="a pending timer"):
            Snapshot(source, node=True)


def test_what_a_module_loader_raised():
    class Private(Exception):
        pass

    def load(specifier, referrer):
        raise {"a": KeyError("no a"), "b": Private("secret"), "c": JSError("no c", "RangeError")}[specifier]

    source = "var state = [...'abc'].map((name) => { try { require(name); } catch (error) { return String(error); } })"
    snapshot = Snapshot(source, module_loader=load)
    assert assert_alike_everywhere(snapshot)[1:] == ["Private: The host function failed", "RangeError: no c"]
    assert b"secret" not in zlib.decompress(snapshot._form.journal())
    revealing = Snapshot(source, module_loader=load, reveal_errors=Private)
    assert assert_alike_everywhere(revealing)[:2] == ["KeyError: The host function failed", "Private: secret"]


def test_globals_of_a_later_build_come_after_the_scripts():
    names = [name for name in Context().call("eval", "Object.getOwnPropertyNames(globalThis)") if name[0] not in "IU"]
    source = "var state = [typeof Intl, typeof URL]; globalThis.Iterator ??= 'polyfill'"
    with patch.object(stages.replaying, "list_globals", return_value=names):
        snapshot = Snapshot(source)
    assert assert_alike_everywhere(snapshot) == ["undefined", "undefined"]
    js = Context(snapshot=in_another_build(snapshot))
    assert js.eval("[typeof Intl, new URL('a:b'), Iterator].join()") == "object,a:b,polyfill"


def test_a_context_of_a_shared_isolate_keeps_none_of_the_makers_permissions(tmp_path, capsys):
    for name in "one", "two":
        (tmp_path / f"{name}.cjs").write_text("")
    source = "const load = require, { log } = console; load('./one.cjs'); for (let i = 0; i < 999; i++) log('making')"
    snapshot = Snapshot(source, module_paths=[tmp_path], console=lambda *_: None)
    lines = []
    js = Context(snapshot=snapshot, isolate=Isolate(), console=lambda level, text: lines.append(text))
    js.eval("log('joined')")
    assert (lines, capsys.readouterr().out) == (["joined"], "")
    with pytest.raises(JSError, match="no module_paths"):
        js.eval("load('./two.cjs')")


def test_scripts_that_fail_in_another_build():
    snapshot = Snapshot("Math.sin(1)")
    with patch.object(stages.Script, "run", side_effect=JSError("gone")), pytest.raises(FormatError, match="gone"):
        in_another_build(snapshot)


def test_the_record_counts_against_the_memory_limit():
    with pytest.raises(MemoryLimitError, match="read more from outside"):
        Snapshot("for (const a = new Uint8Array(65536); ; ) crypto.getRandomValues(a)", memory_limit=8 << 20)


def test_the_journal_is_as_documented(tmp_path):
    Snapshot("var now = Date.now(), id = crypto.randomUUID()", env={"SECRET": "unread"}).save(tmp_path / "stored")
    data = (tmp_path / "stored").read_bytes()
    manifest = json.loads(data[HEADER.size :][: HEADER.unpack_from(data)[-1]])
    text, _, blobs = zlib.decompress(data[-manifest["journal_size"] :]).partition(b"\n")
    [stage] = json.loads(text)
    assert set(stage) == {"scripts", "options", "limits", "globals", "seed", "answers"}
    assert stage["answers"]["clocks"]["wall Date"]["$bytes"][1] == 16 <= len(blobs)
    assert b"unread" not in text + blobs + data


@posix_only
@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("version-2*.snapshot.gz")), ids=lambda path: path.name)
def test_version_2_opens_whole(fixture, tmp_path):
    (tmp_path / "stored").write_bytes(gzip.decompress(fixture.read_bytes()))
    expected = fixture.with_name(fixture.name.replace("snapshot.gz", "json")).read_text(encoding="utf-8")
    assert json.loads(state_of(Snapshot.open(tmp_path / "stored"))) == json.loads(expected)


def replay_of(recording):
    return Replay(unpack_stages(pack_stages([recording.contents()]))[0])


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except OSError as error:
        return type(error)


@posix_only
@pytest.mark.parametrize("seed", range(10))
def test_other_questions_about_the_files_that_were_read(tmp_path, seed):
    chance = random.Random(seed)
    folders, files = [str(tmp_path.resolve())], []
    for number in range(12):
        path = os.path.join(chance.choice(folders), f"n{number}")
        if (kind := chance.randrange(3)) == 0:
            os.mkdir(path)
        elif kind == 1:
            os.symlink(chance.choice(folders), path)
        else:
            (tmp_path / path).write_bytes(chance.randbytes(number))
        (files if kind == 2 else folders).append(path)
    recording = Recording(None, 1 << 20)
    for path in folders:
        recording.real_path(path)
    for path in files:
        recording.read_bytes(recording.real_path(path))
    replay = replay_of(recording)
    for path in files:
        assert replay.stat(path).st_size == len(replay.read_bytes(path)) == OUTSIDE.stat(path).st_size
        folder, name = os.path.split(path)
        assert (replay.kind_of(folder), replay.list_folder(folder)[name]) == ("folder", "file")
        assert replay.kind_of(folder, False) == OUTSIDE.kind_of(folder, False)
        assert outcome(replay.read_bytes, f"{path}.js") is FileNotFoundError


def test_changes_are_not_made_again_and_reads_keep_their_place_among_them(tmp_path):
    file = tmp_path / "file"
    recording = Recording(None, 1 << 20)

    def story(outside, reads):
        told = []
        for text in b"first", b"second":
            told.append([outcome(outside.read_bytes, str(file)) for _ in range(reads)][-1])
            told.append(outside.ask("fs.writeFile", file.write_bytes, text))
        with contextlib.suppress(FileExistsError):
            told.append(outside.ask("fs.mkdir", os.mkdir, str(file)))
        return [*told, outside.read_bytes(str(file)), outside.stat(str(file)).st_mtime_ns]

    expected = story(recording, 2)
    file.unlink()
    assert expected[:5] == [FileNotFoundError, 5, b"first", 6, b"second"]
    assert story(replay_of(recording), 1) == story(replay_of(recording), 3) == expected
    assert not file.exists()


def test_what_a_change_looks_at_first_does_not_hide_its_effect(tmp_path):
    file = tmp_path / "file"

    def story(outside):
        def write():
            outside.random_bytes(3)
            return outside.kind_of(str(file)) or file.write_bytes(b"text")

        return outside.ask("fs.writeFile", write), outside.kind_of(str(file)), outside.random_bytes(8)

    recording = Recording(None, 1 << 20)
    assert story(recording) == story(replay_of(recording))


def test_a_later_build_may_ask_about_the_process_more_often():
    recording = Recording(None, 1 << 20)
    recording.ask("process.env", lambda: [("A", "1")])
    replay = replay_of(recording)
    assert [replay.ask("process.env", list) for _ in range(3)] == [[("A", "1")]] * 3


def test_each_copy_hashes_with_a_seed_of_its_own():
    snapshot = Snapshot("""
        var keyOf = (i) => ["k" + i + "é€".slice(0, i % 3), i << 15, i + 0.5, BigInt(i), {}][i % 5];
        var keys = Array.from({ length: 900 }, (_, i) => keyOf(i));
        var map = new Map(keys.map((key, i) => [key, i])), cursor = map.keys(), object = {}, sparse = [];
        keys.forEach((key, i) => { object["p" + i] = sparse[i * 1e6] = i; if (i % 7 === 0) map.delete(key); });
        delete object.p3;
        var make = () => keys.slice(0, 40).map((_, i) => ({ ["t" + i]: i })), made = make();
    """)
    copies = [Context(snapshot=snapshot) for _ in range(3)]
    assert len({hash(js.eval("({})")) for js in copies}) == 3
    for js in copies:
        assert js.eval("""keys.every((key, i) =>
            map.get(typeof key === "string" ? [...key].join("") : key) === (i % 7 ? i : undefined)
            && object["p" + i] === (i === 3 ? undefined : i) && sparse[i * 1e6] === i)
            && cursor.next().value === keys[1]
        """)
        assert [*map(shape, js["made"])][:8] == [*map(shape, js.eval("make()"))][:8]

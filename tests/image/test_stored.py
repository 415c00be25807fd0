"""The stored form. The files in fixtures/ were written by earlier builds, and must open in every later one."""

import gzip
import json
import os
import pickle
import random
import struct
from pathlib import Path
from unittest.mock import patch

import pytest

from jsengine import Context, FormatError, Script, Snapshot
from jsengine.api.storage.images import checksum

FIXTURES = Path(__file__).parent / "fixtures"
HEADER = struct.Struct("<8s6Q")
VERSION_OFFSET, BUILD_OFFSET = 16, 40
SOURCES = ["var text = 'caf\xe9'", "var text = '🚀 \udc00'"]


def with_word(data: bytes, offset: int, value: int) -> bytes:
    """What another release might have written."""
    covered = (data[:offset] + value.to_bytes(8, "little") + data[offset + 8 :])[VERSION_OFFSET:]
    return data[:8] + checksum(covered).to_bytes(8, "little") + covered


def saved(stored: Script | Snapshot, path: Path) -> bytes:
    stored.save(path)
    return path.read_bytes()


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "stored"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", 0xEF46DB3751D8E999),
        (b"abc", 0x44BC2CF5AD770999),
        (b"Nobody inspects the spammish repetition", 0xFBCEA83C8A378BF1),
    ],
)
def test_the_checksum_is_xxh64(data: bytes, expected: int) -> None:
    assert checksum(data) == expected


def test_version_1_opens(path: Path, js: Context) -> None:
    path.write_bytes(gzip.decompress((FIXTURES / "version-1.script.gz").read_bytes()))
    script = Script.open(path)
    assert (script.filename, script.run(js)) == ("answer.js", 42)
    path.write_bytes(gzip.decompress((FIXTURES / "version-1.snapshot.gz").read_bytes()))
    assert Context(snapshot=Snapshot.open(path)).call("greet", "Ada") == "¡Hola, Ada! 🚀"
    function = pickle.loads(gzip.decompress((FIXTURES / "version-1.function.pickle.gz").read_bytes()))
    assert function(21) == 42


def test_version_2_opens(path: Path, js: Context) -> None:
    path.write_bytes(gzip.decompress((FIXTURES / "version-2.script.gz").read_bytes()))
    script = Script.open(path)
    assert (script.filename, script.run(js)) == ("answer.js", 42)
    assert pickle.loads(gzip.decompress((FIXTURES / "version-2.function.pickle.gz").read_bytes()))(21) == 42


@pytest.mark.parametrize("source", SOURCES, ids=["latin-1", "utf-16"])
def test_the_format_is_as_documented(source: str, path: Path) -> None:
    data = saved(Snapshot(Script(source, "a.js")), path)
    magic, check, version, size, kind, _, manifest_size = HEADER.unpack_from(data)
    assert (magic, check, version, size, kind) == (b"\x89jsengin", checksum(data[16:]), 2, len(data), 2)
    manifest = json.loads(data[HEADER.size :][:manifest_size])
    [script] = manifest["scripts"]
    text = data[HEADER.size + manifest_size + script["offset"] :][: script["size"]]
    assert (script["filename"], text.decode(script["encoding"], "surrogatepass")) == ("a.js", source)


@pytest.mark.parametrize("source", SOURCES, ids=["latin-1", "utf-16"])
def test_round_trips(source: str, path: Path, js: Context) -> None:
    expected = source[12:-1]
    script = Script(source, "é.js")
    script.save(path)
    for copy in Script.open(path), pickle.loads(pickle.dumps(script)):
        copy.run(js)
        assert (copy.source, copy.filename, js["text"]) == (source, "é.js", expected)
    Snapshot(script).save(path)
    for snapshot in Snapshot.open(path), pickle.loads(pickle.dumps(Snapshot.open(str(path)))):
        assert Context(snapshot=snapshot)["text"] == expected


def test_an_image_of_this_build_is_not_run_again(path: Path) -> None:
    snapshot = Snapshot("var drawn = Math.random()")
    snapshot.save(path)
    assert Context(snapshot=Snapshot.open(path))["drawn"] == Context(snapshot=snapshot)["drawn"]


def test_an_image_of_another_build_is_rebuilt(path: Path, capsys: pytest.CaptureFixture[str], js: Context) -> None:
    source = "var drawn = Math.random(), value = require('answer').value; console.log('loading')"
    snapshot = Snapshot(source, module_loader=lambda specifier, referrer: "exports.value = 42")
    path.write_bytes(with_word(saved(snapshot, path), BUILD_OFFSET, 1))
    rebuilt = Snapshot.open(path)
    assert Context(snapshot=rebuilt)["value"] == 42
    assert Context(snapshot=rebuilt)["drawn"] == Context(snapshot=snapshot)["drawn"]
    assert capsys.readouterr().out == "loading\n"
    assert HEADER.unpack_from(saved(rebuilt, path))[5] != 1
    path.write_bytes(with_word(saved(Script("6 * 7"), path), BUILD_OFFSET, 1))
    assert Script.open(path).run(js) == 42


def test_one_snapshot_builds_on_another(path: Path) -> None:
    base = Snapshot("var log = [require('first').word, btoa('a')]", module_loader=lambda *_: "exports.word = 'base'")
    layered = Snapshot("log.push(btoa('b'))", snapshot=base)
    path.write_bytes(with_word(saved(layered, path), BUILD_OFFSET, 1))
    for snapshot in layered, Snapshot.open(path):
        assert Context(snapshot=snapshot).eval("[...log, btoa('c')].join()") == "base,YQ==,Yg==,Yw=="
    assert Context(snapshot=base).eval("log.length") == 2


def test_damage_is_reported(path: Path) -> None:
    data = saved(Snapshot("var a = 1"), path)
    for size in 3, HEADER.size - 1, HEADER.size, len(data) - 1:
        path.write_bytes(data[:size])
        with pytest.raises(FormatError, match="stored is truncated"):
            Snapshot.open(path)
    for position in [*range(HEADER.size), *random.Random(1).sample(range(len(data)), 50), len(data) - 1]:
        path.write_bytes(data[:position] + bytes([data[position] ^ 0x10]) + data[position + 1 :])
        with pytest.raises(FormatError, match="altered|truncated|not a stored Snapshot"):
            Snapshot.open(path)
    path.write_bytes(data + b"\n")
    with pytest.raises(FormatError, match="altered"):
        Snapshot.open(path)


def test_other_things_are_reported(path: Path) -> None:
    for contents in b"", b"function library() {}":
        path.write_bytes(contents)
        with pytest.raises(FormatError, match="is not a stored Snapshot"):
            Snapshot.open(path)
    data = saved(Script("1"), path)
    with pytest.raises(FormatError, match="is a stored Script, not a Snapshot"):
        Snapshot.open(path)
    path.write_bytes(with_word(data, VERSION_OFFSET, 3))
    with pytest.raises(FormatError, match="format version 3, which needs a later jsengine"):
        Script.open(path)
    with pytest.raises(FileNotFoundError):
        Script.open(path.with_name("absent"))


def test_a_failed_save_leaves_the_old_file(path: Path) -> None:
    data = saved(Script("1"), path)
    with patch("os.fsync", side_effect=OSError("The disk is full")), pytest.raises(OSError, match="full"):
        Script("2").save(path)
    assert (os.listdir(path.parent), path.read_bytes()) == ([path.name], data)
    with pytest.raises(FileNotFoundError, match=r"absent[/\\]+stored"):
        Script("2").save(path.parent / "absent" / "stored")


def test_an_open_snapshot_does_not_need_its_file(path: Path) -> None:
    Snapshot("function lazy() { return 1 }").save(path)
    snapshot = Snapshot.open(path)
    path.write_bytes(b"")
    assert Context(snapshot=snapshot).call("lazy") == 1

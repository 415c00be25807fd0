"""What the scripts of a snapshot learned from outside, written down, and told to them again by a later build.

That build's services may ask other questions than these did, or as often. So an answer about a file is found by its
path and by how many changes the scripts had made, and what was never asked is inferred from the rest. Each clock and
each topic has a sequence of its own. docs/snapshots.md describes the stored form, which never changes its meaning.
"""

from __future__ import annotations

import builtins
import errno
import json
import os
import stat
import struct
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain, count, cycle, repeat
from operator import itemgetter
from typing import Any, TypeVar

from jsengine.api.errors import HIDDEN_MESSAGE, REVEALED_ERRORS, Error, JSError, MemoryLimitError, is_stop, script_error
from jsengine.api.outside import FILE, FOLDER, LINK, Outside, kind_of_mode

Answer = TypeVar("Answer")
ModuleLoader = Callable[[str, str | None], str | None]

CHANGES_FILES = "fs."
# The last answer to such a topic holds for as often as it is asked again.
DESCRIBES_PROCESS = "process."
# A clock's reading, and how many times in a row it was given.
READING = struct.Struct("<dQ")
# Finer than any script can rely on, and coarse enough that a loop which watches the clock repeats itself.
READINGS_PER_SECOND = 1_000_000
# What a clock that has run out of readings adds each time, so that a loop which waits for it ends.
TICK_SECONDS = 0.001
STAT_FIELDS = [f"st_{name}" for name in "mode ino dev nlink uid gid size atime mtime ctime".split()]
WHOLE_STAT_FIELDS = 7
MODE_OF_KIND = {FILE: stat.S_IFREG | 0o644, FOLDER: stat.S_IFDIR | 0o755, LINK: stat.S_IFLNK | 0o777}
MOST_LINKS = 40
BYTES_PER_ANSWER = 200


def pack_stages(stages: list[dict[str, Any]]) -> bytes:
    blobs = bytearray()

    def store(blob: bytes) -> dict[str, list[int]]:
        blobs.extend(blob)
        return {"$bytes": [len(blobs) - len(blob), len(blob)]}

    return zlib.compress(json.dumps(stages, default=store).encode() + b"\n" + blobs, 1)


def unpack_stages(data: bytes | memoryview) -> list[dict[str, Any]]:
    text, _, blobs = zlib.decompress(data).partition(b"\n")

    def load(item: dict[str, Any]) -> object:
        start, size = item.get("$bytes", (None, 0))
        return item if start is None else blobs[start : start + size]

    return json.loads(text, object_hook=load)


# Outcomes


def encode(value: Any) -> Any:
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    if isinstance(value, list):
        return [*map(encode, value)]
    if isinstance(value, os.stat_result):
        return {"stat": {name: getattr(value, name) for name in dir(value) if name.startswith("st_")}}
    if isinstance(value, tuple):
        return {"tuple": [*map(encode, value)]}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"A snapshot cannot record a {type(value).__name__} that came from outside")


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(decode, value)]
    if not isinstance(value, dict):
        return value
    if "error" in value:
        raise decode_error(**value["error"])
    if "stat" in value:
        return stat_result(value["stat"])
    return tuple(decode(value["tuple"])) if "tuple" in value else dict(decode(value["dict"]))


def stat_result(fields: dict[str, float]) -> os.stat_result:
    named = {name for name in fields if hasattr(os.stat_result, name)}.difference(STAT_FIELDS[:WHOLE_STAT_FIELDS])
    return os.stat_result([int(fields.get(name, 0)) for name in STAT_FIELDS], {name: fields[name] for name in named})


def encode_error(error: Exception) -> dict[str, Any]:
    base = next(cls.__name__ for cls in type(error).__mro__ if cls.__module__ == "builtins")
    arguments: list[Any] = [each if isinstance(each, str | int) else str(each) for each in error.args]
    if isinstance(error, JSError):
        base, arguments = "JSError", [error.message, error.name, encode(error._properties or {})]
    elif isinstance(error, OSError) and error.errno and error.errno in errno.errorcode:
        # The numbers differ between systems.
        paths = [None if path is None else str(path) for path in (error.filename, None, error.filename2)]
        base, arguments = "errno", [errno.errorcode[error.errno], error.strerror, *paths]
    elif isinstance(error, UnicodeError):
        base, arguments = "UnicodeError", [str(error)]
    return {"error": {"name": type(error).__name__, "base": base, "arguments": arguments}}


def decode_error(name: str, base: str, arguments: list[Any]) -> Exception:
    if base == "JSError":
        return script_error(arguments[0], arguments[1], **decode(arguments[2]))
    if base == "errno":
        return OSError(getattr(errno, arguments[0], errno.EIO), *arguments[1:])
    parent = getattr(builtins, base, Exception)
    return (parent if name == base else type(name, (parent,), {}))(*arguments)


def key_of(*question: object) -> str:
    return json.dumps(question)


class Journal(Outside):
    """Asks each question about a file through `look_up`, at a moment that both its subclasses count alike."""

    def __init__(self) -> None:
        self.changes = 0
        self.times_asked: Counter[str] = Counter()

    def moment_of(self, key: str) -> list[int]:
        self.times_asked[key] += 1
        return [self.changes, self.times_asked[key]]

    def note_topic(self, topic: str) -> None:
        if topic.startswith(CHANGES_FILES):
            self.changes += 1
            self.times_asked.clear()

    def look_up(self, question: str, *arguments: Any) -> Any:
        raise NotImplementedError

    def read_bytes(self, path: str) -> bytes:
        return self.look_up("read_bytes", path)

    def stat(self, path: str, follow_links: bool = True) -> os.stat_result:
        return self.look_up("stat", path, bool(follow_links))

    def list_folder(self, path: str) -> dict[str, str]:
        return self.look_up("list_folder", path)

    def read_link(self, path: str) -> str:
        return self.look_up("read_link", path)

    def real_path(self, path: str) -> str:
        return self.look_up("real_path", path)

    def working_folder(self) -> str:
        return self.look_up("working_folder")

    def load_module(self, specifier: str, referrer: str | None) -> str | None:
        return self.look_up("load_module", specifier, referrer)


class World(Outside):
    def __init__(self, module_loader: ModuleLoader | None) -> None:
        self.load_module = module_loader


class Recording(Journal):
    """Passes each question on. What it keeps may take as much memory as the scripts may."""

    def __init__(self, module_loader: ModuleLoader | None, memory_limit: float) -> None:
        super().__init__()
        self.world = World(module_loader)
        self.room = memory_limit
        self.facts: dict[str, list[list[Any]]] = {}
        self.topics: dict[str, list[Any]] = {}
        self.clocks: dict[str, bytearray] = {}
        self.random = bytearray()
        self.revealed_errors: tuple[type[BaseException], ...] = REVEALED_ERRORS
        # What the function of a topic asks in its turn, a replay will not.
        self.is_within_topic = False

    def contents(self) -> dict[str, Any]:
        return {"facts": self.facts, "topics": self.topics, "clocks": self.clocks, "random": self.random}

    def charge(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise MemoryLimitError("The snapshot's scripts read more from outside than the memory limit can hold")

    def observe(
        self, keep: Callable[[Any], bool], describe: Callable[[Exception], Any], function: Callable[[], Answer]
    ) -> Answer:
        """`keep` says whether the outcome was new."""
        try:
            answer = function()
        except Exception as error:
            if not is_stop(error) and keep(describe(error)):
                self.charge(BYTES_PER_ANSWER)
            raise
        outcome = encode(answer)
        if keep(outcome):
            self.charge(BYTES_PER_ANSWER + len(outcome if isinstance(outcome, bytes | str) else repr(outcome)))
        return answer

    def look_up(self, question: str, *arguments: Any) -> Any:
        key = key_of(question, *arguments)
        moment = [self.changes, 0] if self.is_within_topic else self.moment_of(key)

        def keep(outcome: Any) -> bool:
            history = self.facts.setdefault(key, [])
            if is_new := not history or (history[-1][1] != outcome and not self.is_within_topic):
                history.append([moment, outcome])
            return is_new

        describe = self.encode_loader_error if question == "load_module" else encode_error
        return self.observe(keep, describe, partial(getattr(self.world, question), *arguments))

    def encode_loader_error(self, error: Exception) -> dict[str, Any]:
        """The file tells no more than the scripts were told."""
        if not isinstance(error, JSError):
            message = str(error) if isinstance(error, (Error, *self.revealed_errors)) else HIDDEN_MESSAGE
            error = JSError(message, type(error).__name__)
        return encode_error(error)

    def ask(self, topic: str, function: Callable[..., Answer], *arguments: Any) -> Answer:
        if self.is_within_topic:
            return function(*arguments)

        def keep(outcome: Any) -> bool:
            self.topics.setdefault(topic, []).append(outcome)
            return True

        self.is_within_topic = True
        try:
            return self.observe(keep, encode_error, partial(function, *arguments))
        finally:
            self.is_within_topic = False
            self.note_topic(topic)

    def random_bytes(self, count: int) -> bytes:
        drawn = self.world.random_bytes(count)
        if not self.is_within_topic:
            self.charge(count)
            self.random += drawn
        return drawn

    def note_reading(self, reader: str, seconds: float) -> float:
        if self.is_within_topic:
            return seconds
        seconds = round(seconds * READINGS_PER_SECOND) / READINGS_PER_SECOND
        readings = self.clocks.setdefault(reader, bytearray())
        last, times = READING.unpack(readings[-READING.size :]) if readings else (None, 0)
        if last == seconds:
            readings[-READING.size :] = READING.pack(seconds, times + 1)
        else:
            self.charge(READING.size)
            readings += READING.pack(seconds, 1)
        return seconds

    def wall_seconds(self, reader: str) -> float:
        return self.note_reading(f"wall {reader}", self.world.wall_seconds(reader) // TICK_SECONDS * TICK_SECONDS)

    def steady_seconds(self, reader: str) -> float:
        return self.note_reading(f"steady {reader}", self.world.steady_seconds(reader))


def absent(path: str) -> OSError:
    return OSError(errno.ENOENT, os.strerror(errno.ENOENT), path)


class InferredWorld:
    """The files that the recorded answers imply, and no others."""

    def __init__(self, facts: dict[str, list[list[Any]]]) -> None:
        self.folder = os.sep
        self.links: dict[str, str] = {}
        self.kinds: dict[str, str] = {}
        self.contents: dict[str, bytes] = {}
        self.stats: dict[str, os.stat_result] = {}
        known = []
        for key, history in facts.items():
            question, *arguments = json.loads(key)
            if not (isinstance(outcome := history[0][1], dict) and "error" in outcome):
                known.append((question, arguments, decode(outcome)))
        for question, _, answer in known:
            if question == "working_folder":
                self.folder = answer
        # A folder's links must be known before those within it.
        for path, target in sorted((each[1][0], each[2]) for each in known if each[0] in ("read_link", "real_path")):
            self.note_link(self.locate(path, False), target)
        for question, arguments, answer in known:
            self.note_answer(question, arguments, answer)

    def note_link(self, path: str, target: str) -> None:
        target = os.path.normpath(os.path.join(os.path.dirname(path), target))
        if target != path:
            self.links[path] = target

    def note_answer(self, question: str, arguments: list[Any], answer: Any) -> None:
        if question == "read_bytes":
            self.contents[self.note_kind(self.real_path(arguments[0]), FILE)] = answer
        elif question == "stat":
            self.stats[self.note_kind(self.locate(*arguments), kind_of_mode(answer.st_mode))] = answer
        elif question == "list_folder":
            folder = self.note_kind(self.real_path(arguments[0]), FOLDER)
            for name, kind in answer.items():
                self.note_kind(os.path.join(folder, name), kind)

    def note_kind(self, path: str, kind: str) -> str:
        self.kinds.setdefault(path, kind)
        folder = os.path.dirname(path)
        if folder not in self.kinds:
            self.note_kind(folder, FOLDER)
        return path

    def real_path(self, path: str, depth: int = 0) -> str:
        path = os.path.abspath(os.path.join(self.folder, path))
        if path not in self.links:
            path = self.locate(path, False, depth)
        return self.real_path(self.links[path], depth + 1) if path in self.links and depth < MOST_LINKS else path

    def locate(self, path: str, follow_links: bool, depth: int = 0) -> str:
        if follow_links:
            return self.real_path(path)
        folder, name = os.path.split(os.path.abspath(os.path.join(self.folder, path)))
        return os.path.join(self.real_path(folder, depth), name) if name else folder

    def read_bytes(self, path: str) -> bytes:
        if (real := self.real_path(path)) not in self.contents:
            raise absent(path)
        return self.contents[real]

    def stat(self, path: str, follow_links: bool) -> os.stat_result:
        place = self.locate(path, follow_links)
        kind = LINK if place in self.links else self.kinds.get(place)
        if kind is None:
            raise absent(path)
        size = len(self.contents.get(place, b""))
        return self.stats.get(place) or stat_result({"st_mode": MODE_OF_KIND.get(kind, 0), "st_size": size})

    def list_folder(self, path: str) -> dict[str, str]:
        if self.kinds.get(real := self.real_path(path)) != FOLDER:
            raise absent(path)
        known = {**self.kinds, **dict.fromkeys(self.links, LINK)}.items()
        return {os.path.basename(each): kind for each, kind in known if os.path.dirname(each) == real != each}

    def read_link(self, path: str) -> str:
        if (place := self.locate(path, False)) not in self.links:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), path) if place in self.kinds else absent(path)
        return self.links[place]

    def working_folder(self) -> str:
        return self.folder

    def load_module(self, specifier: str, referrer: str | None) -> None:
        return None


class Replay(Journal):
    """Answers from what a Recording kept. It touches no file."""

    def __init__(self, contents: dict[str, Any]) -> None:
        super().__init__()
        self.facts: dict[str, list[list[Any]]] = contents["facts"]
        self.topics = {
            topic: chain(outcomes, cycle(outcomes[-1:] if topic.startswith(DESCRIBES_PROCESS) else ()))
            for topic, outcomes in contents["topics"].items()
        }
        self.readings: dict[str, bytes] = contents["clocks"]
        self.clocks: dict[str, Iterator[float]] = {}
        self.random = memoryview(contents["random"])

    @cached_property
    def inferred(self) -> InferredWorld:
        return InferredWorld(self.facts)

    def look_up(self, question: str, *arguments: Any) -> Any:
        key = key_of(question, *arguments)
        if key not in self.facts:
            return getattr(self.inferred, question)(*arguments)
        history = self.facts[key]
        return decode(history[max(0, bisect_right(history, self.moment_of(key), key=itemgetter(0)) - 1)][1])

    def ask(self, topic: str, function: Callable[..., Answer], *arguments: Any) -> Answer:
        self.note_topic(topic)
        for outcome in self.topics.get(topic, ()):
            return decode(outcome)
        if topic.startswith(CHANGES_FILES):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        # A service of this build wants to know something that the scripts cannot have used.
        return function(*arguments)

    def random_bytes(self, count: int) -> bytes:
        drawn, self.random = self.random[:count], self.random[count:]
        return bytes(drawn) + super().random_bytes(count - len(drawn))

    def tell_time(self, reader: str) -> Iterator[float]:
        kind = reader.partition(" ")[0]
        related = [readings for name, readings in self.readings.items() if name.startswith(kind)]
        seconds = min((READING.unpack_from(readings)[0] for readings in related), default=0.0)
        for seconds, times in READING.iter_unpack(self.readings.get(reader, b"")):  # noqa: B020
            yield from repeat(seconds, times)
        yield from count(seconds, TICK_SECONDS)

    def read_clock(self, reader: str) -> float:
        if reader not in self.clocks:
            self.clocks[reader] = self.tell_time(reader)
        return next(self.clocks[reader])

    def wall_seconds(self, reader: str) -> float:
        return self.read_clock(f"wall {reader}")

    def steady_seconds(self, reader: str) -> float:
        return self.read_clock(f"steady {reader}")

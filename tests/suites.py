"""`python -m tests.suites` fetches the pinned outside suites into the user's cache. They are other people's work.

With JSENGINE_REQUIRE_SUITES=1, a test run fails if one is missing, where it would skip that suite's tests.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "jsengine"
GITHUB = "https://github.com/{owner}/{name}"
LEFT_OUT = re.compile("fuzz|crash|security", re.I)
REGULAR_FILE = b"100"


@dataclass(frozen=True)
class Suite:
    folder: str
    repository: str
    commit: str
    paths: tuple[str, ...] = ()
    is_for_tests: bool = True

    @property
    def root(self) -> Path:
        return CACHE / self.folder


SUITES = {
    suite.folder: suite
    for suite in (
        Suite(
            "test262", "tc39/test262", "be13516fb6441b950ba8a3df97eb34062c186972", ("features.txt", "harness", "test")
        ),
        Suite("wasm-spec", "WebAssembly/spec", "285a9032950cbad6a9f84de11183008e286092a2", ("test",)),
        Suite(
            "node-test",
            "denoland/node_test",
            "c5baef08e6692c16940b82e2ee5d778a11da64d7",
            ("test/common", "test/fixtures", "test/parallel", "test/test426", "test/wpt"),
        ),
        Suite("jetstream", "WebKit/JetStream", "b7babdf323e64e69bd2f6c376189c15825f5c73a", is_for_tests=False),
    )
}


def missing() -> list[str]:
    return [name for name, suite in SUITES.items() if suite.is_for_tests and not suite.root.exists()]


def summary() -> str:
    present = [name for name, suite in SUITES.items() if suite.is_for_tests and name not in missing()]
    lacking = f"{', '.join(missing())} (get them with `python -m tests.suites`)" if missing() else "none"
    return f"Outside suites that were run: {', '.join(present) or 'none'}. Lacking: {lacking}."


def write_files(repository: Path, suite: Suite, target: Path) -> int:
    """Gives how many files the repository lists but lacks, as a partial mirror may."""
    git = ["git", "-C", str(repository)]
    listing = subprocess.check_output([*git, "ls-tree", "-rz", suite.commit, *suite.paths])
    absent = 0
    with subprocess.Popen([*git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        for row in listing.split(b"\0")[:-1]:
            description, name = row.split(b"\t", 1)
            path = target / name.decode()
            if not description.startswith(REGULAR_FILE) or LEFT_OUT.search(name.decode()):
                continue
            reader.stdin.write(description.split()[-1] + b"\n")
            reader.stdin.flush()
            size = reader.stdout.readline().split()[-1]
            if size == b"missing":
                absent += 1
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(reader.stdout.read(int(size) + 1)[:-1])
    return absent


def fetch(suite: Suite, source: str) -> None:
    owner, name = suite.repository.split("/")
    source = source.format(owner=owner, name=name)
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        repository, files = Path(source), Path(scratch, "files")
        if not repository.is_dir():
            repository = Path(scratch, "repository")
            subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
            subprocess.run(["git", "-C", repository, "fetch", "--quiet", "--depth=1", source, suite.commit], check=True)
        absent = write_files(repository, suite, files)
        shutil.rmtree(suite.root, ignore_errors=True)
        files.rename(suite.root)
    print(f"{suite.folder}: in {suite.root}" + (f", without {absent} files that {source} lacks" if absent else ""))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.suites", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; default: all that are missing")
    parser.add_argument("--source", default=GITHUB, help="a git URL or a local repository (default: %(default)s)")
    parser.add_argument("--list", action="store_true", help="only say which are there")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    if options.list:
        print(summary())
        return
    for name in options.names or [name for name, suite in SUITES.items() if not suite.root.exists()]:
        try:
            fetch(SUITES[name], options.source)
        except subprocess.CalledProcessError:
            sys.exit(f"{name}: git could not read commit {SUITES[name].commit} of {SUITES[name].repository}")


if __name__ == "__main__":
    main()

"""Finds the files that are in scope, runs one in a fresh context, and knows which of its subtests should fail.

In scope is each `.any.js` file of an API that the engine has, but for proposals and what needs a web server or a page.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jsengine
from tests.suites import SUITES
from tests.workers import Lost, run_in_workers

ROOT = Path(os.environ.get("WPT_DIR") or SUITES["node-test"].root / "test/fixtures/wpt")
HERE = Path(__file__).parent
SECONDS_PER_FILE = 120
# The folders of each API. Its expected failures are in a file of its name.
APIS = {
    "url": ["url"],
    "urlpattern": ["urlpattern"],
    "encoding": ["encoding"],
    "streams": ["streams"],
    "compression": ["compression"],
    "FileAPI": ["FileAPI/blob", "FileAPI/file"],
    "events": ["dom/events", "dom/abort"],
    "html": ["html/webappapis", "webmessaging"],
    "performance": ["hr-time", "performance-timeline", "user-timing"],
    "webidl": ["webidl"],
    "wasm-webapi": ["wasm/webapi"],
    "console": ["console"],
    "WebCryptoAPI": ["WebCryptoAPI"],
}
OUT_OF_SCOPE = re.compile(
    r"tentative|shadowrealm|crash|owning-type|\.sub\.|send-file-formdata|(replacement|unsupported)-encodings\.any"
    r"|droppedentriescount|urlpattern\.https|wasm/webapi/(abort|contenttype|historical|idlharness|status)"
)
# These are named for a window, and need none.
WINDOWLESS = re.compile(r"url/(IdnaTestV2.*|toascii)\.window\.js|compression/.*-detach\.window\.js")
# These need a page; or have an ASCII host with "xn--", which the URL Standard has since ceased to check.
SUBTESTS_OUT_OF_SCOPE = re.compile(r"url/(.*\(using <a.*|[ -~]*(?i:xn--)[ -~]*)")
# The name of the subtest that stands for a file's own failure.
WHOLE_FILE = "(the file)"
META = re.compile(r"^// META: ?(\w+)=(.*)$", re.M)
MOVED_SCRIPTS = {"/resources/WebIDLParser.js": "/resources/webidl2/lib/webidl2.js"}


@dataclass(frozen=True)
class Result:
    path: str
    count: int
    # The reason for each subtest that failed, by its name.
    failures: dict[str, str]

    @property
    def names(self) -> set[str]:
        return {f"{self.path}: {name}" for name in self.failures}


def find_files(api: str) -> list[str]:
    paths = (path.relative_to(ROOT).as_posix() for folder in APIS[api] for path in (ROOT / folder).rglob("*.js"))
    wanted = (path for path in paths if path.endswith(".any.js") or WINDOWLESS.fullmatch(path))
    return sorted(path for path in wanted if not OUT_OF_SCOPE.search(path))


def failures_file(api: str) -> Path:
    return HERE / "expected_failures" / f"{api}.txt"


def expected_failures(api: str) -> set[str]:
    lines = failures_file(api).read_text(encoding="utf-8").splitlines() if failures_file(api).exists() else []
    return {line for line in lines if line and not line.startswith("#")}


def locate(reference: str, test: Path) -> Path:
    reference = MOVED_SCRIPTS.get(reference, reference).partition("?")[0]
    return ROOT / reference[1:] if reference.startswith("/") else test.parent / reference


def run_file(path: str) -> Result:
    test = ROOT / path
    source = test.read_text(encoding="utf-8")
    helpers = [locate(value.strip(), test) for key, value in META.findall(source) if key == "script"]
    outcomes: list[tuple[str, str | None]] = []
    with jsengine.Context(time_limit=SECONDS_PER_FILE, console=lambda level, text: None) as js:
        try:
            prepare = js.eval((HERE / "harness.js").read_text(encoding="utf-8"), filename="harness.js")
            watch = prepare(path, lambda reference: locate(reference, test).read_bytes(), js.collect_garbage)
            js.load(ROOT / "resources/testharness.js")
            js["finishTests"] = watch(lambda name, reason: outcomes.append((name, reason)))
            for helper in helpers:
                js.load(helper)
            js.eval(source, filename=str(test))
            js.call("finishTests", "single_test" in source)
        except (jsengine.Error, OSError) as error:
            outcomes.append((WHOLE_FILE, str(error)))
    outcomes = [each for each in outcomes if not SUBTESTS_OUT_OF_SCOPE.fullmatch(f"{path}: {each[0]}")]
    failures = {ascii(name)[1:-1].strip(): reason for name, reason in outcomes if reason is not None}
    return Result(path, len(outcomes), failures)


def run_files(paths: list[str]) -> Iterator[Result]:
    for path, result in run_in_workers(run_file, paths, 1, 2 * SECONDS_PER_FILE):
        yield Result(path, 1, {WHOLE_FILE: str(result)}) if isinstance(result, Lost) else result

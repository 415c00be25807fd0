"""Finds Node's tests that use no internals, and runs one. Stand-ins replace their harness, which needs sockets."""

import os
import re
import tempfile
from pathlib import Path

import jsengine
from tests.suites import SUITES

ROOT = Path(os.environ.get("NODE_TEST_DIR") or SUITES["node-test"].root) / "test"
HERE = Path(__file__).parent
HOW_TO_GET = "Node's tests are missing: run `python -m tests.suites node-test`"
TIME_LIMIT = 20

# How the names of each module's tests go on after "test-".
MODULES = {
    "assert": "assert",
    "buffer": "buffer",
    "console": "console",
    "crypto": "crypto",
    "events": "event(?!source)",
    "path": "path",
    "querystring": "querystring",
    "readline": "readline",
    "stream": "stream",
    "string_decoder": "string-decoder",
    "url": "url",
    "util": "util|mime|parse-args",
    "zlib": "zlib",
}
INTERNALS = re.compile(r"--expose.internals|internalBinding|process\.binding|(require\(|from )'(node:)?internal/")
# These fill gigabytes.
GIGABYTES = re.compile(r"4gb|rangeerror|max-?length|long-running|test-string-decoder\.js|-big|huge|over-max")
BARRED = re.compile(r"is not allowed: scripts reach no|open 'node'|Skipped: (Windows only|Requires Amaro)")
STAND_INS = {
    "../common": "common.js",
    "../common/index.mjs": "common.mjs",
    "../common/tmpdir": "tmpdir.js",
    "node:test": "test_runner.js",
}


def is_present():
    return (ROOT / "parallel").is_dir()


def module_of(name):
    return next((module for module, start in MODULES.items() if re.match(f"test-({start})", name)), None)


def find_tests(filters=()):
    """A filter is a module's name, or else part of a test's."""
    names = [name for name in sorted(os.listdir(ROOT / "parallel")) if module_of(name)]
    if filters:
        names = [
            name
            for name in names
            if any(module_of(name) == text if text in MODULES else text in name for text in filters)
        ]
    return [name for name in names if not INTERNALS.search((ROOT / "parallel" / name).read_text("utf-8"))]


def failures_file(module):
    return HERE / "expected_failures" / f"{module}.txt"


def read_expected_failures():
    """The reason for each, by its name."""
    files = [failures_file(module) for module in MODULES]
    lines = [line for file in files if file.exists() for line in file.read_text("utf-8").splitlines()]
    return dict(line.split(": ", 1) for line in lines)


def is_barred(failure):
    """Whether it failed at what no script may do, or skipped itself as being for another system."""
    return bool(BARRED.search(failure))


def stand_in(specifier, referrer):
    return (HERE / STAND_INS[specifier]).read_text("utf-8") if specifier in STAND_INS else None


def run_test(name):
    """Why it failed, or None. One that skips itself has not passed."""
    path = ROOT / "parallel" / name
    output = []
    with tempfile.TemporaryDirectory() as scratch:
        context = jsengine.Context(
            module_paths=[ROOT],
            module_loader=stand_in,
            files={ROOT: "r", scratch: "rw"},
            env={"NODE_TEST_TMPDIR": os.path.realpath(scratch)},
            console=lambda level, text: output.append(text),
            time_limit=TIME_LIMIT,
        )
        try:
            context.expose(context.collect_garbage, "gc")
            common = context.require("../common")
            if name.endswith(".mjs"):
                context.import_module(str(path))
            else:
                common.runAsTask(str(path))
            context.run_until_idle()
            uncaught = [text for text in output if text.startswith("Uncaught")]
            if uncaught:
                return "\n".join(uncaught)
            common.conclude()
        except Exception as error:
            return getattr(error, "stack", None) or repr(error)
        finally:
            context.close()
    return None

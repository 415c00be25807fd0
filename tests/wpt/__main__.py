"""python -m tests.wpt [-v] [--update] [TEXT...]: runs the files whose paths contain any TEXT, or else all."""

import argparse
import sys

from tests.wpt.suite import APIS, ROOT, expected_failures, failures_file, find_files, run_files


def run_api(api: str, paths: list[str], arguments: argparse.Namespace) -> bool:
    """Whether exactly the expected subtests failed."""
    listed = expected_failures(api)
    expected = {name for name in listed if name.partition(": ")[0] in paths}
    failed: set[str] = set()
    count = 0
    for result in run_files(paths):
        count += result.count
        failed |= result.names
        for name, reason in result.failures.items():
            if arguments.verbose or (f"{result.path}: {name}" not in expected and not arguments.update):
                print(f"FAIL {result.path}: {name}\n     {ascii(reason)[1:-1][:300]}")
    for name in sorted(expected - failed):
        print(f"NOW PASSES {name}")
    passed = count - len(failed)
    print(f"{api}: {passed:,} of {count:,} ({passed / max(count, 1):.2%}) in {len(paths)} files", flush=True)
    if arguments.update:
        lines = sorted(listed - expected | failed)
        failures_file(api).unlink(missing_ok=True)
        if lines:
            failures_file(api).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return arguments.update or failed == expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", metavar="TEXT")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the expected failures too")
    parser.add_argument("--update", action="store_true", help="write the failures down as expected")
    arguments = parser.parse_args()
    if not ROOT.is_dir():
        parser.error(f"{ROOT} is missing; see docs/development.md")
    texts = arguments.texts or [""]
    chosen = {api: [path for path in find_files(api) if any(text in path for text in texts)] for api in APIS}
    return 0 if all([run_api(api, paths, arguments) for api, paths in chosen.items() if paths]) else 1


if __name__ == "__main__":
    sys.exit(main())

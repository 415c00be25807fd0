"""The web-platform-tests, but for those that derive and generate keys by the thousand, or need an idle machine."""

import re

import pytest

from tests.wpt.suite import APIS, ROOT, expected_failures, find_files, run_files

SLOW = r"pbkdf2|hkdf|generateKey/(?!successes_(AES-GCM|ECDSA))"
TIMED = r"hr-time/basic|webtiming-resolution|user-timing/mark\.any|webappapis/timers/"
LEFT_OUT = re.compile(f"{SLOW}|{TIMED}")


@pytest.mark.skipif(not ROOT.is_dir(), reason="Node's tests are missing: run `python -m tests.suites node-test`")
@pytest.mark.parametrize("api", APIS)
def test_only_the_expected_subtests_fail(api: str) -> None:
    paths = [path for path in find_files(api) if not LEFT_OUT.search(path)]
    failed = set().union(*(result.names for result in run_files(paths)))
    assert paths and failed - expected_failures(api) == set()

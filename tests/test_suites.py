"""Fetching an outside suite, from a repository made here."""

import os
import shutil
import subprocess
import sys

import pytest

from tests import suites

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.mark.parametrize("as_url", [False, True])
def test_fetch_takes_the_pinned_commit_and_leaves_out_the_rest(tmp_path, monkeypatch, as_url):
    repository = tmp_path / "someone" / "suite"
    for name in ("test/a.js", "test/crashtests/b.js", "other/c.js"):
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        (repository / name).write_text("pinned")
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "first"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    (repository / "test/a.js").write_text("later")
    subprocess.run([*git, "commit", "-am", "second"], check=True, capture_output=True)
    monkeypatch.setattr(suites, "CACHE", tmp_path / "cache")
    suite = suites.Suite("sample", "someone/suite", commit, ("test",))
    suites.fetch(suite, f"{tmp_path.as_uri() if as_url else tmp_path}/{{owner}}/{{name}}")
    assert {path.name: path.read_text() for path in suite.root.rglob("*.js")} == {"a.js": "pinned"}


def test_missing_suite_fails_the_run_on_request(tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "JSENGINE_REQUIRE_SUITES": "1"}
    command = [sys.executable, "-m", "pytest", "--collect-only", __file__]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode != 0 and "Lacking: test262" in run.stderr

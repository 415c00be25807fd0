"""Some of the jobs on npm packages give Node's output. `python -m benchmarks.packages` runs them all."""

import hashlib

import pytest

from benchmarks import packages
from jsengine import Context

SAMPLE = "commander ejs eslint express fs-extra glob happy-dom jsonwebtoken nanoid qrcode react-stream tar webpack"


@pytest.mark.skipif(not packages.are_installed(), reason=packages.HOW_TO_GET)
@pytest.mark.parametrize("name", SAMPLE.split())
def test_job(name, tmp_path):
    grants = {"module_paths": [packages.INSTALLED, tmp_path], "files": {tmp_path: "rw"}}
    with Context(**grants, env={"TMPDIR": str(tmp_path)}, timezone="UTC", time_limit=120) as js:
        output = js.import_module(packages.installed_job(name)).default().result()
    assert hashlib.sha256(output.encode()).hexdigest() == packages.EXPECTED[name]


def test_every_job_has_its_output():
    assert packages.JOBS == sorted(packages.EXPECTED)

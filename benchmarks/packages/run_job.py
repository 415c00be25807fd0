"""The whole process of one job: `python run_job.py FOLDER JOB [ORIGIN]` prints its output."""

import os
import sys

import jsengine

folder, job, *origins = sys.argv[1:]
js = jsengine.Context(
    module_paths=[folder],
    files={os.environ["TMPDIR"]: "rw"},
    env={"TMPDIR": os.environ["TMPDIR"]},
    fetch=origins,
    console=lambda level, text: print(text, file=sys.stderr),
)
sys.stdout.buffer.write(js.import_module(job).default(*origins).result().encode())

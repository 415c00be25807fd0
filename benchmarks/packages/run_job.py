"""The whole process of one job: `python run_job.py FOLDER JOB [ORIGIN]` prints its output."""

import sys

import jsengine

folder, job, *origins = sys.argv[1:]
js = jsengine.Context(module_paths=[folder], fetch=origins, console=lambda level, text: print(text, file=sys.stderr))
sys.stdout.buffer.write(js.import_module(job).default(*origins).result().encode())

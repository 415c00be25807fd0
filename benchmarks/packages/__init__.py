"""Jobs on npm packages as they are published: no bundler and no shims.

The default export of a job gives a string, whose SHA-256 under Node 26 with TZ=UTC is in expected.json. The packages
are other people's work, which `python -m benchmarks.packages --install` puts outside the repository.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks import workloads

HERE = Path(__file__).parent
INSTALLED = workloads.INSTALLED.with_name("packages")
# What `os.tmpdir()` gives, and the only place where jobs write.
SCRATCH = INSTALLED / "scratch"
HOW_TO_GET = f"the npm packages are not in {INSTALLED}: run `python -m benchmarks.packages --install`, which needs npm"
EXPECTED: dict[str, str] = json.loads((HERE / "expected.json").read_text(encoding="utf-8"))
JOBS = sorted(path.name.removesuffix(".mjs") for path in (HERE / "jobs").glob("*.mjs"))


def are_installed() -> bool:
    manifest = INSTALLED / "package.json"
    wanted = json.loads((HERE / "package.json").read_bytes())["dependencies"]
    return manifest.exists() and all((INSTALLED / "node_modules" / name).exists() for name in wanted)


def installed_job(name: str) -> Path:
    """A copy of the job beside the packages, where Node finds them too."""
    source, copy = (HERE / "jobs" / f"{name}.mjs").read_bytes(), INSTALLED / "jobs" / f"{name}.mjs"
    if not copy.exists() or copy.read_bytes() != source:
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(source)
    return copy


class Echo(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", self.headers["Content-Type"])
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


@contextmanager
def echo_server() -> Iterator[str]:
    """The origin of a server on this machine that answers a POST with its body. Each job is given it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

"""A threaded web server that renders React pages, with a pool of contexts so that requests run in parallel.

npm install react@18 react-dom@18
python examples/react_server.py
"""

import queue
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import jsengine

CONTEXTS = 2
APPLICATION = """
const { createElement: h } = require("react");
const { renderToString } = require("react-dom/server.browser");

const Page = ({ name, items }) =>
  h("main", null, h("h1", null, `Hello, ${name}`), h("ul", null, items.map(item => h("li", { key: item }, item))));

const render = properties => renderToString(h(Page, properties));
"""


def start_context(npm_folder: str) -> jsengine.Context:
    js = jsengine.Context(module_paths=[npm_folder], time_limit=30, memory_limit=128 << 20)
    js["process"] = {"env": {"NODE_ENV": "production"}}
    js.eval(APPLICATION, filename="application.js")
    return js


def make_server(npm_folder: str = ".", port: int = 8000) -> ThreadingHTTPServer:
    idle: queue.SimpleQueue[jsengine.Context] = queue.SimpleQueue()
    for _ in range(CONTEXTS):
        idle.put(start_context(npm_folder))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            js = idle.get()
            try:
                page = js.call("render", {"name": unquote(self.path[1:]) or "world", "items": ["tea", "milk"]})
            finally:
                idle.put(js)
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(f"<!doctype html>{page}".encode())

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    with make_server(*sys.argv[1:2]) as server:
        print(f"Serving on http://127.0.0.1:{server.server_port}/")
        server.serve_forever()

"""Real clients: chrome-remote-interface, `node inspect`, and the DevTools that Chromium carries."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from benchmarks import workloads
from jsengine import inspector
from tests.inspector.browser import CHROMIUM, Browser
from tests.inspector.debugging.client import SECONDS, in_background

REMOTE_INTERFACE = workloads.INSTALLED / "node_modules" / "chrome-remote-interface"
ORDERS = """function priceOf(order) {
  let cents = 0;
  for (const { sku, count } of order.items) {
    cents += count * lookUp(sku);
  }
  return order.isMember ? cents * 0.9 : cents;
}
class Order {
  isMember = true;
  items = [{ sku: "tea", count: 2 }, { sku: "jam", count: 1 }];
}"""
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


@needs_node
@pytest.mark.skipif(not REMOTE_INTERFACE.exists(), reason=workloads.HOW_TO_GET)
def test_chrome_remote_interface(server):
    command = ["node", Path(__file__).with_name("remote_interface.js"), REMOTE_INTERFACE, str(server.port)]
    run = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
    assert (run.stdout, run.stderr) == ("done\n", "")


@needs_node
def test_node_inspect(js):
    js.expose(lambda sku: 250, "lookUp")
    js.eval(ORDERS, filename="orders.js")
    order = js.eval("new Order")
    with inspector.serve(js, 0, wait=True) as server:
        done = in_background(js["priceOf"], order)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(["node", "inspect", f"127.0.0.1:{server.port}"], **pipes, bufsize=0) as node:

            def read_until(ending):
                text = b""
                while ending.encode() not in text:
                    text += node.stdout.read(1) or pytest.fail(text.decode())

            try:
                in_background(read_until, "> 2   let cents = 0;")()
                for command, shown in [("n", "> 3 "), ("n", "> 3 "), ("s", "> 4 "), ("exec sku", "'tea'")]:
                    node.stdin.write(f"{command}\n".encode())
                    in_background(read_until, shown)()
            finally:
                node.kill()
        assert done() == 675


ALL_TEXT = """(function textOf(node) {
  if (node.nodeName === "STYLE" || node.nodeName === "#comment") return "";
  return (node.nodeValue ?? "") + [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes].map(textOf).join("");
})(document.body ?? document).replace(/\\s/g, " ")"""


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_devtools(js, server, tmp_path):
    """JSENGINE_SCREENSHOT names a file for the picture in the docs."""

    def wait_for(text):
        deadline = time.monotonic() + SECONDS
        while text not in (shown := browser.evaluate(ALL_TEXT)):
            assert time.monotonic() < deadline, shown
            time.sleep(0.1)

    def in_front_end(body):
        modules = {"SDK": "core/sdk/sdk", "UI": "ui/legacy/legacy"}
        imports = "".join(f"const {name} = await import('./{path}.js');" for name, path in modules.items())
        prelude = f"{imports} const target = SDK.TargetManager.TargetManager.instance().targets()[0];"
        answer = browser.send(
            "Runtime.evaluate", expression=f"(async () => {{ {prelude} {body} }})()", awaitPromise=True
        )
        assert "exceptionDetails" not in answer, json.dumps(answer)

    js.expose(lambda sku: 250, "lookUp")
    js.eval(ORDERS, filename="orders.js")
    order = js.eval("new Order")
    browser = Browser(tmp_path, 1100, 560)
    try:
        address = server.url.removeprefix("ws://")
        browser.send(
            "Page.navigate", url=f"devtools://devtools/bundled/js_app.html?v8only=true&panel=sources&ws={address}"
        )
        wait_for("Breakpoints")
        in_front_end(
            "await target.model(SDK.DebuggerModel.DebuggerModel).setBreakpointByURL('orders.js', 3, 0, 'cents > 0')"
        )
        done = in_background(js["priceOf"], order)
        wait_for('sku: "jam"')
        wait_for("cents: 500")
        if path := os.environ.get("JSENGINE_SCREENSHOT"):
            time.sleep(1)
            Path(path).write_bytes(browser.screenshot())
        in_front_end("target.model(SDK.DebuggerModel.DebuggerModel).resume()")
        assert done() == 675
        in_front_end("await UI.ViewManager.ViewManager.instance().showView('heap-profiler')")
        wait_for("Take snapshot")
        browser.click("devtools-button", "Take snapshot")
        wait_for("Python handle (JSObject) order in test_devtools()")
    finally:
        browser.close()

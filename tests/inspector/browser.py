"""Headless Chromium on a local file, driven by the DevTools protocol over a pair of pipes."""

import base64
import json
import os
import select
import shutil
import subprocess
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") if os.name == "posix" else None
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--hide-scrollbars", "--remote-debugging-pipe"),
]
PATIENCE_SECONDS = 60


class Browser:
    """One tab. `events` has all that it has reported since it opened its page."""

    def __init__(self, profile: Path, width: int = 1280, height: int = 900) -> None:
        flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # Chromium reads commands from descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", str(CHROMIUM), *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.events: list[dict[str, Any]] = []
        self._unread = b""
        self._serial = 0
        self._session: dict[str, str] = {}
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def close(self) -> None:
        # It quits when its commands end.
        try:
            self.process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def _receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self._unread:
            ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)
            more = self.process.stdout.read(1 << 20) if ready else b""
            assert more, "Chromium does not answer"
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method: str, **parameters: object) -> dict[str, Any]:
        assert self.process.stdin
        self._serial += 1
        command = {"id": self._serial, "method": method, "params": parameters, **self._session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self._receive()).get("id") != self._serial:
            pass
        assert "error" not in message, message
        return message["result"]

    def reported(self, method: str) -> list[dict[str, Any]]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path: Path) -> None:
        self.events.clear()
        self.send("Page.navigate", url=path.resolve().as_uri())
        while not self.reported("Page.loadEventFired"):
            self._receive()

    def evaluate(self, expression: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")

    def click(self, selector: str, text: str = "") -> None:
        """With the mouse, on the first match that contains the text."""
        x, y = self.evaluate(
            f"""{{
                const target = [...document.querySelectorAll({json.dumps(selector)})]
                    .find(each => each.textContent.includes({json.dumps(text)}));
                target.scrollIntoView({{ block: "center" }});
                const box = target.getBoundingClientRect();
                [box.x + box.width / 2, box.y + box.height / 2];
            }}"""
        )
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

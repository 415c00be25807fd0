"""`serve`: the protocol over a WebSocket on loopback, and the pages by which clients find it."""

from __future__ import annotations

import json
import logging
import os
from http import HTTPStatus
from queue import SimpleQueue
from threading import Lock, Thread
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import jsengine
from jsengine.api.context import Context
from jsengine.api.errors import Error
from jsengine.inspector.debugging.runtime import CONTEXT_ID
from jsengine.inspector.debugging.session import CLOSING_SECONDS, DOMAINS, Session
from jsengine.inspector.debugging.targets import target_for

if TYPE_CHECKING:
    from websockets.http11 import Request, Response
    from websockets.sync.server import ServerConnection

HOST = "127.0.0.1"
DEFAULT_PORT = 9229
LOOPBACK_NAMES = ("localhost", HOST, "::1")
TOOL_SCHEMES = ("devtools", "chrome-devtools", "vscode-file")
LARGEST_COMMAND = 64 << 20
# A client that reads nothing is dropped once this much is waiting for it. A heap snapshot has to fit.
MOST_UNSENT_CHARACTERS = 1 << 30
PROTOCOL_VERSION = {"major": "1", "minor": "3"}

# Refused requests and dropped connections are no news to the host.
logger = logging.getLogger(__name__)
logger.addHandler(logging.NullHandler())
logger.propagate = False


def is_local(request: Request) -> bool:
    """A page of some other site may reach loopback too, under its own name if that resolves here."""
    hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
    try:
        if len(hosts) != 1 or "@" in hosts[0] or urlsplit(f"//{hosts[0]}").hostname not in LOOPBACK_NAMES:
            return False
        return all(each.scheme in TOOL_SCHEMES or each.hostname in LOOPBACK_NAMES for each in map(urlsplit, origins))
    except ValueError:
        return False


class Client:
    """Sends on a thread of its own, so that no script waits for it."""

    def __init__(self, connection: ServerConnection) -> None:
        self.connection = connection
        self._unsent: SimpleQueue[str | None] = SimpleQueue()
        self._queued = self._sent = 0
        self._thread = Thread(target=self._send_all, name="jsengine debugger's sender", daemon=True)
        self._thread.start()

    def send(self, text: str) -> None:
        self._queued += len(text)
        if self._queued - self._sent > MOST_UNSENT_CHARACTERS:
            self.connection.close_socket()
        elif self._thread.is_alive():
            self._unsent.put(text)

    def _send_all(self) -> None:
        from websockets.exceptions import ConnectionClosed

        try:
            for text in iter(self._unsent.get, None):
                self.connection.send(text)
                self._sent += len(text)
            self.connection.close()
        except ConnectionClosed:
            pass

    def close(self) -> None:
        self._unsent.put(None)
        self._thread.join(CLOSING_SECONDS)
        self.connection.close_socket()


class Server:
    """A context manager. `url` is for the client, and whoever has it can run any script in the context."""

    def __init__(self, context: Context, port: int, wait: bool) -> None:
        try:
            from websockets.sync.server import serve as listen
        except ModuleNotFoundError:
            raise Error("The debugger needs websockets, which the extra jsengine-vm[debug] installs") from None
        target = target_for(context)
        if target.debugger is not None:
            raise Error("The context is already being served")
        try:
            # Node's own client does not understand a ping.
            self._listener = listen(
                self._talk,
                HOST,
                port,
                process_request=self._route,
                compression=None,
                ping_interval=None,
                close_timeout=0.2,
                max_size=LARGEST_COMMAND,
                logger=logger,
            )
        except BaseException:
            target.leave_if_unused()
            raise
        self._session = Session(target, wait)
        self._client: Client | None = None
        self._lock = Lock()
        self._is_closed = False
        self.port: int = self._listener.socket.getsockname()[1]
        self.url = f"ws://{HOST}:{self.port}/{self._session.id}"
        Thread(target=self._listener.serve_forever, name="jsengine debugger's server", daemon=True).start()

    def _page(self, path: str) -> object:
        if path == "/json/version":
            return {
                "Browser": f"jsengine/{jsengine.__version__}",
                "Protocol-Version": ".".join(PROTOCOL_VERSION.values()),
            }
        if path == "/json/protocol":
            return {"version": PROTOCOL_VERSION, "domains": [domain.description() for domain in DOMAINS]}
        if path not in ("/json", "/json/list"):
            return None
        front_end = f"devtools://devtools/bundled/js_app.html?v8only=true&ws={self.url.removeprefix('ws://')}"
        named = {"id": self._session.id, "type": "node", "title": f"jsengine[{os.getpid()}]", "url": "file://"}
        return [named | {"description": "jsengine", "webSocketDebuggerUrl": self.url, "devtoolsFrontendUrl": front_end}]

    def _route(self, connection: ServerConnection, request: Request) -> Response | None:
        if not is_local(request):
            return connection.respond(HTTPStatus.FORBIDDEN, "The debugger serves only localhost\n")
        path = request.path.partition("?")[0].rstrip("/")
        if path == f"/{self._session.id}":
            return None
        if (page := self._page(path)) is None:
            return connection.respond(HTTPStatus.NOT_FOUND, "See /json/list\n")
        response = connection.respond(HTTPStatus.OK, json.dumps(page))
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "application/json; charset=UTF-8"
        return response

    def _switch(self, client: Client | None, expected: Client | None = None) -> None:
        with self._lock:
            if expected not in (None, self._client):
                return
            former, self._client = self._client, client
            if not self._is_closed:
                self._session.connect(client.send if client else None)
        if former is not None:
            former.close()

    def _talk(self, connection: ServerConnection) -> None:
        """A new client takes the place of the last."""
        from websockets.exceptions import ConnectionClosed

        client = Client(connection)
        self._switch(client)
        try:
            for message in () if self._is_closed else connection:
                self._session.receive(message, client.send)
        except ConnectionClosed:
            pass
        finally:
            self._switch(None, client)

    def close(self) -> None:
        """Lets a paused script go on."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
        if self._session.runtime.is_enabled:
            destroyed = {"executionContextId": CONTEXT_ID, "executionContextUniqueId": self._session.id}
            self._session.notify("Runtime.executionContextDestroyed", destroyed)
        self._session.close()
        self._switch(None)
        self._listener.shutdown()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


def serve(context: Context, port: int = DEFAULT_PORT, wait: bool = False) -> Server:
    """Serves the Chrome DevTools Protocol on loopback. With `port=0` the system picks one.

    With `wait`, the next script pauses at its first statement until a client has attached.
    """
    if isinstance(port, bool) or not isinstance(port, int) or not 0 <= port < 1 << 16:
        raise ValueError(f"port must be a number from 0 to 65535, not {port!r}")
    return Server(context, port, wait)

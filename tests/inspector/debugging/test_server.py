"""Who is let in, and what becomes of messages that make no sense."""

import json
import random
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import jsengine
from jsengine import inspector
from tests.inspector.debugging.client import Client, Refusal, in_background


def get(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return json.load(response) if response.status == 200 else response.status
    finally:
        connection.close()


def test_the_pages_that_clients_look_for(server):
    [target] = get(server, "/json/list")
    assert (target["webSocketDebuggerUrl"], get(server, "/json")) == (server.url, [target])
    assert get(server, "/json/version")["Browser"] == f"jsengine/{jsengine.__version__}"
    assert urlsplit(server.url).hostname == "127.0.0.1" and len(urlsplit(server.url).path) > 32
    assert get(server, "/") == 404


@pytest.mark.parametrize(
    "headers",
    [{"Host": host} for host in ("example.com", "localhost.example.com", "example.com@localhost", "[", "")]
    + [{"Origin": origin} for origin in ("https://example.com", "null", "http://localhost.example.com", "file://")],
)
def test_foreign_hosts_and_origins_are_refused(server, headers):
    assert get(server, "/json/list", **headers) == get(server, urlsplit(server.url).path, **headers) == 403


def test_only_its_own_path_opens_a_socket(server):
    with pytest.raises(InvalidStatus), connect(f"ws://127.0.0.1:{server.port}/guess", proxy=None):
        pass
    with connect(server.url, origin="devtools://devtools", proxy=None) as opened:
        opened.send('{"id": 1, "method": "Runtime.getIsolateId"}')
        assert "result" in json.loads(opened.recv(30))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{", -32700),
        (b"\xff", -32700),
        ("[" * 100_000, -32700),
        ("[]", -32600),
        ('{"id": "1"}', -32600),
        ('{"id": 1}', -32600),
        ('{"id": 1, "method": []}', -32600),
        ('{"id": 1, "method": "Page.enable"}', -32601),
        ('{"id": 1, "method": "Debugger.reset"}', -32601),
        ('{"id": 1, "method": "Runtime.evaluate"}', -32602),
        ('{"id": 1, "method": "Runtime.evaluate", "params": {"expression": 1}}', -32602),
        ('{"id": 1, "method": "Runtime.evaluate", "params": []}', -32602),
        ('{"id": 1, "method": "Debugger.resume"}', -32000),
    ],
    ids=lambda each: str(each)[:50],
)
def test_a_malformed_message_gets_an_error(client, text, code):
    client.socket.send(text)
    assert client.take(lambda message: "error" in message)["error"]["code"] == code
    assert client("Runtime.evaluate", expression="6 * 7")["result"]["value"] == 42


def test_every_command_answers_whatever_it_is_given(js, server, client):
    rng = random.Random(1)
    done = in_background(js.eval, "(function f(a = 1) { debugger; return a })()")
    client.paused()
    place = client.frame()["location"]
    choices = {
        "string": ["", "0", "(", "a", place["scriptId"], client.frame()["scopeChain"][0]["object"]["objectId"]],
        "integer": [0, -1, 1, 1 << 70],
        "boolean": [True, False],
        "object": [{}, place, place | {"lineNumber": -5}, {"objectId": 1}, {"unserializableValue": "x"}],
        "array": [[], [1], [{}], ["("]],
    }
    leaving = ("resume", "step", "disable", "continue", "terminate", "takeHeap", "setVariable")
    for domain in get(server, "/json/protocol")["domains"]:
        for command in [each for each in domain["commands"] if not each["name"].startswith(leaving)] * 8:
            given = {each["name"]: rng.choice(choices[each["type"]]) for each in command.get("parameters", ())}
            try:
                client(f"{domain['domain']}.{command['name']}", **given)
            except Refusal as refusal:
                assert "Error" not in str(refusal).partition(":")[0], (command["name"], given)
    client.socket.close()
    assert done() == 1


def test_a_new_client_takes_the_place_of_the_last(js, server, client):
    done = in_background(js.eval, "debugger; 1")
    client.paused()
    with Client(server.url) as second:
        assert (done(), second("Runtime.evaluate", expression="2")["result"]["value"]) == (1, 2)
    pytest.raises(ConnectionClosed, client.event, "never")


def test_a_closed_context_gives_errors(js, client):
    js.close()
    with pytest.raises(Refusal, match="closed"):
        client("Runtime.evaluate", expression="1")


def test_misuse(js, server):
    with pytest.raises(jsengine.Error, match="already"):
        inspector.serve(js, 0)
    other = jsengine.Context()
    pytest.raises(OSError, inspector.serve, other, server.port)
    pytest.raises(ValueError, inspector.serve, other, "9229")
    pytest.raises(TypeError, inspector.serve, other.isolate, 0)
    inspector.serve(other, 0).close()


def test_closing_frees_the_port_and_the_context(js):
    with inspector.serve(js, 0) as server:
        server.close()
    pytest.raises(ConnectionRefusedError, socket.create_connection, ("127.0.0.1", server.port))
    with inspector.serve(js, server.port):
        assert js.eval("debugger; 1") == 1


def test_the_command_line(tmp_path):
    program = tmp_path / "main.js"
    program.write_text("const a = 6;\nglobalThis.timer = setTimeout(() => {}, 1e6);\nconsole.log(a * 7)")
    command = [sys.executable, "-m", "jsengine", "--inspect-brk=0", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            with Client(process.stderr.readline().removeprefix("Debugger listening on ").strip()) as client:
                client("Runtime.enable"), client("Debugger.enable"), client("Runtime.runIfWaitingForDebugger")
                assert (client.paused(), client.frame()["url"]) == (1, program.as_uri())
                client("Debugger.resume"), client.event("Runtime.consoleAPICalled")
                client("Runtime.evaluate", expression="clearTimeout(timer)")
                client.event("Runtime.executionContextDestroyed")
            assert process.communicate(timeout=30) == ("42\n", "") and process.returncode == 0
        finally:
            process.kill()

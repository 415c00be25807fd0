import pytest

import jsengine
from jsengine import inspector
from tests.inspector.debugging.client import Client


@pytest.fixture
def js():
    with jsengine.Context(console=lambda level, text: None) as context:
        yield context


@pytest.fixture
def server(js):
    with inspector.serve(js, port=0) as server:
        yield server


@pytest.fixture
def client(server):
    with Client(server.url) as client:
        client("Runtime.enable")
        client("Debugger.enable")
        yield client

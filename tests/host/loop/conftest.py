import pytest

from jsengine import Context

HELPERS = """
const sleep = (ms, value) => new Promise(done => setTimeout(done, ms, value));
const spin = ms => { for (const end = Date.now() + ms; Date.now() < end;); return "spun" };
"""


@pytest.fixture
def lines() -> list[str]:
    return []


@pytest.fixture
def js(lines: list[str]) -> Context:
    context = Context(console=lambda level, text: lines.append(text), time_limit=60)
    context.eval(HELPERS)
    return context

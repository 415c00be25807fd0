"""JSON against Python's json module, on documents whose objects resemble each other, and on damaged copies of them."""

import json
import random
from collections.abc import Iterator

import pytest

import jsengine

KEYS = ["id", "ids", "idea", "name", "", 'a"b', "a\\b", "é", "ключ", "tab\t"]
LEAVES = [None, True, False, 0, -7, 2**40, 0.25, -1234.5678, "", "some longer plain text", 'say "\\"\n', "é", "😀"]


def document(generator: random.Random, depth: int) -> object:
    choice = generator.random()
    if not depth or choice < 0.3:
        return generator.choice(LEAVES)
    if choice < 0.6:
        return [document(generator, depth - 1) for _ in range(generator.choice([0, 2, 5]))]
    keys = KEYS[: generator.randrange(4)] + generator.sample(KEYS, generator.randrange(3))
    return {key: document(generator, depth - 1) for key in keys}


@pytest.fixture(scope="module")
def js() -> Iterator[jsengine.Context]:
    with jsengine.Context() as context:
        context.eval("""
            var rewrite = (text, gap) => JSON.stringify(JSON.parse(text), null, gap);
            var revive = text => JSON.stringify(JSON.parse(text, (key, value, context) => value));
            function isValid(text) {
              try { JSON.parse(text); return true; } catch (error) { return !(error instanceof SyntaxError); }
            }
        """)
        yield context


def test_documents_are_read_and_written_as_python_does(js: jsengine.Context) -> None:
    generator = random.Random(1)
    for _ in range(300):
        value = document(generator, 4)
        text = json.dumps(value, ensure_ascii=generator.random() < 0.5, indent=generator.choice([None, "\t"]))
        assert js.call("rewrite", text, 2) == json.dumps(value, ensure_ascii=False, indent=2)
        assert js.call("revive", text) == json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def test_damaged_documents_are_refused_as_python_does(js: jsengine.Context) -> None:
    generator = random.Random(2)
    for _ in range(2000):
        text = json.dumps(document(generator, 2), ensure_ascii=generator.random() < 0.5)
        cut = generator.randrange(len(text))
        text = text[:cut] + generator.choice(["", *'",:\\[]{}-.e0 \n']) + text[cut + generator.choice([0, 1, 1000]) :]
        try:
            json.loads(text)
        except json.JSONDecodeError:
            assert not js.call("isValid", text), text
        else:
            assert js.call("isValid", text), text


@pytest.mark.parametrize("indent", [None, 2])
def test_a_text_of_many_parts_and_both_widths(js, indent):
    rows = [{"id": n, "text": "x" * (300_000 if n == 7000 else n % 50) if n % 9000 else "€"} for n in range(20_000)]
    separators = (",", ": " if indent else ":")
    expected = json.dumps(rows, indent=indent, separators=separators, ensure_ascii=False)
    assert js.eval("JSON.stringify")(rows, None, indent) == expected

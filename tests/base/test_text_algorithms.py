"""Searching, case conversion, normalization and percent-encoding must agree with Python's on random text."""

import random
import unicodedata
from urllib.parse import quote

import pytest

import jsengine

# Long established, so that they mean the same in Python's version of Unicode.
CHARACTERS = "aAeoszIİıßÿµΣσςΐǅŉﬁ①Åẛḍ̣̇́̈ͅ 'ᄀ각각ཱཱིི𐐀𐐨𝅗𝅥ｶﾞ"


def random_texts(seed: int, alphabet: str, longest: int, count: int = 1500) -> list[str]:
    generator = random.Random(seed)
    return ["".join(generator.choices(alphabet, k=generator.randint(0, longest))) for _ in range(count)]


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_normalization(js: jsengine.Context, form: str) -> None:
    normalize = js.eval("(text, form) => text.normalize(form)")
    for text in random_texts(1, CHARACTERS, 8):
        assert normalize(text, form) == unicodedata.normalize(form, text)  # type: ignore[arg-type]


def test_case_conversion(js: jsengine.Context) -> None:
    lower, upper = js.eval("text => text.toLowerCase()"), js.eval("text => text.toUpperCase()")
    for text in random_texts(2, CHARACTERS, 6) + random_texts(3, "@AZ[`az{", 40):
        assert (lower(text), upper(text)) == (text.lower(), text.upper())


def test_percent_encoding(js: jsengine.Context) -> None:
    encode, decode = js.eval("encodeURIComponent"), js.eval("decodeURIComponent")
    for text in random_texts(4, CHARACTERS + "%/+~\0\x7f\x80\u07ff\u0800\uffff", 8):
        assert encode(text) == quote(text, safe="!*'()")
        assert decode(encode(text)) == text


@pytest.mark.parametrize("alphabet", ["ab", "aš", "\u0100\u0101\x01"])
def test_search_in_repetitive_text(js: jsengine.Context, alphabet: str) -> None:
    first = js.eval("(text, part, start) => text.indexOf(part, start)")
    last = js.eval("(text, part, start) => text.lastIndexOf(part, start)")
    generator = random.Random(5)

    def repetitive(unit: str, length: int) -> str:
        characters = list((unit * length)[:length])
        for _ in range(generator.randint(0, 2) if characters else 0):
            characters[generator.randrange(length)] = generator.choice(alphabet)
        return "".join(characters)

    for unit in filter(None, random_texts(6, alphabet, 4, count=4000)):
        text, part = repetitive(unit, generator.randint(0, 600)), repetitive(unit, generator.randint(0, 60))
        start = generator.randint(0, len(text))
        assert first(text, part, start) == text.find(part, start)
        assert last(text, part, start) == text.rfind(part, 0, start + len(part))

"""Searches in texts of few letters, where machine code tests many offsets at once, must agree with `re`."""

import random
import re

import pytest

import jsengine
from tests.modes import MODES


@pytest.mark.parametrize("letters", ["acgt", "acgtqs\xe9\xff", "acgt\xff\u0161\u4e00"])
def test_every_match_is_found(letters):
    generator = random.Random(letters)

    def word():
        sizes = generator.choices([1, 1, 2], k=generator.randint(3, 10))
        return "".join("[" + "".join(generator.sample(letters, size)) + "]" for size in sizes)

    with MODES["eager-jit"].active(), jsengine.Context() as js:
        find = js.eval("(source, texts) => texts.map(t => [...t.matchAll(RegExp(source, 'g'))].map(m => m.index))")
        for _ in range(100):
            source = "|".join(word() for _ in range(generator.randint(1, 3)))
            texts = ["".join(generator.choices(letters, k=length)) for length in [*range(28, 66), 3000]]
            expected = [[match.start() for match in re.finditer(source, text)] for text in texts]
            assert jsengine.to_python(find(source, texts)) == expected, source

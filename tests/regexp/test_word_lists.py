"""A list of words is factored into a tree. It must match as when an empty lookahead before each prevents that."""

import random

import pytest

import jsengine
from tests.modes import MODES

ALPHABETS = ["ab", "abAB-", "kKKsSſ", "a😀😁\U00010400\U00010428", "".join(map(chr, range(0x4E00, 0x4F40)))]
ODDITIES = ["", "(a)", "[ab]", "a?", "b+", "(?i:a)", "(?-i:a)", "(?:ab|a)", "\\b", "(?<=a|ab|b|ba|bb|aa|aab)"]
MATCHES = """(source, flags, text) =>
  JSON.stringify([...text.matchAll(new RegExp(source, flags))].map((match) => [match.index, ...match]))"""


@pytest.fixture(params=["interpreter", "eager-jit"])
def matches(request):
    mode = MODES[request.param]
    with mode.active(), jsengine.Context(jit=mode.jit, time_limit=120) as js:
        yield js.eval(MATCHES)


@pytest.mark.parametrize("seed", range(5))
def test_factoring_changes_no_match(matches, seed):
    rng, letters = random.Random(seed), ALPHABETS[seed]

    def word():
        odds = rng.choice([0, 0, 0, 0, 0.2])
        return "".join(rng.choice(ODDITIES if rng.random() < odds else letters) for _ in range(rng.randint(1, 5)))

    for _ in range(40):
        words = [word() for _ in range(rng.choice([6, 12, 40, 400]))]
        if rng.random() < 0.5:
            words = [each for each in words if set(each) <= set(letters)]
        frame = rng.choice(["{}", "({})", "(?:{})??-", "\\b(?:{})\\b", "(?:{}){{2}}", "(?<=(?:{}))", "(?=({}))"])
        flags = rng.choice(["g", "gi", "gu", "giu"])
        text = " ".join(rng.choice(words) + rng.choice([*letters[:5], "-"]) for _ in range(20 if words else 0))
        factored, plain = (frame.format("|".join(start + each for each in words)) for start in ("", "(?=)"))
        assert matches(factored, flags, text) == matches(plain, flags, text), (factored, flags)


def test_words_that_share_long_prefixes_need_no_deep_stack(js):
    js.eval("var words = Array.from({ length: 600 }, (_, n) => 'a'.repeat(n) + 'b'), long = 'c'.repeat(3e4)")
    assert js.eval("RegExp(`^(?:${words.join('|')})$`).test(words[555])") is True
    assert js.eval("RegExp([1, 2, 3, 4, 5, 6, 7].map((n) => long + n).join('|')).exec(long + 7)[0].length") == 30001


def test_long_patterns_are_cached_but_not_kept_alive(js):
    js.eval("var long = (n) => n + '/'.repeat(2e4); 0")
    assert js.eval("[1, 1, 2].every((n) => RegExp(long(n)).source === n + '\\\\/'.repeat(2e4))") is True
    js.collect_garbage()
    before = js.heap_stats()["used_bytes"]
    js.eval("for (let n = 0; n < 100; n++) RegExp(long(n)).source.length")
    js.collect_garbage()
    assert js.heap_stats()["used_bytes"] < before + 500_000


def test_each_of_very_many_patterns_is_itself_when_it_comes_again(js):
    source = """[0, 1, 2].every(() => Array.from({length: 6000}).every((_, n) => {
        const pattern = new RegExp(`^a${n >> 1}$`, n & 1 ? "i" : "");
        return pattern.test(`a${n >> 1}`) && pattern.test(`A${n >> 1}`) === Boolean(n & 1);
    }))"""
    assert js.eval(source) is True

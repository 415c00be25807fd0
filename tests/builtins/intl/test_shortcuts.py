"""What the engine works out by itself must be what ICU gives."""

import pytest

COMPARING = """(locale, options) => {
    let seed = 1;
    const below = (limit) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % limit;
    const units = "aAcChHlLzZyY019 -_\\u00e5\\u030a\\u0161", {compare} = new Intl.Collator(locale, options);
    const word = () => Array.from({length: below(5)}, () => units[below(units.length)]).join("");
    // ICU ignores this unit, and no shortcut knows it.
    const byICU = (a, b) => compare("\\u200b" + a, "\\u200b" + b);
    for (let turn = 0; turn < 4000; turn++) {
        const start = word(), a = start + word(), b = (below(2) ? start : start.toUpperCase()) + word();
        if (compare(a, b) !== byICU(a, b)) return [a, b].join("|");
    }
}"""
FORMATTING = """(locale, options) => {
    const numbers = new Intl.NumberFormat(locale, options);
    for (let n = -0.005; Math.abs(n) < 1e22; n *= -3) {
        if (numbers.format(n) !== numbers.formatToParts(n).map((part) => part.value).join("")) return n;
    }
}"""


@pytest.mark.parametrize("locale", ["en", "sv", "da", "cs", "lt", "es-u-co-trad", "th"])
def test_collation_of_ascii(js, locale):
    for options in {}, {"sensitivity": "base"}, {"caseFirst": "upper"}, {"numeric": True}, {"ignorePunctuation": True}:
        assert js.eval(COMPARING)(locale, options) is None, options


@pytest.mark.parametrize("locale", ["en", "en-IN", "de-CH", "es", "pl", "fr", "he", "nl"])
def test_templates_of_numbers(js, locale):
    for options in [{}, {"style": "percent"}, {"style": "currency", "currency": "CHF"}, {"useGrouping": "min2"}]:
        assert js.eval(FORMATTING)(locale, options) is None, options

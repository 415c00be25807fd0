"""Random uses of Intl in 34 locales must give what they do in Node 26, which `python -m benchmarks.peers` installs.

INTL_RANDOM_SEEDS sets how many times 2,000 of them are tried.
"""

import json
import os
import re
from pathlib import Path

import pytest

import jsengine
from tests.builtins.temporal.test_against_node import needs_node, run_in_node

GENERATOR = Path(__file__).with_name("expressions.js").read_text("utf-8")
# Where Node departs from ECMA-402: the expressions, and the members of their results that may differ, or else all.
DEPARTURES = [
    # It puts a time separator before seconds that follow no clock: "341 wks:00".
    (r'DurationFormat\((?!.*"hours":"(numeric|2-digit)")(?!.*digital).*"seconds":"(numeric|2-digit)"', None),
    # It does not correct the case of a script's or region's code.
    (r'DisplayNames.*"(hans|gb)"', None),
    # It formats a range in the locale's own digits, if `latn` is asked for.
    (r'NumberFormat.*"latn".*formatRange', None),
    # It loses the priority beside this option.
    (r"stripIfInteger.*resolvedOptions", {"roundingPriority"}),
    # It reads symbols out of a pattern's quoted words, and overlooks some that stand for years and eras.
    (r"DateTimeFormat.*resolvedOptions", {"weekday", "era", "year", "day", "hour", "minute", "second", "timeZoneName"}),
]


def known_difference(expression, ours, theirs):
    for pattern, members in DEPARTURES:
        if re.search(pattern, expression) and (members is None or differing_members(ours, theirs) <= members):
            return pattern
    return None


def differing_members(ours, theirs):
    if not ours.startswith("{") or not theirs.startswith("{"):
        return {"all"}
    return {name for name, _ in json.loads(ours).items() ^ json.loads(theirs).items()}


@needs_node
@pytest.mark.parametrize("seed", range(int(os.environ.get("INTL_RANDOM_SEEDS", "2"))))
def test_random_expressions(js, seed):
    import icu4py

    if run_in_node("parseInt(process.versions.icu)") != icu4py.icu_version_info[0]:
        pytest.skip("needs a Node with the same version of ICU")
    code = f"{GENERATOR}; expressions({seed}, 2000).map((expression) => [expression, outcome(expression)])"
    pairs = zip(jsengine.to_python(js.eval(code)), run_in_node(code), strict=True)
    differences = [(expression, ours, theirs) for (expression, ours), (_, theirs) in pairs if ours != theirs]
    assert [difference for difference in differences if not known_difference(*difference)] == []

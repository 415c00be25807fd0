"""Every mode, and Node, gives what the interpreter gives on generated programs."""

import pytest

from tests.jit.programs.comparison import NODE, STYLES, Comparison, available_rivals, cases
from tests.jit.programs.reduction import reduce


@pytest.mark.parametrize("comparison", list(cases(range(14))), ids=lambda comparison: str(comparison.seed))
def test_all_agree(comparison: Comparison) -> None:
    assert comparison.run() is None


@pytest.mark.skipif(NODE not in available_rivals(), reason="node is missing")
@pytest.mark.parametrize("style", STYLES)
def test_the_interpreter_agrees_with_node_on_many_more(style: str) -> None:
    assert [each.seed for each in cases(range(150), style, [NODE]) if each.run()] == []


@pytest.mark.skipif(NODE not in available_rivals(), reason="node is missing")
def test_a_difference_is_found_and_reduced() -> None:
    # A bare context of Node's lacks this global.
    culprit = "trace[0] = typeof TextEncoder;\n"
    program = f"var trace = [];\nfor (const x of ['a']) {{\ntrace.push(x);\n}}\n{culprit}trace.push('b');\n"
    assert reduce(NODE, program) == f"var trace = [];\n{culprit}"

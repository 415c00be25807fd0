"""The bytecode and tier of live functions."""

import pytest

from jsengine import Context, inspector


def test_bytecode(js: Context) -> None:
    assert "Return" in inspector.bytecode(js.eval("(function add(a, b) { return a + b })"))


def test_without_a_jit_functions_stay_interpreted() -> None:
    add = Context(jit=False).eval("function add(a, b) { return a + b } add")
    assert inspector.tier(add) == "lazy"
    add(1, 2)
    assert inspector.optimize(add) is False
    assert inspector.tier(add) == "interpreted"


@pytest.mark.parametrize("source", ["Math.max", "({})", "1"])
def test_only_script_functions_have_a_tier(js: Context, source: str) -> None:
    with pytest.raises(TypeError):
        inspector.tier(js.eval(source))

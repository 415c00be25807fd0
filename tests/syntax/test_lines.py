"""Lines are found from marks at even distances, so terminators are tried on every side of a mark."""

import pytest

import jsengine


@pytest.mark.parametrize("terminator", ["\n", "\r\n", "\r", "\u2028"])
def test_an_error_is_located_at_any_distance(js: jsengine.Context, terminator: str) -> None:
    for padding in range(300):
        line = " " * (padding % 7) + "@" + "x" * (padding // 2)
        with pytest.raises(jsengine.JSSyntaxError) as caught:
            js.eval(terminator.join([" " * padding, "", line, "next"]))
        assert (caught.value.line, caught.value.column) == (3, padding % 7 + 1)
        assert "next" not in str(caught.value)

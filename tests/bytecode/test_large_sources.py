"""The size of a function exhausts neither its registers nor the stack."""

import pytest

import jsengine

COUNT = 70_000


def series(item: str, separator: str) -> str:
    return separator.join(item.replace("#", str(index)) for index in range(COUNT))


BODIES = {
    "elements": lambda: f"return [{series('x', ',')}].length",
    "properties": lambda: f"return Object.keys({{{series('k#: x', ',')}}}).length",
    "arguments": lambda: f"return Array.of({series('x', ',')}).length",
    "substitutions": lambda: "return ((...all) => all.length - 1)`" + series("${x}", "") + "`",
    "sum": lambda: f"return {series('x', '+')}",
    "conjunction": lambda: f"return {series('x', '&&')} && {COUNT}",
    "else-if": lambda: f"{series('if (x < -#) return 0;', 'else ')} else return {COUNT}",
    "variables": lambda: f"{series('let v# = # + x', ';')}; return v{COUNT - 1}",
}


@pytest.mark.parametrize("name", BODIES)
def test_large_function(js: jsengine.Context, name: str) -> None:
    assert js.eval(f"(function (x) {{ {BODIES[name]()} }})(1)") == COUNT


def test_positions_stay_exact_in_a_long_function(js: jsengine.Context) -> None:
    lines = [f"if (failing === {line}) owner.missing(); else owner.present();" for line in range(1, 500)]
    run = js.eval("(failing, owner = { present() {} }) => {" + "\n".join(lines) + "}", filename="long.js")
    for line in (2, 21, 22, 64, 65, 300, 499):
        with pytest.raises(jsengine.JSError, match=r"owner\.missing is not a function") as caught:
            run(line)
        assert f"long.js:{line}:" in caught.value.stack

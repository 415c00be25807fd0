"""Bytecode beside its source, and the optimizer's stages."""

import re

import pytest

import jsengine
from jsengine import inspector

SOURCE = """function total(points) {
  let sum = 0;
  for (let i = 0; i < points.length; i++)
    sum += points[i].x * points[i].x;
  return sum;
}
total([{ x: 0.5, 'a"\\\\b\\n': 1 }]); total"""


def test_bytecode_follows_each_line(js: jsengine.Context) -> None:
    listing = inspector.bytecode(js.eval(SOURCE))
    assert re.findall(r"// (\d): ", listing) == ["2", "3", "4", "3", "5"]
    assert re.search(r"// 5: return sum;\n +\d+  LoadRegister", listing)


def test_bytecode_shows_only_pieces_of_a_minified_line(js: jsengine.Context) -> None:
    listing = inspector.bytecode(js.eval("(function (a) {" + "a.first();" * 100 + "})"))
    assert 10 < listing.count("// 1: ") < 30
    assert max(map(len, listing.splitlines())) < 100


def test_graph_before_and_after_the_passes(js: jsengine.Context) -> None:
    total = js.eval(SOURCE)
    before, after = inspector.graph(total, passes=False), inspector.graph(total)
    assert before.count("[Object.shape]") > after.count("[Object.shape]") > 0
    assert ":float = phi" in after and ":float = phi" not in before
    assert "<shape {x, a" in after


def test_graph_for_graphviz(js: jsengine.Context) -> None:
    total = js.eval(SOURCE)
    first, _, *statements, last = inspector.graph(total, format="dot").splitlines()
    assert (first, last) == ("digraph {", "}")
    block, edge = r'  b\d+ \[label="(\\.|[^"\\])*"(, style=bold)?\];', r"  b\d+ -> b\d+( \[style=dashed\])?;"
    assert all(re.fullmatch(f"{block}|{edge}", statement) for statement in statements)
    assert sum("label=" in each for each in statements) == len(re.findall(r"(?m)^b\d+", inspector.graph(total)))
    assert sum("dashed" in each for each in statements) == 1
    with pytest.raises(ValueError, match="svg"):
        inspector.graph(total, format="svg")  # type: ignore[arg-type]


def test_ir_and_assembly_name_their_addresses_and_install_nothing(optimizing: jsengine.Context) -> None:
    total = optimizing.eval(SOURCE)
    ir, assembly = inspector.llvm_ir(total), inspector.assembly(total)
    assert "fmul double" in ir and "; <shape {x, a" in ir and "; deoptimize" in ir
    assert re.search("mulsd|fmul", assembly)
    assert inspector.tier(total) == "interpreted"
    assert inspector.optimize(total)
    assert inspector.tier(total) == "optimized"


def test_a_function_that_the_optimizer_refuses(js: jsengine.Context) -> None:
    with pytest.raises(jsengine.Error, match="too long"):
        inspector.graph(js.eval("(a) => {" + "a.x = a.y + 1;" * 10000 + "}"))

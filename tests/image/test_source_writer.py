"""The records of the parser and the compiler have no layout table, so this keeps the writer in step with them."""

import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "jsengine"
INTERFACES = "syntax/source syntax/summary bytecode/format bytecode/unit bytecode/compile bytecode/positions".split()
# These last only as long as a compilation.
TRANSIENT = {"Compiled", "PositionWriter"}
# These say where a source's memory is, which an image changes.
ALLOCATION = {"home", "chunk", "previous", "top", "end"}


@pytest.mark.parametrize("interface", INTERFACES)
def test_every_pointer_is_written(interface: str) -> None:
    writer = (PACKAGE / "image" / "source_writer.pyx").read_text(encoding="utf-8")
    text = (PACKAGE / f"{interface}.pxd").read_text(encoding="utf-8")
    fields = [
        (record, field)
        for record, body in re.findall(r"^cdef (?:struct|union) (\w+):\n((?: .*\n)+)", text, re.M)
        if record not in TRANSIENT
        for field in re.findall(r"^ +(?:const )?(?:\w+\*+|Text) (\w+)", body, re.M)
        if field not in ALLOCATION
    ]
    assert fields
    assert [(record, field) for record, field in fields if not re.search(rf"&[\w.\[\]]+\.{field}\b", writer)] == []

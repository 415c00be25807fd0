"""Listings of what the optimizer would make of a function, given its feedback so far.

Each is made afresh, on the calling thread, and nothing is installed. So compiling keeps no listings.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from jsengine.api.errors import Error
from jsengine.inspector.functions import optimizer_request

if TYPE_CHECKING:
    from jsengine.api.values.handles import JSFunction
    from jsengine.jit.graph import Graph
    from jsengine.jit.lowering import Lowered

ADDRESS = re.compile(r"\b\d{9,}\b")
# Labels, and the data that code refers to, are kept.
ASSEMBLER_NOTE = re.compile(r"\s+\.(text|file|globl|p2align|type|size|section|cfi_\w+|att_syntax)\b|\.Lfunc_end")


def _build(function: JSFunction, passes: bool = True) -> tuple[Graph, dict[int, str]]:
    from jsengine.jit.building.entry import build_graph
    from jsengine.jit.compiler import optimized_graph
    from jsengine.jit.graph import Unsupported
    from jsengine.jit.heap_image import HeapImage
    from jsengine.jit.native import FUNCTIONS

    request, names = optimizer_request(function)
    names |= {address: name for name, address in FUNCTIONS.items()}
    try:
        return (optimized_graph if passes else build_graph)(HeapImage(request)), names
    except Unsupported as reason:
        raise Error(f"The optimizer leaves this function to the interpreter: {reason}") from None


def _lower(function: JSFunction) -> tuple[Lowered, dict[int, str]]:
    from jsengine.jit.graph import Unsupported
    from jsengine.jit.lowering import lower

    built, names = _build(function)
    try:
        return lower(built), names
    except Unsupported as reason:
        raise Error(f"The optimizer leaves this function to the interpreter: {reason}") from None


def _name_addresses(line: str, names: Mapping[int, str], comment: str) -> str:
    found = [names[int(digits)] for digits in ADDRESS.findall(line) if int(digits) in names]
    return f"{line}  {comment} {', '.join(found)}" if found else line


def _dot(built: Graph, names: Mapping[int, str]) -> str:
    from jsengine.jit.graph import format_blocks

    statements = ['node [shape=box, fontname="monospace", fontsize=10]']
    for block, lines in zip(built.blocks, format_blocks(built, names), strict=True):
        label = "".join(re.sub(r'["\\]', r"\\\g<0>", line).replace("&", "&amp;") + "\\l" for line in lines)
        statements.append(f'b{block.index} [label="{label}"{", style=bold" if block.loop else ""}]')
        statements += [
            f"b{block.index} -> b{other.index}{' [style=dashed]' if other.index <= block.index else ''}"
            for other in block.successors
        ]
    return "digraph {\n" + "".join(f"  {statement};\n" for statement in statements) + "}"


def graph(function: JSFunction, format: Literal["text", "dot"] = "text", *, passes: bool = True) -> str:
    """Its graph, as text or for Graphviz. With `passes=False`, as it was built, before any of the passes."""
    from jsengine.jit.graph import format_graph

    if format not in ("text", "dot"):
        raise ValueError(f'format must be "text" or "dot", not {format!r}')
    return (format_graph if format == "text" else _dot)(*_build(function, passes))


def llvm_ir(function: JSFunction) -> str:
    """Its LLVM IR."""
    lowered, names = _lower(function)
    text = lowered.text + lowered.bulk_text
    declared = ((line, re.match(r"declare .*?(@\S+\()", line)) for line in text.splitlines())
    used = (line for line, callee in declared if not callee or text.count(callee[1]) > 1)
    indented = (line if re.match(r"\S+:$|define|declare|[}!]|$", line) else f"  {line}" for line in used)
    return "\n".join(_name_addresses(line, names, ";") for line in indented)


def assembly(function: JSFunction) -> str:
    """Its machine code, as assembly."""
    from jsengine.backend.llvm import assembly_listing

    lowered, names = _lower(function)
    listing = assembly_listing(lowered.text, lowered.bulk_text)
    lines = (line.expandtabs() for line in listing.splitlines() if not ASSEMBLER_NOTE.match(line))
    return "\n".join(_name_addresses(line, names, "#") for line in lines).strip()

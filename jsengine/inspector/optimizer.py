"""Listings of what the optimizer would make of a function, given its feedback so far.

Each is made afresh, on the calling thread, and nothing is installed. So compiling keeps no listings.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from jsengine.inspector.functions import optimizer_listing

if TYPE_CHECKING:
    from jsengine.api.values.handles import JSFunction

ADDRESS = re.compile(r"\b\d{9,}\b")
HEXADECIMAL = re.compile(r"0x[0-9a-f]+")
# Labels, and the data that code refers to, are kept.
ASSEMBLER_NOTE = re.compile(r"\s+\.(text|file|globl|p2align|type|size|section|cfi_\w+|att_syntax)\b|\.Lfunc_end")


def _name_addresses(line: str, names: Mapping[int, str], comment: str) -> str:
    found = [names[int(digits)] for digits in ADDRESS.findall(line) if int(digits) in names]
    return f"{line}  {comment} {', '.join(found)}" if found else line


def _dot(listing: str) -> str:
    statements = ['node [shape=box, fontname="monospace", fontsize=10]']
    for number, block in enumerate(re.split(r"\n(?=b\d)", listing)):
        lines = block.splitlines()
        label = "".join(re.sub(r'["\\]', r"\\\g<0>", line).replace("&", "&amp;") + "\\l" for line in lines)
        statements.append(f'b{number} [label="{label}"{", style=bold" if " loop:" in lines[0] else ""}]')
        successors = re.search(r"( -> b\d+)*$", lines[-1])
        statements += [
            f"b{number} -> b{other}{' [style=dashed]' if int(other) <= number else ''}"
            for other in re.findall(r"\d+", successors[0] if successors else "")
        ]
    return "digraph {\n" + "".join(f"  {statement};\n" for statement in statements) + "}"


def graph(function: JSFunction, format: Literal["text", "dot"] = "text", *, passes: bool = True) -> str:
    """Its graph, as text or for Graphviz. With `passes=False`, as it was built, before any of the passes."""
    if format not in ("text", "dot"):
        raise ValueError(f'format must be "text" or "dot", not {format!r}')
    text, _, names = optimizer_listing(function, "optimized" if passes else "built")
    listing = HEXADECIMAL.sub(lambda address: names.get(int(address[0], 16), address[0]), text.rstrip())
    return listing if format == "text" else _dot(listing)


def llvm_ir(function: JSFunction) -> str:
    """Its LLVM IR."""
    text, loops, names = optimizer_listing(function, "llvm")
    lines = (text + loops).splitlines()
    indented = (line if re.match(r"\S+:$|define|declare|[}!]|$", line) else f"  {line}" for line in lines)
    return "\n".join(_name_addresses(line, names, ";") for line in indented)


def assembly(function: JSFunction) -> str:
    """The machine code that LLVM makes of it, as assembly."""
    from jsengine.backend.llvm import assembly_listing

    text, loops, names = optimizer_listing(function, "llvm")
    lines = (line.expandtabs() for line in assembly_listing(text, loops).splitlines() if not ASSEMBLER_NOTE.match(line))
    return "\n".join(_name_addresses(line, names, "#") for line in lines).strip()

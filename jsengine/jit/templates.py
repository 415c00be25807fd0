"""A shorthand for LLVM text, which becomes a format string.

    a; b             two instructions
    %r  %.x  .x:     the result, a temporary or label of this node, and the label's definition
    #NAME  &NAME     one of the engine's constants, as a number and as a pointer
    @name            a native function; LLVM's own keep their names
    check c          leave for the interpreter unless c; what follows is labelled .checked1, .checked2, ...
    reject c         likewise, if c
    , likely         the first way of a branch is the usual one; or `unlikely`

What is left to fill in is the operands {0}, {1}, ..., the node's {data} and name {n}, and the labels {here} and {exit}.
"""

import itertools
import re
from typing import NamedTuple

from jsengine.backend.ir_text import LIKELY, UNLIKELY, pointer
from jsengine.jit.native import FUNCTIONS, K


class Template(NamedTuple):
    hot: str
    # The blocks that only unlikely branches lead to. Quick code is laid out in the order that it is written.
    cold: str
    last_label: str


def _split(text: str) -> tuple[str, str]:
    """The first block and the last are always hot."""
    first, *blocks = re.split(r"\n(?=\.\w+:)", text)
    hot, cold = [first], list[str]()
    for block in blocks:
        usual = "\n".join(hot)
        usual = re.sub(r"label \S+(, label \S+, unlikely)", r"\1", re.sub(r"label \S+, likely", "", usual))
        is_hot = block is blocks[-1] or re.search(rf"label %{re.escape(block.split(':')[0])}\b", usual)
        (hot if is_hot else cold).append(block)
    return "\n".join(hot), "\n".join(cold)


def _fill_in(text: str) -> str:
    text = text.replace(", likely", f", {LIKELY}").replace(", unlikely", f", {UNLIKELY}")
    text = re.sub(r"%r\b", "%{n}", re.sub(r"(^|%)\.", r"\1{n}.", text, flags=re.M))
    text = re.sub(r"#(\w+)", lambda match: str(getattr(K, match[1])), text)
    text = re.sub(r"&(\w+)", lambda match: pointer(getattr(K, match[1])), text)
    return re.sub(r"@(?!llvm)(\w+)", lambda match: pointer(FUNCTIONS[match[1]]), text)


def expand(text: str, straight: bool = False) -> Template:
    """In `straight` text, a check that fails sets the flag at `%failed`, and goes on."""
    numbers = itertools.count(1)

    def check(match: re.Match[str]) -> str:
        label = f".checked{next(numbers)}"
        if straight:
            failure = f"xor i1 {match[2]}, {int(match[1] == 'check')}"
            return (
                f"%{label}.now = {failure}\n%{label}.before = load i1, ptr %failed\n"
                f"%{label} = or i1 %{label}.before, %{label}.now\nstore i1 %{label}, ptr %failed"
            )
        if match[1] == "check":
            return f"br i1 {match[2]}, label %{label}, label {{exit}}, likely\n{label}:"
        return f"br i1 {match[2]}, label {{exit}}, label %{label}, unlikely\n{label}:"

    text = re.sub(r"; |\n +", "\n", text)
    text = re.sub(r"^(check|reject) (.*)", check, text, flags=re.M)
    labels = re.findall(r"^(\.\w+):", text, re.M)
    hot, cold = map(_fill_in, _split(text))
    return Template(hot, cold, labels[-1] if labels else "")

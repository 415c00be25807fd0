"""Reads a .wast script into nested lists. wasmtime assembles its modules."""

import re
from collections.abc import Iterator
from pathlib import Path

from tests.wasm.suite import assemble

TOKEN = re.compile(r'\s+|;;[^\n\r]*|\(;|\(|\)|(?:[^\s()";]|"(?:[^"\\]|\\.)*"|;(?!;))+', re.S)
COMMENT_MARK = re.compile(r"\(;|;\)")
ESCAPE = re.compile(rb"\\(?:u\{([0-9a-fA-F_]+)\}|([0-9a-fA-F]{2})|(.))", re.S)
ESCAPED = {b"t": b"\t", b"n": b"\n", b"r": b"\r"}
LEGACY_CLAUSES = ("catch", "catch_all", "delegate")


class Form(list["str | Form"]):
    """What stands in a pair of parentheses."""

    start = end = 0


def forms(text: str) -> Form:
    stack, position = [Form()], 0
    while position < len(text):
        token = TOKEN.match(text, position)[0]
        position += len(token)
        if token == "(;":
            depth = 1
            while depth:
                mark = COMMENT_MARK.search(text, position)
                depth, position = depth + (1 if mark[0] == "(;" else -1), mark.end()
        elif token == "(":
            stack.append(Form())
            stack[-1].start = position - 1
        elif token == ")":
            form = stack.pop()
            form.end = position
            if text[form.start + 1] != "@":
                stack[-1].append(form)
        elif not token.isspace() and not token.startswith(";;"):
            stack[-1].append(token)
    return stack[0]


def unquote(token: str) -> bytes:
    def meaning(match: re.Match[bytes]) -> bytes:
        if match[1]:
            return chr(int(match[1], 16)).encode()
        return bytes.fromhex(match[2].decode()) if match[2] else ESCAPED.get(match[3], match[3])

    return ESCAPE.sub(meaning, token[1:-1].encode())


def unfolded(form: "str | Form") -> Iterator[str]:
    """wasmtime reads the legacy `try` only in its flat form."""
    if isinstance(form, str):
        yield form
    elif form[:1] != ["try"]:
        yield from ("(", *(token for part in form for token in unfolded(part)), ")")
    else:
        for part in form:
            is_arm = isinstance(part, Form) and part[0] in ("do", *LEGACY_CLAUSES)
            for each in part[part[0] == "do" :] if is_arm else [part]:
                yield from unfolded(each)
        if form[-1][0] != "delegate":
            yield "end"


class Source:
    def __init__(self, path: Path) -> None:
        self.text = path.read_bytes().decode()
        self.commands = forms(self.text)
        if self.commands[0][0] in ("func", "memory", "type"):
            self.text = f"(module {self.text}\n)"
            self.commands = forms(self.text)

    def line(self, form: Form) -> int:
        return self.text.count("\n", 0, form.start) + 1

    def binary(self, module: Form) -> bytes:
        strings = [part for part in module if isinstance(part, str) and part.startswith('"')]
        if "binary" in module:
            return b"".join(map(unquote, strings))
        if "quote" in module:
            return assemble(b" ".join(map(unquote, strings)).decode())
        text = self.text[module.start : module.end]
        if re.search(r"\(try\s", text):
            text = " ".join(unfolded(module))
        # wasmtime refuses characters that could mislead a reader, unless they are escaped.
        text = re.sub("[\u200e-\u206f]", lambda match: f"\\u{{{ord(match[0]):x}}}", text)
        return assemble(re.sub(r"^\(module\s+definition", "(module", text))

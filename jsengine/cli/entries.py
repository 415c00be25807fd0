"""What the REPL makes of an entry: whether it is finished, how to await at its top level, and its completions."""

import re
from collections.abc import Iterator
from typing import Any

from jsengine import Context, Error, JSObject, JSSyntaxError, inspector

# Lists the names after a dotted path of plain properties, without running getters on the way.
LIST_NAMES = """(value, path) => {
  for (const name of path) {
    let holder = Object(value);
    while (holder && !Object.hasOwn(holder, name)) holder = Object.getPrototypeOf(holder);
    value = holder && Object.getOwnPropertyDescriptor(holder, name).value;
  }
  const names = [];
  for (let holder = value == null ? null : Object(value); holder; holder = Object.getPrototypeOf(holder)) {
    if (!(holder.length > 1000)) names.push(...Object.getOwnPropertyNames(holder));
  }
  return names;
}"""
DOTTED_PATH = re.compile(r"(?:[\w$]+\.)*[\w$]*$")

Node = dict[str, Any]


def syntax_error(source: str, module: bool = False) -> JSSyntaxError | None:
    try:
        inspector.parse(source, module)
    except JSSyntaxError as error:
        return error
    return None


def is_unfinished(source: str) -> bool:
    """Whether more lines could mend it."""
    errors = [syntax_error(source), syntax_error(source, module=True)]
    if not all(errors):
        return False
    # Where the error moves as text is added, it is only the end that was wrong.
    for module, error in enumerate(errors):
        assert error is not None
        for closer in ("\n\n", "\n*/", "\n`"):
            later = syntax_error(source + closer, bool(module))
            if later is None or later.line > max(error.line, source.count("\n") + 1):
                return True
    return False


def bound_names(pattern: Node | None) -> Iterator[str]:
    if pattern is None:
        return
    if pattern["type"] == "Identifier":
        yield pattern["name"]
    for key in ("left", "argument", "value"):
        yield from bound_names(pattern.get(key))
    for item in (*pattern.get("elements", ()), *pattern.get("properties", ())):
        yield from bound_names(item)


class AsyncEntry:
    """An entry with `await` or `import`, as a script of declarations and an async function that assigns to them."""

    def __init__(self, source: str) -> None:
        self.units = source.encode("utf-16-le", "surrogatepass")
        self.declarations: list[str] = []
        statements = inspector.parse(source, True)["body"]
        body = [self.statement(node) for node in statements]
        if statements and statements[-1]["type"] == "ExpressionStatement":
            # In a list, so that a promise is shown and not awaited.
            body[-1] = f"return [({self.text(statements[-1]['expression'])})];"
        function = "\n".join(body)
        self.script = f"{' '.join(self.declarations)} (async () => {{ {function}\n; return [void 0] }})()"

    def text(self, node: Node) -> str:
        return self.units[2 * node["start"] : 2 * node["end"]].decode("utf-16-le", "surrogatepass")

    def declare(self, keyword: str, names: list[str]) -> None:
        if names:
            self.declarations.append(f"{keyword} {', '.join(names)};")

    def statement(self, node: Node) -> str:
        if node["type"] == "VariableDeclaration" and "using" not in node["kind"]:
            names = [name for each in node["declarations"] for name in bound_names(each["id"])]
            self.declare("var" if node["kind"] == "var" else "let", names)
            return " ".join(f"void ({self.text(each)});" for each in node["declarations"])
        if node["type"] == "FunctionDeclaration":
            self.declarations.append(self.text(node))
            return ""
        if node["type"] == "ClassDeclaration":
            self.declare("let", [node["id"]["name"]])
            return f"{node['id']['name']} = {self.text(node)};"
        if node["type"] == "ImportDeclaration":
            return self.import_statement(node)
        return self.text(node) + ";"

    def import_statement(self, node: Node) -> str:
        load = f"await import({self.text(node['source'])})"
        self.declare("var", [each["local"]["name"] for each in node["specifiers"]])
        assignments = []
        for each in node["specifiers"]:
            target = each["local"]["name"]
            if each["type"] != "ImportNamespaceSpecifier":
                target = f"{{ {self.text(each['imported']) if 'imported' in each else 'default'}: {target} }}"
            assignments.append(f"({target} = {load});")
        return " ".join(assignments) or f"{load};"


def as_expression(source: str) -> str:
    """Reads `{a: 1}` as an object and not as a block."""
    wrapped = f"({source}\n)"
    return wrapped if source.lstrip().startswith("{") and not syntax_error(wrapped, module=True) else source


def declared_names(source: str) -> Iterator[str]:
    """The top-level names, some of which are no properties of the global object."""
    for node in inspector.parse(source, bool(syntax_error(source)))["body"]:
        for declarator in node.get("declarations", [node]):
            yield from bound_names(declarator.get("id"))


def complete(context: Context, text: str, known_names: set[str]) -> tuple[str, list[str]]:
    """The word before the cursor, and the names that begin with it."""
    match = DOTTED_PATH.search(text)
    *path, word = match[0].split(".") if match else [""]
    try:
        root = context[path[0]] if path else context.globals
        names: JSObject = context.eval(LIST_NAMES)(root, path[1:])
        candidates = {*names, *(() if path else known_names)}
    except (Error, KeyError, TypeError):
        return word, []
    return word, sorted(name for name in candidates if name.startswith(word) and re.fullmatch(r"(?!\d)[\w$]+", name))

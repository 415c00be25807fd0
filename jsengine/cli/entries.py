"""What the REPL makes of an entry: whether it is finished, and its completions."""

import re

from jsengine import Context, Error, JSObject, JSSyntaxError, inspector
from jsengine.api.cell_code import lexical_names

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


def complete(context: Context, text: str) -> tuple[str, list[str]]:
    """The word before the cursor, and the names that begin with it."""
    match = DOTTED_PATH.search(text)
    *path, word = match[0].split(".") if match else [""]
    try:
        root = context[path[0]] if path else context.globals
        names: JSObject = context.eval(LIST_NAMES)(root, path[1:])
        candidates = {*names, *(() if path else lexical_names(context))}
    except (Error, KeyError, TypeError):
        return word, []
    return word, sorted(name for name in candidates if name.startswith(word) and re.fullmatch(r"(?!\d)[\w$]+", name))

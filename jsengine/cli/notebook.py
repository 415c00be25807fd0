"""The `%%js` and `%%ts` cells of IPython and Jupyter."""

import os
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, magics_class
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring

from jsengine import Context, Error, JSObject, to_python
from jsengine.host.cells import describe_error
from jsengine.host.services import services_of


@magics_class
class ScriptMagics(Magics):
    """Cells share one context, which has Node's modules and the packages of the working folder."""

    context: Context | None = None

    def variable(self, name: str) -> object:
        assert self.shell is not None
        if name not in self.shell.user_ns:
            raise UsageError(f"Python has no variable {name!r}")
        return self.shell.user_ns[name]

    def choose_context(self, name: str | None) -> Context:
        if name is not None:
            chosen = self.variable(name)
            if not isinstance(chosen, Context):
                raise UsageError(f"{name} is a {type(chosen).__name__}, not a jsengine.Context")
            self.context = chosen
        if self.context is None or (name is None and self.context._closed):
            self.context = Context(module_paths=[os.getcwd()])
        return self.context

    def run(self, line: str, source: str, typescript: bool) -> object:
        assert self.shell is not None
        options = parse_argstring(self.js, line)
        context = self.choose_context(options.context)
        for name in options.input:
            context[name] = self.variable(name)
        try:
            # What it writes is shown as it comes.
            value = services_of(context).cells.evaluate(context, source, typescript, ..., copies=True, waits=True)
        except Error as error:
            text = describe_error(context, error)
            # IPython shows this in place of a traceback through the engine's Python.
            vars(error)["_render_traceback_"] = text.splitlines
            raise
        for name in options.output:
            if name not in context:
                raise UsageError(f"The cell left no variable {name!r}")
            item = context[name]
            self.shell.user_ns[name] = to_python(item) if isinstance(item, JSObject) else item
        return value

    @magic_arguments()
    @argument("-i", "--input", action="append", default=[], metavar="NAME", help="a Python variable to bind first")
    @argument("-o", "--output", action="append", default=[], metavar="NAME", help="a variable to copy to Python after")
    @argument("-c", "--context", metavar="NAME", help="a Python variable with the Context for this and later cells")
    @cell_magic
    def js(self, line: str, cell: str) -> object:
        """Runs JavaScript as `Context.run_cell` does, and gives its value."""
        return self.run(line, cell, False)

    @cell_magic
    def ts(self, line: str, cell: str) -> object:
        """Like `%%js`, with the same options and variables, for TypeScript."""
        return self.run(line, cell, True)


def register_magics(shell: Any) -> None:
    shell.register_magics(ScriptMagics)

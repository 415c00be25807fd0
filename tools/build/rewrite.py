"""Edits the C that Cython generates, so that the engine runs without the GIL and links as one program.

1. An error leaves a `nogil` function without taking the GIL: the thrown value waits in the isolate, so Python's
   exception state and traceback have no part in it. That holds for `finally` too.
2. Calls into native modules become direct calls, where Cython would import function pointers at start-up.
3. A native module keeps only its C code; its top-level statements run when the library loads.
4. Where a function of api/ or a later folder holds the GIL and a call into the engine fails, the isolate's pending
   exception is raised in Python. Such functions stay out of tracebacks.

The patterns fit one minor version of Cython, which pyproject.toml pins, and probing.py fails the build if one stops
matching. Whatever they miss in a native module names Python's API and is reported, as Python.h is not included there.
"""

import re

from tools.build.sources import Module, c_prefix, interface_text


class RewriteError(Exception):
    """The module does something that native code must not."""


ENSURE = r" *__pyx_gilstate_save = __Pyx_PyGILState_Ensure\(\);\n"
RELEASE = r" *__Pyx_PyGILState_Release\(__pyx_gilstate_save\);\n"
ERROR_EXIT = re.compile(rf"{ENSURE} *__Pyx_AddTraceback\(.*\n((?: *__pyx_r = .*\n)?){RELEASE}")
FINALLY_STATE = re.compile(rf"{ENSURE} *__Pyx_PyThreadState_assign\n(?:.*\n)*?{RELEASE}")
PYTHON_BOOKKEEPING = re.compile(
    r"^ *(?:__Pyx_RefNanny.*|__Pyx_PyThreadState_declare|PyGILState_STATE __pyx_gilstate_save;"
    r"|(?:int|const char \*) ?__pyx_(?:c?lineno|filename) = .*|__pyx_lineno = .*|__pyx_mstatetype .*)\n",
    re.M,
)
IMPORTED_FUNCTION = re.compile(r"^static (.*?)\(\*(__pyx_f_\w+)\)(\(.*)$", re.M)
IMPORTED_VARIABLE = re.compile(r"^static (.*?)\*__pyx_vp_(\w+)(.*) = 0;\n#define .*$", re.M)
FUNCTION_BODY = re.compile(r"^static [^\n;]*\{\n(?:.*\n)*?\}\n", re.M)
ENGINE_FAILURE = re.compile(r"(__pyx_f_8jsengine_.*\)) (__PYX_ERR\(.*\))$", re.M)
TRACEBACK_ENTRY = re.compile(r'^ *__Pyx_AddTraceback\("jsengine\.api\..*\n', re.M)
POINTER_IMPORTS = re.compile(
    r'^  \{\n    __pyx_t_\d+ = PyImport_ImportModule\("(jsengine[\w.]*)"\).*\n(?:.*\n)*?  \}\n', re.M
)
RETURNS_WITH_THE_GIL = re.compile(r"__Pyx_RefNannyFinishContext\(\);")
CATCHES = re.compile(r"__Pyx_GetException\(&")
JUMP_ON_ERROR = re.compile(r"__PYX_ERR\(\d+, \d+, (\w+)\)")
OBJECT_TEMPORARY = re.compile(r"PyObject \*(__pyx_t_\d+ = NULL;)")
EMBEDDING_FOLDERS = ("api", "host", "inspector", "cli")
HIDDEN = 'extern __attribute__((visibility("hidden")))'


def section(code: str, name: str) -> str:
    return between(code, f"/* #### Code section: {name} ### */", "/* #### Code section:")


def between(code: str, opening: str, closing: str) -> str:
    _, opened, rest = code.partition(opening)
    inside, closed, _ = rest.partition(closing)
    if not opened or not closed:
        raise RewriteError(f"Cython wrote nothing between {opening!r} and {closing!r}")
    return inside


def remove_gil_from_errors(code: str) -> str:
    return FINALLY_STATE.sub("", ERROR_EXIT.sub(r"\1", code))


def raise_engine_failures(code: str) -> str:
    def function(match: re.Match[str]) -> str:
        if not RETURNS_WITH_THE_GIL.search(match[0]) and ERROR_EXIT.search(match[0]):
            return match[0]
        return ENGINE_FAILURE.sub(r"\1 { if (!PyErr_Occurred()) js_raise_pending(); \2 }", match[0])

    return '#include "embedding.h"\n' + FUNCTION_BODY.sub(function, code)


def drop_traceback_entries(code: str) -> str:
    """An `except` clause may then find no traceback, where Cython counts on one."""

    def function(match: re.Match[str]) -> str:
        if not CATCHES.search(match[0]):
            return match[0]
        return match[0].replace("__Pyx_DECREF(__pyx_", "__Pyx_XDECREF(__pyx_")

    return FUNCTION_BODY.sub(function, TRACEBACK_ENTRY.sub("", code))


def link_directly(code: str, python_prefixes: tuple[str, ...]) -> str:
    """Declares what comes from native modules `extern`."""

    def function(match: re.Match[str]) -> str:
        if match[2].removeprefix("__pyx_f_").startswith(python_prefixes):
            return match[0]
        return f"{HIDDEN} {match[1]}{match[2]}{match[3]}"

    def variable(match: re.Match[str]) -> str:
        if match[2].startswith(python_prefixes):
            return match[0]
        return f"{HIDDEN} {match[1]}__pyx_v_{match[2]}{match[3]};"

    return IMPORTED_VARIABLE.sub(variable, IMPORTED_FUNCTION.sub(function, code))


def drop_native_imports(code: str, python_prefixes: tuple[str, ...]) -> str:
    """Removes the start-up code that would import pointers from native modules."""

    def keep_python(match: re.Match[str]) -> str:
        return match[0] if c_prefix(match[1]) in python_prefixes else ""

    return POINTER_IMPORTS.sub(keep_python, code)


def export(code: str, module: Module) -> str:
    """Makes visible to the linker what the module's interface declares."""
    interface = interface_text(module.path.with_suffix(".pxd"))
    declared = set(re.findall(r"^cdef (?!inline)[^\n(:]*?(\w+)(?:\(|$)", interface, re.M))
    # A brace in a character literal makes Cython indent every later definition.
    definition = re.compile(rf"^ *static ((?!CYTHON_INLINE)[^\n(]*?__pyx_[fv]_{module.c_prefix}(\w+)\b)", re.M)
    return definition.sub(lambda match: match[1] if match[2] in declared else match[0], code)


def top_level_statements(code: str) -> str:
    statements = between(code, "/*--- Execution code ---*/", "/*--- Wrapped vars code ---*/")
    statements = re.split(r"\n.*__Pyx_PyDict_NewPresized", statements)[0]
    if not statements.strip():
        return ""
    variables = between(code, "__pyx_mstatetype *__pyx_mstate = NULL;\n", "  int __pyx_lineno")
    return f"__attribute__((constructor)) static void initialize(void) {{\n{variables}{statements}}}\n"


def extract_native(code: str, module: Module) -> str:
    declarations = section(code, "module_declarations")
    code = "".join(
        [
            '#include "native.h"\n',
            between(code, "/* Early includes */", "#ifdef _OPENMP"),
            section(code, "numeric_typedefs"),
            section(code, "type_declarations"),
            declarations[declarations.index("/* Module declarations from") :],
            *(section(code, name) for name in ("string_decls", "late_includes", "module_code")),
            top_level_statements(code),
        ]
    )
    if unraisable := re.findall(r'__Pyx_WriteUnraisable\("([\w.]+)"', code):
        raise RewriteError(
            f"{', '.join(unraisable)}: a noexcept function calls something that can fail (the abs() of an integer "
            "counts). Declare it `except`, or catch with try/finally and a return in the finally."
        )
    code = JUMP_ON_ERROR.sub(r"goto \1;", code)
    code = OBJECT_TEMPORARY.sub(r"void *\1", PYTHON_BOOKKEEPING.sub("", code))
    if python := re.search(r"^.*\b(?:__Pyx_\w+|Py[A-Z]\w+)\(.*$", code, re.M):
        raise RewriteError(f"native code needs Python here (`except?`, `except *` and `**` do):\n{python[0]}")
    return export(code, module)


def rewrite(code: str, module: Module, python_prefixes: tuple[str, ...]) -> str:
    if not module.native and module.layer in EMBEDDING_FOLDERS:
        code = drop_traceback_entries(remove_gil_from_errors(raise_engine_failures(code)))
    code = link_directly(remove_gil_from_errors(code), python_prefixes)
    return extract_native(code, module) if module.native else drop_native_imports(code, python_prefixes)

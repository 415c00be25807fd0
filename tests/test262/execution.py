"""Runs one test, as test262's INTERPRETING.md describes."""

from contextlib import ExitStack
from functools import cache

import jsengine
from jsengine.api.testing.conformance import install_hooks
from tests.test262.agents import Agents
from tests.test262.suite import ROOT, Case, read_source


@cache
def harness_source(name: str) -> str:
    return read_source(ROOT / "harness" / name)


def evaluate(js: jsengine.Context, case: Case, prologue: str) -> None:
    if "module" in case.flags:
        js.import_module(f"./{case.path.name}")
    else:
        js.eval(prologue + case.source, filename=str(case.path))
    if "async" in case.flags:
        js.run_until_idle()


def judge_error(case: Case, error: jsengine.JSError) -> str | None:
    # Instances of Test262Error have no `name`.
    name = error.value.constructor.name if isinstance(error.value, jsengine.JSObject) else None
    while_parsing = isinstance(error, jsengine.JSSyntaxError)
    if case.error_name is None or case.error_name not in (name, error.name):
        return f"{name or error.name}: {error.message}"
    if case.error_phase == "parse" and not while_parsing:
        return f"{case.error_name} was thrown, but not while parsing"
    return None


def run_once(case: Case, prologue: str, jit: bool, time_limit: float) -> str | None:
    printed: list[str] = []
    with ExitStack() as stack:
        js = stack.enter_context(
            jsengine.Context(
                jit=jit, time_limit=time_limit, module_paths=[case.path.parent], console=lambda level, text: None
            )
        )
        install_hooks(js, can_block="CanBlockIsFalse" not in case.flags)
        js["print"] = lambda text: printed.append(text)
        if "$262.agent" in case.source or "atomicsHelper.js" in case.includes:
            stack.callback(Agents(js, jit, time_limit).stop)
        try:
            for name in case.harness:
                js.eval(harness_source(name), filename=name)
            evaluate(js, case, prologue)
        except jsengine.JSError as error:
            return judge_error(case, error)
    if case.error_name is not None:
        return f"expected {case.error_name} ({case.error_phase})"
    if "async" in case.flags and printed != ["Test262:AsyncTestComplete"]:
        return " ".join(map(str, printed)) or "$DONE was never called"
    return None


def run_case(case: Case, jit: bool, time_limit: float) -> str | None:
    """Returns why the test failed, or None if it passed."""
    if "IsHTMLDDA" in case.features:
        # Some of these would pass, and mean nothing, because a missing hook reads as undefined.
        return "there is no $262.IsHTMLDDA"
    for prologue in case.prologues:
        try:
            failure = run_once(case, prologue, jit, time_limit)
        except Exception as error:
            failure = f"{type(error).__name__} in Python: {error}"
        if failure is not None:
            return f"(strict) {failure}" if prologue else failure
    return None

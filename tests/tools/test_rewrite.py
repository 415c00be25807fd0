"""The edits to Cython's output, on what the installed Cython makes of the probes."""

import re
from dataclasses import replace

import pytest

pytest.importorskip("Cython")

from tools.build import rewrite
from tools.build.library import run_cython
from tools.build.probing import EMBEDDING, NATIVE, require_patterns_to_match
from tools.build.rewrite import RewriteError
from tools.build.sources import read

PATTERNS = [name for name, value in vars(rewrite).items() if isinstance(value, re.Pattern)]


def edited(probe):
    return rewrite.rewrite(read(run_cython(probe)), probe, ())


def function(code, name):
    return next(body for body in rewrite.FUNCTION_BODY.findall(code) if f"{name}(" in body.partition("\n")[0])


def test_native_module_is_plain_c():
    code = edited(NATIVE)
    assert not re.search(r"\bPy[A-Z_]\w*\(|Python\.h", code)
    assert re.search(r"^extern .*charge_memory\(", code, re.M)
    assert re.search(r"^extern .*ROOT_COUNT;", code, re.M)
    assert re.search(r"constructor.*\n(.*\n)*.*probe_size = 8;", code)


def test_only_the_interface_is_exported():
    code = edited(NATIVE)
    assert re.search(r"^int \w+charge_briefly\(.*\{$", code, re.M)
    assert re.search(r"^static int \w+not_in_the_interface\(.*\{$", code, re.M)


@pytest.mark.parametrize("folder", ["api", "api.values", "host.node.deep", "inspector"])
def test_failures_are_raised_however_deep_the_module_lies(folder):
    code = edited(replace(EMBEDDING, folder=folder))
    assert "js_raise_pending" in function(code, "charge_with_the_gil")
    assert not re.search("js_raise_pending|PyGILState_Ensure\\(", function(code, "charge_without_the_gil"))
    assert 'PyImport_ImportModule("jsengine.base.limits")' not in code


def test_lower_layers_raise_nothing():
    assert "js_raise_pending" not in edited(replace(EMBEDDING, folder="jit"))


def test_engine_frames_stay_out_of_tracebacks():
    body = function(edited(EMBEDDING), "charge_with_the_gil")
    assert "__Pyx_AddTraceback" not in body and "__Pyx_DECREF(__pyx_" not in body


@pytest.mark.parametrize("name", PATTERNS)
def test_pattern_that_stops_matching_is_named(name):
    translations = [read(run_cython(probe)) for probe in (NATIVE, EMBEDDING)]
    require_patterns_to_match(translations)
    pattern = getattr(rewrite, name)
    while any(map(pattern.search, translations)):
        translations = [pattern.sub("changed", code) for code in translations]
    with pytest.raises(RewriteError, match=name):
        require_patterns_to_match(translations)


def test_missing_section_is_named():
    with pytest.raises(RewriteError, match="module_code"):
        rewrite.rewrite(read(run_cython(NATIVE)).replace("section: module_code", "section: other"), NATIVE, ())


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("cdef void f(Limits* limits) noexcept nogil:\n    charge_memory(limits, 1)", "a noexcept function calls"),
        ("cdef int f(Limits* limits) nogil:\n    return 0\ncdef int g() nogil:\n    return f(NULL)", "needs Python"),
    ],
)
def test_native_code_that_needs_python_is_refused(tmp_path, body, complaint):
    path = tmp_path / "faulty.pyx"
    path.write_text(f"from jsengine.base.limits cimport Limits, charge_memory\n{body}\n")
    with pytest.raises(RewriteError, match=complaint):
        edited(replace(NATIVE, path=path))

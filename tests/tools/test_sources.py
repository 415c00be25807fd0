"""A module is translated again when a declaration that it uses has changed, and only then."""

import pytest

from tools.build import sources

INTERFACE = """\
cdef int unused(object value) except -1
cdef void used(object value) noexcept
cdef int unused_and_native(
    int first, int second
) noexcept nogil
cdef int used_and_native(int first) noexcept nogil
"""


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [("void used", "int used", True), ("(int first)", "(long first)", True), ("int second", "long second", False)],
)
def test_fingerprints(tmp_path, monkeypatch, old, new, matters):
    fingerprints = set()
    for number, interface in enumerate((INTERFACE, INTERFACE.replace(old, new))):
        monkeypatch.setattr(sources, "ROOT", root := tmp_path / str(number))
        (root / "jsengine").mkdir(parents=True)
        (root / "jsengine/library.pxd").write_text(interface)
        (root / "jsengine/user.pyx").write_text("from jsengine.library cimport used, used_and_native\n")
        fingerprints.add(sources.Module(root / "jsengine/user.pyx").fingerprint())
    assert len(fingerprints) == 1 + matters

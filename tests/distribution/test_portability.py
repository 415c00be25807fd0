"""What would break the build for another system, though it works on this one."""

import re
from pathlib import Path

from tools.build.sources import interface_text
from tools.build.toolchain import widen_longs

PACKAGE = Path(__file__).parents[2] / "jsengine"
POSIX_ONLY = re.compile(r'^from posix\b.*|^cdef extern from "<?(?:sys/|pthread|unistd|dlfcn).*', re.M)


def test_modules_reach_the_system_only_through_the_shims() -> None:
    sources = [*PACKAGE.rglob("*.pyx"), *PACKAGE.rglob("*.pxd")]
    assert sources
    assert [(path.name, line) for path in sources for line in POSIX_ONLY.findall(path.read_text("utf-8"))] == []


def test_only_the_type_long_is_widened() -> None:
    unchanged = """long long a; long double b; int belongs; f('"', "too long", "\\" long", '\\'');"""
    assert widen_longs(f"{unchanged} unsigned long c = (long)1;") == f"{unchanged} unsigned long long c = (long long)1;"


def test_verbatim_c_is_part_of_the_cache_key(tmp_path: Path) -> None:
    """The stencils of each processor differ in nothing else."""
    block = 'cdef extern from *:\n    """\n#define CODE 1\n    """\n    int CODE\n'
    (tmp_path / "a.pxd").write_text(f'"""About."""\n# More.\n{block}')
    assert interface_text(tmp_path / "a.pxd") == f"\n{block}"

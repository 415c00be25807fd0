"""`python -m tools.checked ARGUMENTS` runs `python ARGUMENTS` on the checked build, in build/checked. It needs Linux.

That build ends the process, and says why, when native code breaks an invariant. docs/development.md lists them.
"""

from tools.build.variant import build_into, fresh_copy, run_python_in

if __name__ == "__main__":
    folder = fresh_copy("checked")
    build_into(folder, {"JSENGINE_CHECKED": "1", "CFLAGS": "-O1"})
    run_python_in(folder, {})

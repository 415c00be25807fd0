# jsengine: python
"""Hands the functions of the ada library to the native code that calls them."""

from libc.stdint cimport uintptr_t

from jsengine.builtins.web.url cimport Ada, link_ada

# In the order of the members of Ada.
FUNCTION_NAMES = tuple(
    """parse parse_with_base is_valid get_href get_components free set_protocol set_username set_password set_host
    set_hostname set_port set_pathname set_search set_hash""".split()
)


def link(address_of):
    """`address_of("ada_parse")` is the address of that function."""
    cdef Ada functions
    cdef size_t index
    for index in range(sizeof(Ada) // sizeof(void*)):
        (<void**>&functions)[index] = <void*><uintptr_t>address_of(f"ada_{FUNCTION_NAMES[index]}")
    link_ada(&functions)

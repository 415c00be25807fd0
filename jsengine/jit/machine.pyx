# jsengine: python
"""Tells the compiler, which is Python, the addresses that only the linker knows."""

from libc.math cimport NAN

from jsengine.builtins.numbers.math cimport MATH_TANH, unary_math_function
from jsengine.heap.value cimport from_number
from jsengine.jit.addresses_gen cimport LINKED_COUNT, linked_address, linked_name
from jsengine.objects.atoms cimport LATIN1_STRINGS

NAN_VALUE = <size_t>from_number(NAN)


def unit_strings():
    return [<size_t>LATIN1_STRINGS[unit] for unit in range(256)]


def addresses():
    """Of all that tables/abi/ names: what compiled code calls or reads, and the builtins that it recognizes."""
    cdef int number
    found = {linked_name(number).decode(): linked_address(number) for number in range(LINKED_COUNT)}
    for number in range(MATH_TANH + 1):
        found[f"unary_math_{number}"] = <size_t>unary_math_function(number)
    return found

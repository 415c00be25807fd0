"""The arguments object that aliases its function's parameters."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import OBJECT

# Element n below `mapped_count` is the slot `slot_numbers[n]` of `scope`, unless that number is negative. The numbers
# are the function's own constant until `owns_numbers` is set.
MAPPED_ARGUMENTS = Layout(
    "MappedArguments", OBJECT, "Scope* scope; Vector* slot_numbers; uint32_t mapped_count; uint8_t owns_numbers"
)

GROUP = Group(range(22, 24), range(96, 104), (MAPPED_ARGUMENTS,))

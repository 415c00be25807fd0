"""The objects of the Array and Error builtins."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import OBJECT

# `source` is NULL once it is done. `mode` is an ArrayIterationMode.
ARRAY_ITERATOR = Layout("ArrayIterator", OBJECT, "Object* source; int64_t position; uint8_t mode")
# One frame of a captured stack, as Error.prepareStackTrace sees it.
CALL_SITE = Layout("CallSite", OBJECT, "Vector* frames; uint32_t index")

GROUP = Group(range(0), range(120, 128), (ARRAY_ITERATOR, CALL_SITE))

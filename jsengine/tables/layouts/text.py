"""Regular expressions, and the iterators over strings."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# What all RegExp objects with one source and one set of flags can share. `program` owns a RegExpProgram, and is NULL
# until a match needs it. `names` holds a key or NULL for each group, if any has a name; but its first item is the
# shape of a match's `groups`, or NULL. `escaped_source` is NULL until it is asked for. It `was_hot` if it had machine
# code when its heap was saved.
REGEXP_DATA = Layout(
    "RegExpData",
    CELL,
    "uint32_t flags; String* source; External* program; Vector* names; String* escaped_source; uint8_t was_hot",
    kinds=("REGEXP_DATA",),
)
# One for each realm. While `watchpoint` is intact, `is_untouched` says whether RegExp.prototype still has its
# `originals`. The rest serves the legacy statics: `captures` has a start and an end for each of them.
REGEXP_STATE = Layout(
    "RegExpState",
    CELL,
    "uint32_t is_untouched; Realm* realm; Shape* instance_shape; Shape* result_shape; Watchpoint* watchpoint; "
    "Vector* originals; String* input; String* subject; size_t group_count",
    tail="int32_t captures",
    kinds=("REGEXP_STATE",),
)
# `lastIndex` is always its first property. `home` is NULL for an instance of a subclass.
REGEXP = Layout("RegExpObject", OBJECT, "RegExpData* data; RegExpState* home", kinds=("REGEXP",))
# `subject` is flat, or NULL once the iterator is done.
STRING_ITERATOR = Layout("StringIterator", OBJECT, "String* subject; uint32_t position")
REGEXP_ITERATOR = Layout(
    "RegExpIterator", OBJECT, "String* subject; Object* matcher; uint32_t match_flags", kinds=("REGEXP_ITERATOR",)
)

GROUP = Group(range(26, 32), range(104, 112), (REGEXP_DATA, REGEXP_STATE, REGEXP, STRING_ITERATOR, REGEXP_ITERATOR))

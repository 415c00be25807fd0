"""The cells of Intl, and time zones. What they hold of ICU is left out of snapshots, and made again when needed."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# Both strings are interned, and zones are equal if they have the same `primary`. A zone that `is_fixed` has `offset`,
# in seconds, for ever: it is UTC, or else it `is_offset`. For any other, `named` is its NamedZone or NULL.
TIME_ZONE = Layout(
    "TimeZone",
    CELL,
    "int32_t offset; String* identifier; String* primary; void* named; uint8_t is_fixed; uint8_t is_offset",
)
# What all Intl objects that were given the same locales and options share; see builtins/intl/service.pxd.
SERVICE = Layout(
    "IntlService",
    CELL,
    "uint32_t count; External* handles; Value derived; uint32_t object_kind",
    tail="Value settings",
    counted=True,
)
# `bound` is the function that its `format` or `compare` gives, or NULL.
INTL_OBJECT = Layout(
    "IntlObject",
    OBJECT,
    "IntlService* service; Value bound",
    kinds=(
        *("COLLATOR", "DATE_TIME_FORMAT", "DISPLAY_NAMES", "DURATION_FORMAT", "LIST_FORMAT", "NUMBER_FORMAT"),
        *("PLURAL_RULES", "RELATIVE_TIME_FORMAT", "SEGMENTER"),
    ),
)
# `tag` is canonical and interned.
LOCALE = Layout("LocaleObject", OBJECT, "String* tag", kinds=("LOCALE",))
# `breaker` holds ICU's iterator over a copy of `subject`. Iterators share that of their Segments.
SEGMENTS = Layout("Segments", OBJECT, "IntlService* segmenter; String* subject; IntlService* breaker")
SEGMENT_ITERATOR = Layout("SegmentIterator", OBJECT, "Segments* segments; uint32_t position")

GROUP = Group(range(24, 26), range(216, 232), (TIME_ZONE, SERVICE, INTL_OBJECT, LOCALE, SEGMENTS, SEGMENT_ITERATOR))

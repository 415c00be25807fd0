"""The cells of Temporal."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import OBJECT

# What a wall clock shows: `days` since 1970, and the `time` of day in nanoseconds. An Instant's clock is UTC's, and a
# part that the kind lacks is zero. Only a ZonedDateTime has a `zone`, whose `offset` is in seconds.
# The kinds that have a calendar come first.
TEMPORAL_OBJECT = Layout(
    "TemporalObject",
    OBJECT,
    "int64_t time; int32_t days; int32_t offset; TimeZone* zone; uint8_t calendar",
    kinds=(
        *("PLAIN_DATE", "PLAIN_DATE_TIME", "PLAIN_YEAR_MONTH", "PLAIN_MONTH_DAY", "ZONED_DATE_TIME"),
        *("PLAIN_TIME", "INSTANT"),
    ),
)
UNITS = "years months weeks days hours minutes seconds milliseconds microseconds nanoseconds".split()
# The last two fields hold the exact sum of the hours and all smaller units, in nanoseconds.
DURATION = Layout(
    "DurationObject",
    OBJECT,
    "".join(f"double {unit}; " for unit in UNITS) + "uint64_t time_low; int64_t time_high",
    kinds=("DURATION",),
)

GROUP = Group(range(0), range(232, 248), (TEMPORAL_OBJECT, DURATION))

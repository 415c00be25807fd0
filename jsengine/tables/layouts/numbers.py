"""The cells of Date and JSON."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import OBJECT

# `time` is clipped: a whole number of milliseconds, or NaN.
DATE = Layout("DateObject", OBJECT, "double time", kinds=("DATE",))
RAW_JSON = Layout("RawJson", OBJECT, "String* text")

GROUP = Group(range(0), range(112, 120), (DATE, RAW_JSON))

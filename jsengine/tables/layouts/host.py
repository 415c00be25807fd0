"""The objects that stand for Python objects."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import OBJECT

# `link` holds a Link (api/exposure/links.pxd). An instance is `customized` once it has state that Python cannot see.
# `rules` links to what says how scripts may use it; an iterator has none. The last three kinds are live containers.
HOST_OBJECT = Layout(
    "HostObject",
    OBJECT,
    "External* link; External* rules; uint8_t customized",
    kinds=("HOST_INSTANCE", "HOST_ITERATOR", "HOST_LIST", "HOST_RECORD", "HOST_SET"),
)

GROUP = Group(range(52, 56), range(168, 192), (HOST_OBJECT,))

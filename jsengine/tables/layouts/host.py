"""The objects that stand for Python objects."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import OBJECT

# `link` holds a Link (api/exposure/links.pxd). An instance is `customized` once it has state that Python cannot see.
HOST_OBJECT = Layout(
    "HostObject", OBJECT, "External* link; uint8_t customized", kinds=("HOST_INSTANCE", "HOST_ITERATOR")
)

GROUP = Group(range(52, 56), range(168, 192), (HOST_OBJECT,))

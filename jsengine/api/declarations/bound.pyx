# jsengine: python
"""What a context's exposed names are bound to by now. Nothing is kept for this, so it holds nothing alive."""

from jsengine.api.entry cimport ContextState, perform
from jsengine.api.exposure.bindings cimport is_view_kind, python_original, rules_of_class
from jsengine.api.exposure.links cimport link_target
from jsengine.api.values.inbound cimport js_key
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.host_cells_gen cimport HostObject, KIND_HOST_INSTANCE
from jsengine.heap.value cimport HOLE, is_object
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.execution.globals cimport get_global


cdef object read_bound(ContextState context, Isolate* vm, object names, void* unused):
    cdef Value value
    cdef HostObject* wrapper
    bound = {}
    for name in names:
        value = get_global(vm, js_key(context, vm, name))
        if value == HOLE or not is_object(value):
            continue
        wrapper = <HostObject*>value
        thing = link_target(wrapper.link) if is_view_kind(wrapper.kind) else python_original(context, <Object*>value)
        if thing is not None and (not isinstance(thing, type) or thing in context.retained):
            bound[name] = thing, link_target(wrapper.rules) if wrapper.kind == KIND_HOST_INSTANCE else None
    return bound, {cls: rules_of_class(context, vm, cls) for cls in list(context.retained) if isinstance(cls, type)}


def bound_things(ContextState context not None, list names not None):
    """Each name's Python object, with its rules if it is an instance; and the rules of each exposed class."""
    return perform(context, read_bound, names, NULL, NULL)

"""Python's functions, classes, instances and iterators as scripts see them. Each has one wrapper in a context."""

from jsengine.api.entry cimport ContextState
from jsengine.heap.core_cells_gen cimport Callable, External, Object, Value
from jsengine.heap.host_cells_gen cimport HostObject, KIND_HOST_INSTANCE, KIND_HOST_LIST, KIND_HOST_SET
from jsengine.objects.isolate cimport Isolate

ctypedef Value (*WrapView)(ContextState context, Isolate* vm, object target, object view) except NULL


cdef inline bint is_host_kind(int kind) noexcept nogil:
    return KIND_HOST_INSTANCE <= kind <= KIND_HOST_SET


cdef inline bint is_view_kind(int kind) noexcept nogil:
    return KIND_HOST_LIST <= kind <= KIND_HOST_SET


# `name` may be None. One that `is_verbatim` is the engine's own: its results are kept from the context's converters.
cdef Value wrap_function(
    ContextState context, Isolate* vm, object function, object name, bint is_verbatim
) except NULL
# Undefined unless it has been exposed, or is an instance of a class that has.
cdef Value wrap_instance(ContextState context, Isolate* vm, object instance) except NULL
cdef Value wrap_iterator(ContextState context, Isolate* vm, object iterator) except NULL
# Of a container or record, given its views.View.
cdef Value wrap_view(ContextState context, Isolate* vm, object target, object view) except NULL
# For exotics.pyx, which is imported only once something is exposed that needs it.
cdef void set_view_wrapper(WrapView function) noexcept
# `exposure` is a classes.Exposure, or None for a function.
cdef Value wrap_exposed(ContextState context, Isolate* vm, object exposed, str name, object exposure) except NULL
# Raises unless the class has been exposed.
cdef Value exposed_constructor(ContextState context, Isolate* vm, object cls) except NULL
cdef object rules_of_class(ContextState context, Isolate* vm, object cls)
cdef HostObject* new_wrapper_of(
    ContextState context, Isolate* vm, object wrapped, int kind, Object* prototype, External* rules
) except NULL
# Says that it has state of its own, and so must last as long as its Python object.
cdef int customize(ContextState context, HostObject* wrapper) except -1
# The Python object that this one stands for, or None. A read-only view has none, or scripts could get it changed.
cdef object python_original(ContextState context, Object* wrapper)
cdef bint is_plain_object(Value value) noexcept nogil
# Has the wrapper of a function call another, of the same signature.
cdef void redirect_function(Callable* wrapper, object function) noexcept

"""What Intl objects with the same locales and options share: their resolved settings, and ICU's objects.

Settings are a struct of Values, each of which is a number, a boolean, an interned string or undefined, so that equal
settings have equal bits. The isolate remembers recent services by the settings that were asked for, and so
`toLocaleString` in a loop costs little more than a formatter that is kept.

ICU's objects are a cache. A snapshot leaves them out, so whoever needs one asks `handle_of`, and opens it if need be.
They last as long as their service is in a local.
"""

from jsengine.base.icu cimport Closer
from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.heap.intl_cells_gen cimport IntlService
from jsengine.objects.isolate cimport Isolate

cdef enum:
    MOST_HANDLES = 24

# The services that belong to no object. The others have the kind of theirs.
cdef enum ServiceKind:
    SERVICE_FOR_TAG = 1
    SERVICE_FOR_CALL
    SERVICE_FOR_CURRENCY
    SERVICE_FOR_PATTERNS

# Turns the settings that were asked for into those that hold. Runs no script.
ctypedef int (*Resolver)(Isolate* vm, void* settings) except -1 nogil


cdef inline void* handle_of(IntlService* service, int slot) noexcept nogil:
    return (<void**>service.handles.data)[slot] if service.handles != NULL else NULL


cdef inline Value recalled_by(IntlService* service, size_t index) noexcept nogil:
    """What `remember_in` was given, or NULL."""
    return (<Vector*>service.derived).items[index] if service.derived != NULL else NULL


# For a service whose `derived` is a Vector of `count` things that it has worked out. Returns the value.
cdef Value remember_in(Isolate* vm, IntlService* service, size_t index, size_t count, void* value) noexcept nogil
# `kind` tells apart the users, and `resolve` may be NULL.
cdef IntlService* obtain_service(Isolate* vm, int kind, void* settings, size_t size, Resolver resolve) except NULL nogil
# One that has no settings, and is not shared.
cdef IntlService* new_service(Isolate* vm) noexcept nogil
# Takes over what an ICU function opened, and returns it; or throws if its status is a failure. `size` is what it counts
# for against the memory limit.
cdef void* keep_handle(
    Isolate* vm, IntlService* service, int slot, void* handle, int* status, Closer close, size_t size
) except NULL nogil
# Makes each member of settings undefined.
cdef void clear_settings(void* settings, size_t size) noexcept nogil

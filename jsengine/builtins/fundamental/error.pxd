"""The error constructors and `stack`."""

from jsengine.heap.core_cells_gen cimport Object, String, Vector
from jsengine.objects.isolate cimport Isolate

cdef void install_error(Isolate* vm) noexcept nogil
# A constructor like TypeError, stored with its prototype as those intrinsics.
cdef Object* define_native_error(Isolate* vm, const char* name, int number, int prototype_number) noexcept nogil
# As Error.prototype.toString, which may run a script.
cdef String* error_summary(Isolate* vm, Object* error) except NULL nogil
# The frames where an error was made, or that Error.captureStackTrace gave any object; NULL if it has none.
cdef Vector* error_frames(Object* error) noexcept nogil

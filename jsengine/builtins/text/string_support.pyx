"""The check on the receiver of a string method."""

from jsengine.heap.core_cells_gen cimport NativeFunction, Value
from jsengine.heap.value cimport is_nullish
from jsengine.objects.isolate cimport Arguments, Isolate
from jsengine.runtime.errors cimport throw_type_error


cdef Value this_coercible(Isolate* vm, Arguments* args) except NULL nogil:
    if is_nullish(args.this):
        throw_type_error(vm, "String.prototype.%k called on null or undefined", (<NativeFunction*>args.callee).name)
    return args.this

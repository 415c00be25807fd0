"""parseInt, parseFloat, isNaN and isFinite: https://tc39.es/ecma262/#sec-function-properties-of-the-global-object"""

from libc.math cimport fabs, isfinite, isnan
from libc.stdint cimport INT32_MAX, int32_t

from jsengine.base.number_text cimport CHARACTERS_PER_POLL_UNIT, parse_float_prefix, parse_integer_prefix
from jsengine.builtins.define cimport define_intrinsic_function
from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.heap.value cimport UNDEFINED, as_double, from_bool, from_int, from_number, is_int, is_number
from jsengine.objects.intrinsics_gen cimport GLOBAL_IS_FINITE, GLOBAL_IS_NAN, PARSE_FLOAT, PARSE_INT
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.string cimport text_of
from jsengine.runtime.operations.conversions cimport to_number, to_string, to_uint32


cdef Value global_is_finite(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-isfinite-number
    return from_bool(isfinite(as_double(to_number(vm, argument(args, 0)))))


cdef Value global_is_nan(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-isnan-number
    return from_bool(isnan(as_double(to_number(vm, argument(args, 0)))))


cdef Value parse_float(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-parsefloat-string
    cdef Value value = argument(args, 0)
    if is_number(value):
        return value if as_double(value) else from_int(0)
    cdef String* string = to_string(vm, value)
    poll_isolate(vm, string.length // CHARACTERS_PER_POLL_UNIT)
    cdef double number
    parse_float_prefix(&vm.heap.limits, text_of(string), &number)
    return from_number(number)


cdef Value parse_int(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-parseint-string-radix
    cdef Value value = argument(args, 0), radix = argument(args, 1)
    if is_number(value) and (radix == UNDEFINED or radix == from_int(10)):
        if is_int(value):
            return value
        if 1 <= fabs(as_double(value)) <= INT32_MAX:
            return from_int(<int32_t>as_double(value))
    cdef String* string = to_string(vm, value)
    cdef int32_t base = 0 if radix == UNDEFINED else <int32_t>to_uint32(vm, radix)
    poll_isolate(vm, string.length // CHARACTERS_PER_POLL_UNIT)
    cdef double number
    parse_integer_prefix(&vm.heap.limits, text_of(string), base, &number)
    return from_number(number)


cdef void install_number_functions(Isolate* vm) noexcept nogil:
    define_intrinsic_function(vm, GLOBAL_IS_FINITE, "isFinite", global_is_finite, 1)
    define_intrinsic_function(vm, GLOBAL_IS_NAN, "isNaN", global_is_nan, 1)
    define_intrinsic_function(vm, PARSE_FLOAT, "parseFloat", parse_float, 1)
    define_intrinsic_function(vm, PARSE_INT, "parseInt", parse_int, 2)

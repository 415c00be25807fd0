"""BigInt and its prototype: https://tc39.es/ecma262/#sec-bigint-objects"""

from libc.stdint cimport int64_t

from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, require_this, variant_of,
)
from jsengine.builtins.intl.number_format cimport number_to_locale_string
from jsengine.builtins.numbers.number cimport is_integral_number, to_radix
from jsengine.heap.core_cells_gen cimport BigInt, KIND_BIGINT_OBJECT, Object, Value, Wrapper
from jsengine.heap.value cimport UNDEFINED, as_double, as_int, is_bigint, is_int, is_number
from jsengine.objects.intrinsics_gen cimport BIGINT_CONSTRUCTOR, BIGINT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.bigint cimport (
    bigint_from_double, bigint_from_int64, bigint_to_string, bigint_truncate, to_bigint,
)
from jsengine.runtime.operations.conversions cimport PREFER_NUMBER, to_index, to_primitive


cdef Value bigint_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-bigint-constructor-number-value
    if args.new_target != UNDEFINED:
        return throw_type_error(vm, "BigInt is not a constructor")
    if is_int(argument(args, 0)):
        return <Value>bigint_from_int64(vm, as_int(argument(args, 0)))
    cdef Value value = to_primitive(vm, argument(args, 0), PREFER_NUMBER)
    if not is_number(value):
        return <Value>to_bigint(vm, value)
    if not is_integral_number(value):
        return throw_range_error(
            vm, "The number %v cannot be converted to a BigInt because it is not an integer", value
        )
    return <Value>bigint_from_double(vm, as_double(value))


cdef Value as_n_bits(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-bigint.asintn and #sec-bigint.asuintn; the variant says whether it is signed.
    cdef int64_t bits = to_index(vm, argument(args, 0), "Invalid value: not (convertible to) a safe integer")
    return <Value>bigint_truncate(vm, to_bigint(vm, argument(args, 1)), bits, variant_of(args))


cdef Value value_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-thisbigintvalue
    if is_bigint(args.this):
        return args.this
    return (<Wrapper*>require_this(vm, args, KIND_BIGINT_OBJECT)).primitive


cdef Value to_locale_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sup-bigint.prototype.tolocalestring
    return number_to_locale_string(vm, value_of(vm, args), argument(args, 0), argument(args, 1))


cdef Value to_radix_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-bigint.prototype.tostring
    cdef BigInt* number = <BigInt*>value_of(vm, args)
    return <Value>bigint_to_string(vm, number, to_radix(vm, argument(args, 0)))


cdef void install_bigint(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, BIGINT_PROTOTYPE, "BigInt")
    cdef Object* constructor = define_constructor(vm, BIGINT_CONSTRUCTOR, "BigInt", bigint_constructor, 1, prototype)
    define_method(vm, constructor, "asIntN", as_n_bits, 2).variant = True
    define_method(vm, constructor, "asUintN", as_n_bits, 2).variant = False
    define_method(vm, prototype, "toLocaleString", to_locale_string, 0)
    define_method(vm, prototype, "toString", to_radix_string, 0)
    define_method(vm, prototype, "valueOf", value_of, 0)

"""https://webassembly.github.io/spec/js-api/#memories and the two sections after it"""

from libc.math cimport trunc
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memset, strchr

from jsengine.base.text cimport ascii_text, text_equals
from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_value, require_new, require_this,
)
from jsengine.heap.core_cells_gen cimport Array, BigInt, Object, String, Value
from jsengine.heap.value cimport NULL_VALUE, UNDEFINED, as_double, from_int, is_nullish, is_object
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_GLOBAL, KIND_WASM_MEMORY, KIND_WASM_TABLE, WasmGlobal, WasmMemory, WasmTable,
)
from jsengine.objects.array cimport new_array
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport (
    WASM_GLOBAL_CONSTRUCTOR, WASM_GLOBAL_PROTOTYPE, WASM_MEMORY_CONSTRUCTOR, WASM_MEMORY_PROTOTYPE, WASM_NAMESPACE,
    WASM_TABLE_CONSTRUCTOR, WASM_TABLE_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, intrinsic
from jsengine.objects.object cimport read_property, reconfigure_property
from jsengine.objects.property_table cimport (
    CONFIGURABLE, DEFAULT_ATTRIBUTES, ENUMERABLE, HIDDEN_ATTRIBUTES, IS_ACCESSOR, find_slot,
)
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.bigint cimport bigint_compare, bigint_from_uint64, bigint_low_bits, to_bigint
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_boolean, to_number, to_string
from jsengine.runtime.operations.iteration cimport append_iterable
from jsengine.runtime.operations.operators cimport ORDER_EQUAL
from jsengine.runtime.operations.properties cimport get_property
from jsengine.wasm.calls cimport from_wasm_word, to_wasm_word
from jsengine.wasm.module cimport WasmBounds, has_valid_pages
from jsengine.wasm.store cimport (
    fill_wasm_table, grow_wasm_memory, grow_wasm_table, new_wasm_global, new_wasm_memory, new_wasm_table,
    read_wasm_global, type_of_global, type_of_table, wasm_memory_buffer, write_wasm_global,
)
from jsengine.wasm.types cimport (
    ValueType, WASM_ANYREF, WASM_EQREF, WASM_EXTERNREF, WASM_F32, WASM_F64, WASM_FUNCREF, WASM_I32, WASM_I64,
    is_reference_type,
)

cdef const char** TYPE_NAMES = ["i32", "i64", "f32", "f64", "anyfunc", "externref", "anyref", "eqref"]


cdef void make_enumerable(Isolate* vm, Object* holder, const char* name, int attributes) noexcept nogil:
    cdef uint32_t slot = find_slot(holder.shape, ascii_key(vm, name))
    reconfigure_property(vm, holder, slot, read_property(vm, holder, slot), attributes | ENUMERABLE)


cdef void define_wasm_operation(Isolate* vm, Object* holder, const char* name, Entry entry, int length) noexcept nogil:
    define_value(vm, holder, name, new_native_function(vm, entry, ascii_key(vm, name), length, 0), DEFAULT_ATTRIBUTES)


cdef void define_wasm_attribute(
    Isolate* vm, Object* holder, const char* name, Entry getter, Entry setter
) noexcept nogil:
    define_accessor(vm, holder, name, getter, setter)
    make_enumerable(vm, holder, name, IS_ACCESSOR | CONFIGURABLE)


cdef Object* define_wasm_interface(Isolate* vm, int number, const char* tag, Entry entry, int length) noexcept nogil:
    cdef const char* name = strchr(tag, c'.') + 1
    cdef Object* prototype = define_intrinsic_object(vm, number + 1, tag)
    cdef Object* constructor = define_constructor(vm, number, name, entry, length, prototype)
    define_value(vm, intrinsic(vm, WASM_NAMESPACE), name, constructor, HIDDEN_ATTRIBUTES)
    return prototype


# Arguments

cdef int64_t to_enforced_u32(Isolate* vm, Value value) except -1 nogil:
    # https://webidl.spec.whatwg.org/#EnforceRange
    cdef double number = trunc(as_double(to_number(vm, value)))
    if not 0 <= number <= UINT32_MAX:
        throw_type_error(vm, "WebAssembly: %v is not in the range of an unsigned long", value)
    return <int64_t>number


cdef Value descriptor_member(Isolate* vm, Arguments* args, const char* name) except NULL nogil:
    if not is_object(argument(args, 0)):
        throw_type_error(vm, "WebAssembly: Argument 0 must be a descriptor")
    return get_property(vm, <Object*>args.values[0], ascii_key(vm, name))


cdef Value option(Isolate* vm, Value options, const char* name) except NULL nogil:
    if is_nullish(options):
        return UNDEFINED
    if not is_object(options):
        throw_type_error(vm, "WebAssembly: The options must be an object")
    return get_property(vm, <Object*>options, ascii_key(vm, name))


cdef Array* to_sequence(Isolate* vm, Value value, const char* what) except NULL nogil:
    if not is_object(value):
        throw_type_error(vm, "WebAssembly: %s must be an iterable object", what)
    return append_iterable(vm, new_array(vm), value)


cdef int to_address(Isolate* vm, Value value, bint is_64_bit, uint64_t* address) except -1 nogil:
    if not is_64_bit:
        address[0] = to_enforced_u32(vm, value)
        return 0
    cdef BigInt* number = to_bigint(vm, value)
    address[0] = bigint_low_bits(number)
    if bigint_compare(vm, number, bigint_from_uint64(vm, address[0])) != ORDER_EQUAL:
        throw_type_error(vm, "WebAssembly: %v is not in the range of a 64-bit address", number)
    return 0


cdef Value from_address(Isolate* vm, uint32_t address, bint is_64_bit) noexcept nogil:
    return <Value>bigint_from_uint64(vm, address) if is_64_bit else from_int(address)


cdef bint names_64_bits(Isolate* vm, Value address) except -1 nogil:
    cdef int type = WASM_I32 if address == UNDEFINED else to_value_type(vm, address)
    if type != WASM_I32 and type != WASM_I64:
        throw_type_error(vm, "WebAssembly: 'address' must be i32 or i64")
    return type == WASM_I64


cdef int read_bounds(Isolate* vm, Arguments* args, WasmBounds* bounds) except -1 nogil:
    memset(bounds, 0, sizeof(WasmBounds))
    bounds.is_64_bit = names_64_bits(vm, descriptor_member(vm, args, "address"))
    to_address(vm, descriptor_member(vm, args, "initial"), bounds.is_64_bit, &bounds.minimum)
    cdef Value maximum = descriptor_member(vm, args, "maximum")
    bounds.has_maximum = maximum != UNDEFINED
    if bounds.has_maximum:
        to_address(vm, maximum, bounds.is_64_bit, &bounds.maximum)
        if bounds.maximum < bounds.minimum:
            throw_range_error(vm, "WebAssembly: 'maximum' is below 'initial'")
    return 0


cdef int to_value_type(Isolate* vm, Value value) except -1 nogil:
    cdef int[8] types = [WASM_I32, WASM_I64, WASM_F32, WASM_F64, WASM_FUNCREF, WASM_EXTERNREF, WASM_ANYREF, WASM_EQREF]
    cdef String* name = to_string(vm, value)
    cdef int index
    for index in range(8):
        if text_equals(text_of(name), ascii_text(TYPE_NAMES[index])):
            return types[index]
    throw_type_error(vm, "WebAssembly: %v is not a value type", name)
    return -1


cdef int optional_word(Isolate* vm, Value value, bint is_missing, ValueType type, uint64_t* word) except -1 nogil:
    if is_missing and not is_reference_type(type.code):
        word[0] = 0
        return 0
    return to_wasm_word(vm, NULL_VALUE if is_missing and type.code != WASM_EXTERNREF else value, type, word)


# Memory

cdef Value construct_memory(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmBounds bounds
    require_new(vm, args)
    read_bounds(vm, args, &bounds)
    if not has_valid_pages(&bounds):
        throw_range_error(vm, "WebAssembly.Memory(): the size exceeds what its addresses reach")
    bounds.is_shared = to_boolean(descriptor_member(vm, args, "shared"))
    if bounds.is_shared and not bounds.has_maximum:
        throw_type_error(vm, "WebAssembly.Memory(): If shared is true, maximum property should be defined.")
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_MEMORY_PROTOTYPE)
    return <Value>new_wasm_memory(vm, prototype, bounds)


cdef Value memory_buffer(Isolate* vm, Arguments* args) except NULL nogil:
    return <Value>wasm_memory_buffer(vm, <WasmMemory*>require_this(vm, args, KIND_WASM_MEMORY))


cdef Value memory_grow(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmMemory* memory = <WasmMemory*>require_this(vm, args, KIND_WASM_MEMORY)
    cdef uint64_t pages = 0
    to_address(vm, argument(args, 0), memory.is_64_bit, &pages)
    if not grow_wasm_memory(vm, memory, pages):
        throw_range_error(vm, "WebAssembly.Memory.grow(): Maximum memory size exceeded")
    return from_address(vm, memory.pages - pages, memory.is_64_bit)


# Table

cdef Value construct_table(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmBounds bounds
    cdef uint64_t initial = 0
    require_new(vm, args)
    cdef ValueType type = ValueType(to_value_type(vm, descriptor_member(vm, args, "element")), NULL)
    if not is_reference_type(type.code):
        throw_type_error(vm, "WebAssembly.Table(): Descriptor property 'element' must be a reference type")
    read_bounds(vm, args, &bounds)
    optional_word(vm, argument(args, 1), argument(args, 1) == UNDEFINED, type, &initial)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_TABLE_PROTOTYPE)
    return <Value>new_wasm_table(vm, prototype, bounds, type, <Value>initial)


cdef Value table_length(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>require_this(vm, args, KIND_WASM_TABLE)
    return from_address(vm, table.size, table.is_64_bit)


cdef Value table_grow(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>require_this(vm, args, KIND_WASM_TABLE)
    cdef uint64_t count = 0, initial = 0
    to_address(vm, argument(args, 0), table.is_64_bit, &count)
    optional_word(vm, argument(args, 1), args.count < 2, type_of_table(table), &initial)
    if not grow_wasm_table(vm, table, count, <Value>initial):
        throw_range_error(vm, "WebAssembly.Table.grow(): failed to grow table by %d", <void*><size_t>count)
    return from_address(vm, table.size - count, table.is_64_bit)


cdef int check_table_index(Isolate* vm, WasmTable* table, size_t index) except -1 nogil:
    if index >= table.size:
        throw_range_error(vm, "WebAssembly.Table: invalid index %d", <void*>index)
    return 0


cdef Value table_get(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>require_this(vm, args, KIND_WASM_TABLE)
    cdef uint64_t index = 0
    to_address(vm, argument(args, 0), table.is_64_bit, &index)
    check_table_index(vm, table, index)
    return from_wasm_word(vm, <uint64_t>table.elements.items[index], type_of_table(table))


cdef Value table_set(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>require_this(vm, args, KIND_WASM_TABLE)
    cdef uint64_t index = 0, word = 0
    to_address(vm, argument(args, 0), table.is_64_bit, &index)
    optional_word(vm, argument(args, 1), args.count < 2, type_of_table(table), &word)
    check_table_index(vm, table, index)
    fill_wasm_table(vm, table, index, 1, <Value>word)
    return UNDEFINED


# Global

cdef Value construct_global(Isolate* vm, Arguments* args) except NULL nogil:
    cdef uint64_t word = 0
    require_new(vm, args)
    cdef bint is_mutable = to_boolean(descriptor_member(vm, args, "mutable"))
    cdef ValueType type = ValueType(to_value_type(vm, descriptor_member(vm, args, "value")), NULL)
    optional_word(vm, argument(args, 1), argument(args, 1) == UNDEFINED, type, &word)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_GLOBAL_PROTOTYPE)
    return <Value>new_wasm_global(vm, prototype, type, is_mutable, word)


cdef Value global_value(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmGlobal* variable = <WasmGlobal*>require_this(vm, args, KIND_WASM_GLOBAL)
    return from_wasm_word(vm, read_wasm_global(variable), type_of_global(variable))


cdef Value set_global_value(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmGlobal* variable = <WasmGlobal*>require_this(vm, args, KIND_WASM_GLOBAL)
    cdef uint64_t word = 0
    if not variable.is_mutable:
        throw_type_error(vm, "set WebAssembly.Global.value: Can't set the value of an immutable global.")
    to_wasm_word(vm, argument(args, 0), type_of_global(variable), &word)
    write_wasm_global(vm, variable, word)
    return UNDEFINED


cdef void define_store_interfaces(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_wasm_interface(
        vm, WASM_MEMORY_CONSTRUCTOR, "WebAssembly.Memory", construct_memory, 1
    )
    define_wasm_operation(vm, prototype, "grow", memory_grow, 1)
    define_wasm_attribute(vm, prototype, "buffer", memory_buffer, NULL)

    prototype = define_wasm_interface(vm, WASM_TABLE_CONSTRUCTOR, "WebAssembly.Table", construct_table, 1)
    define_wasm_attribute(vm, prototype, "length", table_length, NULL)
    define_wasm_operation(vm, prototype, "grow", table_grow, 1)
    define_wasm_operation(vm, prototype, "set", table_set, 1)
    define_wasm_operation(vm, prototype, "get", table_get, 1)

    prototype = define_wasm_interface(vm, WASM_GLOBAL_CONSTRUCTOR, "WebAssembly.Global", construct_global, 1)
    define_wasm_operation(vm, prototype, "valueOf", global_value, 0)
    define_wasm_attribute(vm, prototype, "value", global_value, set_global_value)

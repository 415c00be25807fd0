"""https://webassembly.github.io/spec/js-api/#memories and the two sections after it"""

from libc.math cimport trunc
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport strchr

from jsengine.base.text cimport ascii_text, text_equals
from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_value, require_new, require_this,
)
from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.heap.value cimport UNDEFINED, as_double, from_int, is_object
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_GLOBAL, KIND_WASM_MEMORY, KIND_WASM_TABLE, WasmGlobal, WasmMemory, WasmTable,
)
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
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_boolean, to_number, to_string
from jsengine.runtime.operations.properties cimport get_property
from jsengine.wasm.calls cimport from_wasm_word, to_wasm_word
from jsengine.wasm.module cimport (
    WASM_EXTERNREF, WASM_F32, WASM_F64, WASM_FUNCREF, WASM_I32, WASM_I64, WASM_MAX_PAGES, WASM_UNBOUNDED, WasmBounds,
    is_reference_type,
)
from jsengine.wasm.store cimport (
    fill_wasm_table, grow_wasm_memory, grow_wasm_table, new_wasm_global, new_wasm_memory, new_wasm_table,
    read_wasm_global, wasm_memory_buffer, write_wasm_global,
)

cdef const char** TYPE_NAMES = ["i32", "i64", "f32", "f64", "anyfunc", "externref"]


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


cdef Object* define_wasm_interface(Isolate* vm, int number, const char* tag, Entry entry) noexcept nogil:
    cdef const char* name = strchr(tag, c'.') + 1
    cdef Object* prototype = define_intrinsic_object(vm, number + 1, tag)
    cdef Object* constructor = define_constructor(vm, number, name, entry, 1, prototype)
    define_value(vm, intrinsic(vm, WASM_NAMESPACE), name, constructor, HIDDEN_ATTRIBUTES)
    return prototype


# Arguments

cdef int64_t to_enforced_u32(Isolate* vm, Value value) except -1 nogil:
    # https://webidl.spec.whatwg.org/#EnforceRange
    cdef double number = trunc(as_double(to_number(vm, value)))
    if not 0 <= number <= UINT32_MAX:
        throw_type_error(vm, "WebAssembly: %v is not in the range of an unsigned long", value)
    return <int64_t>number


cdef Value member(Isolate* vm, Arguments* args, const char* name) except NULL nogil:
    if not is_object(argument(args, 0)):
        throw_type_error(vm, "WebAssembly: Argument 0 must be a descriptor")
    return get_property(vm, <Object*>args.values[0], ascii_key(vm, name))


cdef int read_bounds(Isolate* vm, Arguments* args, WasmBounds* bounds) except -1 nogil:
    bounds.minimum = to_enforced_u32(vm, member(vm, args, "initial"))
    cdef Value maximum = member(vm, args, "maximum")
    bounds.maximum = <int64_t>WASM_UNBOUNDED if maximum == UNDEFINED else to_enforced_u32(vm, maximum)
    if 0 <= bounds.maximum < bounds.minimum:
        throw_range_error(vm, "WebAssembly: 'maximum' is below 'initial'")
    return 0


cdef int to_value_type(Isolate* vm, Value value) except -1 nogil:
    cdef int[6] types = [WASM_I32, WASM_I64, WASM_F32, WASM_F64, WASM_FUNCREF, WASM_EXTERNREF]
    cdef String* name = to_string(vm, value)
    cdef int index
    for index in range(6):
        if text_equals(text_of(name), ascii_text(TYPE_NAMES[index])):
            return types[index]
    throw_type_error(vm, "WebAssembly: %v is not a value type", name)
    return -1


cdef int optional_word(Isolate* vm, Value value, bint is_missing, int type, uint64_t* word) except -1 nogil:
    if is_missing:
        word[0] = <uint64_t>UNDEFINED if type == WASM_EXTERNREF else 0
        return 0
    return to_wasm_word(vm, value, type, word)


# Memory

cdef Value construct_memory(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmBounds bounds
    require_new(vm, args)
    read_bounds(vm, args, &bounds)
    if bounds.minimum > WASM_MAX_PAGES or bounds.maximum > WASM_MAX_PAGES:
        throw_range_error(vm, "WebAssembly.Memory(): a memory has at most 65536 pages")
    bounds.is_shared = to_boolean(member(vm, args, "shared"))
    if bounds.is_shared and bounds.maximum == WASM_UNBOUNDED:
        throw_type_error(vm, "WebAssembly.Memory(): If shared is true, maximum property should be defined.")
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_MEMORY_PROTOTYPE)
    return <Value>new_wasm_memory(vm, prototype, bounds)


cdef Value memory_buffer(Isolate* vm, Arguments* args) except NULL nogil:
    return <Value>wasm_memory_buffer(vm, <WasmMemory*>require_this(vm, args, KIND_WASM_MEMORY))


cdef Value memory_grow(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmMemory* memory = <WasmMemory*>require_this(vm, args, KIND_WASM_MEMORY)
    cdef uint32_t pages = to_enforced_u32(vm, argument(args, 0))
    if not grow_wasm_memory(vm, memory, pages):
        throw_range_error(vm, "WebAssembly.Memory.grow(): Maximum memory size exceeded")
    return from_int(memory.pages - pages)


# Table

cdef Value construct_table(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmBounds bounds
    cdef uint64_t initial = 0
    require_new(vm, args)
    bounds.type = to_value_type(vm, member(vm, args, "element"))
    if not is_reference_type(bounds.type):
        throw_type_error(vm, "WebAssembly.Table(): Descriptor property 'element' must be a reference type")
    read_bounds(vm, args, &bounds)
    optional_word(vm, argument(args, 1), argument(args, 1) == UNDEFINED, bounds.type, &initial)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_TABLE_PROTOTYPE)
    return <Value>new_wasm_table(vm, prototype, bounds, <Value>initial)


cdef Value table_length(Isolate* vm, Arguments* args) except NULL nogil:
    return from_int((<WasmTable*>require_this(vm, args, KIND_WASM_TABLE)).size)


cdef Value table_grow(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>require_this(vm, args, KIND_WASM_TABLE)
    cdef uint32_t count = to_enforced_u32(vm, argument(args, 0))
    cdef uint64_t initial = 0
    optional_word(vm, argument(args, 1), args.count < 2, table.type, &initial)
    if not grow_wasm_table(vm, table, count, <Value>initial):
        throw_range_error(vm, "WebAssembly.Table.grow(): failed to grow table by %d", <void*><size_t>count)
    return from_int(table.size - count)


cdef int check_table_index(Isolate* vm, WasmTable* table, size_t index) except -1 nogil:
    if index >= table.size:
        throw_range_error(vm, "WebAssembly.Table: invalid index %d", <void*>index)
    return 0


cdef Value table_get(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>require_this(vm, args, KIND_WASM_TABLE)
    cdef uint32_t index = to_enforced_u32(vm, argument(args, 0))
    check_table_index(vm, table, index)
    return from_wasm_word(vm, <uint64_t>table.elements.items[index], table.type)


cdef Value table_set(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmTable* table = <WasmTable*>require_this(vm, args, KIND_WASM_TABLE)
    cdef uint32_t index = to_enforced_u32(vm, argument(args, 0))
    cdef uint64_t word = 0
    optional_word(vm, argument(args, 1), args.count < 2, table.type, &word)
    check_table_index(vm, table, index)
    fill_wasm_table(vm, table, index, 1, <Value>word)
    return UNDEFINED


# Global

cdef Value construct_global(Isolate* vm, Arguments* args) except NULL nogil:
    cdef uint64_t word = 0
    require_new(vm, args)
    cdef bint is_mutable = to_boolean(member(vm, args, "mutable"))
    cdef int type = to_value_type(vm, member(vm, args, "value"))
    optional_word(vm, argument(args, 1), argument(args, 1) == UNDEFINED, type, &word)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_GLOBAL_PROTOTYPE)
    return <Value>new_wasm_global(vm, prototype, type, is_mutable, word)


cdef Value global_value(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmGlobal* variable = <WasmGlobal*>require_this(vm, args, KIND_WASM_GLOBAL)
    return from_wasm_word(vm, read_wasm_global(variable), variable.type)


cdef Value set_global_value(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmGlobal* variable = <WasmGlobal*>require_this(vm, args, KIND_WASM_GLOBAL)
    cdef uint64_t word = 0
    if not variable.is_mutable:
        throw_type_error(vm, "set WebAssembly.Global.value: Can't set the value of an immutable global.")
    if args.count == 0:
        throw_type_error(vm, "set WebAssembly.Global.value: Argument 0 is required")
    to_wasm_word(vm, args.values[0], variable.type, &word)
    write_wasm_global(vm, variable, word)
    return UNDEFINED


cdef void define_store_interfaces(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_wasm_interface(vm, WASM_MEMORY_CONSTRUCTOR, "WebAssembly.Memory", construct_memory)
    define_wasm_operation(vm, prototype, "grow", memory_grow, 1)
    define_wasm_attribute(vm, prototype, "buffer", memory_buffer, NULL)

    prototype = define_wasm_interface(vm, WASM_TABLE_CONSTRUCTOR, "WebAssembly.Table", construct_table)
    define_wasm_attribute(vm, prototype, "length", table_length, NULL)
    define_wasm_operation(vm, prototype, "grow", table_grow, 1)
    define_wasm_operation(vm, prototype, "set", table_set, 1)
    define_wasm_operation(vm, prototype, "get", table_get, 1)

    prototype = define_wasm_interface(vm, WASM_GLOBAL_CONSTRUCTOR, "WebAssembly.Global", construct_global)
    define_wasm_operation(vm, prototype, "valueOf", global_value, 0)
    define_wasm_attribute(vm, prototype, "value", global_value, set_global_value)

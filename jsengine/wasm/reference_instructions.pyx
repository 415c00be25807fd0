"""https://webassembly.github.io/spec/core/valid/instructions.html#reference-instructions"""

from libc.stdint cimport int64_t, uint32_t

from jsengine.heap.heap cimport MAX_SMALL_CELL
from jsengine.heap.wasm_cells_gen cimport WasmArray, WasmContext, WasmType
from jsengine.objects.isolate cimport poll_isolate
from jsengine.wasm.aggregates cimport element_bytes
from jsengine.wasm.control_instructions cimport branch_with_reference, take_target
from jsengine.wasm.module cimport code_matches, item_offset, type_item
from jsengine.wasm.numbers_gen cimport (
    DO_ARRAY_COPY, DO_ARRAY_FILL, DO_ARRAY_GET_I16, DO_ARRAY_GET_I32, DO_ARRAY_GET_I8, DO_ARRAY_INIT_DATA,
    DO_ARRAY_INIT_ELEM, DO_ARRAY_INIT_I32, DO_ARRAY_LEN, DO_ARRAY_NEW, DO_ARRAY_NEW_DATA, DO_ARRAY_NEW_DEFAULT,
    DO_ARRAY_NEW_ELEM, DO_ARRAY_SET_I32, DO_ARRAY_SET_REFERENCE, DO_I31_GET_S, DO_I31_GET_U, DO_I32_AND,
    DO_I32_EXTEND16_S, DO_I32_EXTEND8_S, DO_I64_EQ, DO_I64_EQZ, DO_JUMP_IF, DO_JUMP_UNLESS, DO_PICK, DO_REF_AS_NON_NULL,
    DO_REF_FUNC, DO_REF_I31, DO_REF_TEST_ANYTHING, DO_REF_TEST_ARRAY, DO_REF_TEST_DEFINED, DO_REF_TEST_EQ,
    DO_REF_TEST_FINAL, DO_REF_TEST_I31, DO_REF_TEST_NOTHING, DO_REF_TEST_STRUCT, DO_REF_TEST_SUBTYPE, DO_STASH_I32,
    DO_STRUCT_ALLOCATE, DO_STRUCT_GET_I32, DO_STRUCT_INIT_I32, DO_STRUCT_INIT_REFERENCE, DO_STRUCT_NEW_DEFAULT,
    DO_STRUCT_SET_I32, DO_STRUCT_SET_REFERENCE,
)
from jsengine.wasm.reader cimport take_byte, take_definition, take_heap_type, take_index
from jsengine.wasm.steps cimport CODE_REF_AS_NON_NULL, CODE_REF_EQ, CODE_REF_IS_NULL, CODE_REF_NULL
from jsengine.wasm.types cimport (
    WASM_ANYREF, WASM_ARRAYREF, WASM_ARRAY_FORM, WASM_DEFINED, WASM_EQREF, WASM_EXTERNREF, WASM_I16, WASM_I31REF,
    WASM_I32, WASM_I64, WASM_I8, WASM_INDEX_SHIFT, WASM_MUTABLE, WASM_NON_NULL, WASM_STRUCTREF, WASM_STRUCT_FORM,
    WASM_UNKNOWN, WasmCodes, WasmDefinition, heap_type, is_reference_type, reference_to, resolve_code, top_type,
)
from jsengine.wasm.validation cimport (
    Block, Validator, emit_constant, emit_operation, machine_type, pop, pop_reference, push, require, stack_height,
    take_data_segment, take_element_segment,
)

# After CODE_AGGREGATE.
cdef enum:
    CODE_STRUCT_NEW
    CODE_STRUCT_NEW_DEFAULT
    CODE_STRUCT_GET
    CODE_STRUCT_GET_S
    CODE_STRUCT_GET_U
    CODE_STRUCT_SET
    CODE_ARRAY_NEW
    CODE_ARRAY_NEW_DEFAULT
    CODE_ARRAY_NEW_FIXED
    CODE_ARRAY_NEW_DATA
    CODE_ARRAY_NEW_ELEM
    CODE_ARRAY_GET
    CODE_ARRAY_GET_S
    CODE_ARRAY_GET_U
    CODE_ARRAY_SET
    CODE_ARRAY_LEN
    CODE_ARRAY_FILL
    CODE_ARRAY_COPY
    CODE_ARRAY_INIT_DATA
    CODE_ARRAY_INIT_ELEM
    CODE_REF_TEST
    CODE_REF_TEST_NULL
    CODE_REF_CAST
    CODE_REF_CAST_NULL
    CODE_BR_ON_CAST
    CODE_BR_ON_CAST_FAIL
    CODE_ANY_CONVERT_EXTERN
    CODE_EXTERN_CONVERT_ANY
    CODE_REF_I31
    CODE_I31_GET_S
    CODE_I31_GET_U

# How a `get` differs from the plain one, whose code comes first.
cdef enum Extension:
    UNEXTENDED
    SIGN_EXTENDED
    ZERO_EXTENDED

cdef enum CastFlag:
    SOURCE_IS_NULLABLE = 1
    TARGET_IS_NULLABLE = 2

cdef enum:
    MAX_FIXED_ELEMENTS = 10000


cdef int reference_instruction(Validator* v, int code) except -1 nogil:
    cdef uint32_t index
    if code == CODE_REF_NULL:
        push(v, take_heap_type(&v.reader, v.module))
        return emit_constant(v, WASM_I64, 0, 0)
    elif code == CODE_REF_IS_NULL:
        pop_reference(v)
        push(v, WASM_I32)
        return emit_operation(v, DO_I64_EQZ, 0, 0)
    elif code == CODE_REF_EQ:
        pop(v, WASM_EQREF)
        pop(v, WASM_EQREF)
        push(v, WASM_I32)
        return emit_operation(v, DO_I64_EQ, 0, 0)
    elif code == CODE_REF_AS_NON_NULL:
        push(v, pop_reference(v) | WASM_NON_NULL)
        return emit_operation(v, DO_REF_AS_NON_NULL, 0, 0)
    index = take_index(&v.reader, v.module.function_count, "unknown function")
    v.module.functions[index].is_declared |= v.is_constant
    require(v, v.module.functions[index].is_declared, "undeclared function reference")
    push(v, reference_to(v.module.functions[index].type) | WASM_NON_NULL)
    return emit_operation(v, DO_REF_FUNC, index, 0)


# Fields

cdef inline bint is_packed(uint32_t field) noexcept nogil:
    return heap_type(field) in (WASM_I8, WASM_I16)


cdef inline uint32_t unpacked(uint32_t field) noexcept nogil:
    return <uint32_t>WASM_I32 if is_packed(field) else field & ~WASM_MUTABLE


cdef inline int require_mutable(Validator* v, uint32_t field) except -1 nogil:
    return require(v, field & WASM_MUTABLE, "immutable field or array")


cdef inline int require_default(Validator* v, uint32_t field) except -1 nogil:
    return require(v, not field & WASM_NON_NULL, "type mismatch: a field has no default value")


cdef inline uint32_t type_offset(Validator* v, uint32_t definition) noexcept nogil:
    return item_offset(type_item(v.module, definition))


cdef int finish_reading(Validator* v, uint32_t field, int extension, bint is_clean) except -1 nogil:
    """`is_clean` if what has been read is zero-extended already."""
    cdef bint is_byte = heap_type(field) == WASM_I8
    require(v, is_packed(field) == (extension != UNEXTENDED), "type mismatch: only a packed field is extended")
    if extension == SIGN_EXTENDED:
        emit_operation(v, DO_I32_EXTEND8_S if is_byte else DO_I32_EXTEND16_S, 0, 0)
    elif extension == ZERO_EXTENDED and not is_clean:
        emit_constant(v, WASM_I32, 0xFF if is_byte else 0xFFFF, 0)
        emit_operation(v, DO_I32_AND, 0, 0)
    return 0


# Structs

cdef int make_struct(Validator* v, uint32_t definition) except -1 nogil:
    cdef WasmDefinition* type = &v.module.types[definition]
    cdef uint32_t field, index = type.parameters.size, size = type.shared.size
    cdef int action = DO_STRUCT_ALLOCATE if size <= MAX_SMALL_CELL else DO_STRUCT_NEW_DEFAULT
    emit_operation(v, action, type_offset(v, definition), size)
    while index:
        index -= 1
        field = type.parameters.data[index]
        pop(v, unpacked(field))
        action = DO_STRUCT_INIT_REFERENCE if is_reference_type(field) else DO_STRUCT_INIT_I32 + machine_type(field)
        emit_operation(v, action, type.offsets[index], 0)
    return poll_isolate(v.reader.vm, type.parameters.size >> 4)


cdef int new_struct(Validator* v, bint is_default) except -1 nogil:
    cdef uint32_t index, definition = take_definition(&v.reader, v.module, WASM_STRUCT_FORM)
    cdef WasmCodes fields = v.module.types[definition].parameters
    if is_default:
        for index in range(fields.size):
            require_default(v, fields.data[index])
        poll_isolate(v.reader.vm, fields.size >> 4)
        emit_operation(v, DO_STRUCT_NEW_DEFAULT, type_offset(v, definition), 0)
    else:
        make_struct(v, definition)
    return push(v, reference_to(definition) | WASM_NON_NULL)


cdef int use_field(Validator* v, int code) except -1 nogil:
    cdef uint32_t definition = take_definition(&v.reader, v.module, WASM_STRUCT_FORM)
    cdef WasmDefinition* type = &v.module.types[definition]
    cdef uint32_t index = take_index(&v.reader, type.parameters.size, "unknown field")
    cdef uint32_t field = type.parameters.data[index], offset = type.offsets[index]
    if code != CODE_STRUCT_SET:
        pop(v, reference_to(definition))
        push(v, unpacked(field))
        emit_operation(v, DO_STRUCT_GET_I32 + machine_type(field), offset, 0)
        return finish_reading(v, field, code - CODE_STRUCT_GET, False)
    require_mutable(v, field)
    pop(v, unpacked(field))
    pop(v, reference_to(definition))
    return emit_operation(
        v, DO_STRUCT_SET_REFERENCE if is_reference_type(field) else DO_STRUCT_SET_I32 + machine_type(field), offset, 0
    )


# Arrays

cdef int element_kind(uint32_t element) noexcept nogil:
    """Its place in each family of operations."""
    if is_packed(element):
        return (DO_ARRAY_GET_I8 if heap_type(element) == WASM_I8 else DO_ARRAY_GET_I16) - DO_ARRAY_GET_I32
    return machine_type(element)


cdef int stash_count(Validator* v) except -1 nogil:
    cdef WasmContext model
    pop(v, WASM_I32)
    return emit_operation(v, DO_STASH_I32, <char*>&model.stashed_count - <char*>&model, 0)


cdef int stash_value(Validator* v, uint32_t type) except -1 nogil:
    cdef WasmContext model
    pop(v, type)
    return emit_operation(v, DO_STASH_I32 + machine_type(type), <char*>&model.stashed_low - <char*>&model, 0)


cdef int64_t take_source(Validator* v, uint32_t element, bint is_data) except -1 nogil:
    """A segment that can fill an array of these."""
    cdef uint32_t segment = take_data_segment(v) if is_data else take_element_segment(v)
    if is_data:
        require(v, not is_reference_type(element), "array type is not numeric or vector")
    else:
        require(v, code_matches(v.module, v.module.elements[segment].type, unpacked(element)), "type mismatch")
    return segment


cdef int new_fixed_array(Validator* v, uint32_t item, uint32_t element) except -1 nogil:
    cdef uint32_t index = take_index(&v.reader, MAX_FIXED_ELEMENTS + 1, "count exceeds the engine's limit")
    poll_isolate(v.reader.vm, index >> 4)
    emit_constant(v, WASM_I32, index, 0)
    emit_operation(v, DO_ARRAY_NEW_DEFAULT, item, 0)
    while index:
        index -= 1
        pop(v, unpacked(element))
        emit_operation(
            v, DO_ARRAY_INIT_I32 + element_kind(element), sizeof(WasmArray) + index * element_bytes(element), 0
        )
    return 0


cdef int new_array_instruction(Validator* v, int code) except -1 nogil:
    cdef uint32_t segment, definition = take_definition(&v.reader, v.module, WASM_ARRAY_FORM)
    cdef uint32_t element = v.module.types[definition].parameters.data[0], item = type_offset(v, definition)
    if code == CODE_ARRAY_NEW:
        stash_count(v)
        stash_value(v, unpacked(element))
        emit_operation(v, DO_ARRAY_NEW, item, 0)
    elif code == CODE_ARRAY_NEW_DEFAULT:
        require_default(v, element)
        pop(v, WASM_I32)
        emit_operation(v, DO_ARRAY_NEW_DEFAULT, item, 0)
    elif code == CODE_ARRAY_NEW_FIXED:
        new_fixed_array(v, item, element)
    else:
        segment = take_source(v, element, code == CODE_ARRAY_NEW_DATA)
        pop(v, WASM_I32)
        pop(v, WASM_I32)
        emit_operation(v, DO_ARRAY_NEW_DATA if code == CODE_ARRAY_NEW_DATA else DO_ARRAY_NEW_ELEM, item, segment)
    return push(v, reference_to(definition) | WASM_NON_NULL)


cdef int use_array(Validator* v, int code) except -1 nogil:
    """Each takes the array and an index first."""
    cdef uint32_t source = 0, definition = take_definition(&v.reader, v.module, WASM_ARRAY_FORM)
    cdef uint32_t element = v.module.types[definition].parameters.data[0]
    cdef int action = DO_ARRAY_GET_I32 + element_kind(element)
    if code >= CODE_ARRAY_SET:
        require_mutable(v, element)
    if code == CODE_ARRAY_SET:
        pop(v, unpacked(element))
        action = DO_ARRAY_SET_REFERENCE if is_reference_type(element) else DO_ARRAY_SET_I32 + element_kind(element)
    elif code == CODE_ARRAY_FILL:
        stash_count(v)
        stash_value(v, unpacked(element))
        action = DO_ARRAY_FILL
    elif code == CODE_ARRAY_COPY:
        source = take_definition(&v.reader, v.module, WASM_ARRAY_FORM)
        require(
            v, code_matches(v.module, v.module.types[source].parameters.data[0], element), "array types do not match"
        )
        stash_count(v)
        stash_value(v, WASM_I32)
        pop(v, reference_to(source))
        action = DO_ARRAY_COPY
    elif code > CODE_ARRAY_COPY:
        source = take_source(v, element, code == CODE_ARRAY_INIT_DATA)
        stash_count(v)
        pop(v, WASM_I32)
        action = DO_ARRAY_INIT_DATA if code == CODE_ARRAY_INIT_DATA else DO_ARRAY_INIT_ELEM
    pop(v, WASM_I32)
    pop(v, reference_to(definition))
    emit_operation(v, action, source, 0)
    if code < CODE_ARRAY_SET:
        push(v, unpacked(element))
        finish_reading(v, element, code - CODE_ARRAY_GET, True)
    return 0


# Casts

cdef int test_for(Validator* v, uint32_t source, uint32_t target) noexcept nogil:
    cdef int heap = heap_type(target)
    if code_matches(v.module, source | WASM_NON_NULL, target):
        return DO_REF_TEST_ANYTHING
    if heap == WASM_DEFINED:
        if heap_type(source) in (WASM_ANYREF, WASM_EQREF, WASM_I31REF):
            return DO_REF_TEST_DEFINED
        return DO_REF_TEST_FINAL if v.module.types[target >> WASM_INDEX_SHIFT].is_final else DO_REF_TEST_SUBTYPE
    if heap in (WASM_STRUCTREF, WASM_ARRAYREF):
        return DO_REF_TEST_STRUCT if heap == WASM_STRUCTREF else DO_REF_TEST_ARRAY
    return DO_REF_TEST_EQ if heap == WASM_EQREF else DO_REF_TEST_I31 if heap == WASM_I31REF else DO_REF_TEST_NOTHING


cdef int emit_test(Validator* v, uint32_t source, uint32_t target, bint is_cast) except -1 nogil:
    cdef WasmType* defined = resolve_code(v.module.types, target).defined
    cdef uint32_t depth = defined.count - 1 if defined != NULL else 0
    if not v.is_live:
        return 0
    return emit_operation(
        v, test_for(v, source, target) + is_cast, type_offset(v, target >> WASM_INDEX_SHIFT),
        2 * depth + (not target & WASM_NON_NULL),
    )


cdef int take_cast_type(Validator* v, bint is_nullable) except -1 nogil:
    return take_heap_type(&v.reader, v.module) | (0 if is_nullable else WASM_NON_NULL)


cdef int test_or_cast(Validator* v, bint is_cast, bint is_nullable) except -1 nogil:
    cdef uint32_t target = take_cast_type(v, is_nullable)
    cdef uint32_t source = pop(v, top_type(resolve_code(v.module.types, target)))
    push(v, target if is_cast else <uint32_t>WASM_I32)
    return emit_test(v, source, target, is_cast)


cdef int branch_on_cast(Validator* v, bint on_success) except -1 nogil:
    cdef int flags = take_byte(&v.reader)
    require(v, flags <= SOURCE_IS_NULLABLE | TARGET_IS_NULLABLE, "malformed cast flags")
    cdef Block* label = take_target(v)
    cdef uint32_t source = take_cast_type(v, flags & SOURCE_IS_NULLABLE)
    cdef uint32_t target = take_cast_type(v, flags & TARGET_IS_NULLABLE)
    cdef uint32_t rest = source | WASM_NON_NULL if flags & TARGET_IS_NULLABLE else source
    require(v, code_matches(v.module, target, source), "type mismatch in a cast")
    cdef uint32_t actual = pop(v, source)
    emit_operation(v, DO_PICK, stack_height(v), 0)
    emit_test(v, actual, target, False)
    branch_with_reference(v, label, DO_JUMP_IF if on_success else DO_JUMP_UNLESS, target if on_success else rest)
    return push(v, rest if on_success else target)


cdef int convert(Validator* v, uint32_t source, uint32_t target) except -1 nogil:
    """Both are held alike."""
    cdef uint32_t actual = pop(v, source)
    return push(v, target | (WASM_NON_NULL if actual == WASM_UNKNOWN else actual & WASM_NON_NULL))


cdef int apply_unary(Validator* v, int action, uint32_t operand, uint32_t result) except -1 nogil:
    pop(v, operand)
    push(v, result)
    return emit_operation(v, action, 0, 0)


cdef int aggregate_instruction(Validator* v) except -1 nogil:
    cdef uint32_t code = take_index(&v.reader, CODE_I31_GET_U + 1, "illegal opcode")
    require(
        v,
        not v.is_constant or code <= CODE_STRUCT_NEW_DEFAULT or CODE_ARRAY_NEW <= code <= CODE_ARRAY_NEW_FIXED
        or CODE_ANY_CONVERT_EXTERN <= code <= CODE_REF_I31,
        "constant expression required",
    )
    if code <= CODE_STRUCT_NEW_DEFAULT:
        return new_struct(v, code == CODE_STRUCT_NEW_DEFAULT)
    elif code <= CODE_STRUCT_SET:
        return use_field(v, code)
    elif code <= CODE_ARRAY_NEW_ELEM:
        return new_array_instruction(v, code)
    elif code == CODE_ARRAY_LEN:
        return apply_unary(v, DO_ARRAY_LEN, WASM_ARRAYREF, WASM_I32)
    elif code <= CODE_ARRAY_INIT_ELEM:
        return use_array(v, code)
    elif code <= CODE_REF_CAST_NULL:
        return test_or_cast(v, code >= CODE_REF_CAST, code in (CODE_REF_TEST_NULL, CODE_REF_CAST_NULL))
    elif code <= CODE_BR_ON_CAST_FAIL:
        return branch_on_cast(v, code == CODE_BR_ON_CAST)
    elif code == CODE_ANY_CONVERT_EXTERN:
        return convert(v, WASM_EXTERNREF, WASM_ANYREF)
    elif code == CODE_EXTERN_CONVERT_ANY:
        return convert(v, WASM_ANYREF, WASM_EXTERNREF)
    elif code == CODE_REF_I31:
        return apply_unary(v, DO_REF_I31, WASM_I32, WASM_I31REF | WASM_NON_NULL)
    return apply_unary(v, DO_I31_GET_S if code == CODE_I31_GET_S else DO_I31_GET_U, WASM_I31REF, WASM_I32)

"""The JSON object: https://tc39.es/ecma262/#sec-json-object"""

from libc.stdint cimport int64_t

from jsengine.base.text cimport Text, text_at
from jsengine.builtins.define cimport define_intrinsic_object, define_method
from jsengine.builtins.structured.json_parse cimport (
    JSON_RECORD_DETAIL, JSON_RECORD_VALUE, JSON_SHAPE_COUNT, parse_json, parse_json_record,
)
from jsengine.builtins.structured.json_stringify cimport stringify_json
from jsengine.heap.core_cells_gen cimport Code, Function, KIND_FUNCTION, Key, Object, String, Value, Vector
from jsengine.heap.numbers_cells_gen cimport KIND_RAW_JSON, RawJson
from jsengine.heap.value cimport UNDEFINED, from_bool, has_kind, is_object
from jsengine.interpreter.activation cimport CODE_NEEDS_ARGUMENT_LIST
from jsengine.interpreter.frames cimport prepare_code
from jsengine.objects.atoms cimport EMPTY_STRING, string_key
from jsengine.objects.intrinsics_gen cimport JSON_OBJECT, JSON_SHAPES
from jsengine.objects.isolate cimport Arguments, Isolate, argument, check_recursion, set_intrinsic
from jsengine.objects.names_gen cimport NAME_rawJSON, NAME_source
from jsengine.objects.object cimport add_property, is_callable, lock_object, new_object, new_plain_object
from jsengine.objects.property_table cimport CONFIGURABLE, DEFAULT_ATTRIBUTES, WRITABLE
from jsengine.objects.string cimport text_of
from jsengine.objects.vector cimport new_old_vector
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, data_descriptor, define_own_property, delete_property, ordinary_get_own_property,
)
from jsengine.runtime.errors cimport throw_syntax_error
from jsengine.runtime.operations.calls cimport call3
from jsengine.runtime.operations.conversions cimport integer_key, key_to_value, to_string
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys
from jsengine.runtime.operations.operators cimport same_value
from jsengine.runtime.operations.properties cimport get_property, is_array, length_of_array_like


cdef bint can_see_context(Isolate* vm, Value reviver) except -1 nogil:
    """Most revivers cannot reach their third argument, which spares recording the source text of every value."""
    if not has_kind(reviver, KIND_FUNCTION):
        return True
    cdef Code* code = (<Function*>reviver).code
    prepare_code(vm, code)
    return code.parameter_count > 2 or code.flags & CODE_NEEDS_ARGUMENT_LIST != 0


cdef int revive_member(Isolate* vm, Value reviver, Object* holder, Key key, Object* records) except -1 nogil:
    cdef Descriptor descriptor
    cdef bint is_recorded = records != NULL and ordinary_get_own_property(vm, records, key, &descriptor)
    cdef Value revived = internalize(vm, reviver, holder, key, <Vector*>descriptor.value if is_recorded else NULL)
    if revived == UNDEFINED:
        return delete_property(vm, holder, key)
    descriptor = data_descriptor(revived, DEFAULT_ATTRIBUTES)
    return define_own_property(vm, holder, key, &descriptor)


cdef int revive_members(Isolate* vm, Value reviver, Object* holder, Object* records) except -1 nogil:
    cdef Vector* names
    cdef int64_t length, index
    check_recursion(vm)
    if is_array(vm, <Value>holder):
        length = length_of_array_like(vm, holder)
        for index in range(length):
            revive_member(vm, reviver, holder, integer_key(vm, index), records)
    else:
        names = enumerable_own_keys(vm, holder)
        for index in range(names.capacity):
            revive_member(vm, reviver, holder, string_key(vm, <String*>names.items[index]), records)
    return 0


cdef Value internalize(Isolate* vm, Value reviver, Object* holder, Key key, Vector* record) except NULL nogil:
    # https://tc39.es/ecma262/#sec-internalizejsonproperty
    cdef Value value = get_property(vm, holder, key)
    cdef Object* context = new_plain_object(vm)
    cdef Value detail = NULL
    if record and same_value(vm, record.items[<int>JSON_RECORD_VALUE], value):
        detail = record.items[<int>JSON_RECORD_DETAIL]
    if is_object(value):
        revive_members(vm, reviver, <Object*>value, <Object*>detail)
    elif detail:
        add_property(vm, context, NAME_source, detail, DEFAULT_ATTRIBUTES)
    return call3(vm, reviver, <Value>holder, key_to_value(vm, key), value, <Value>context)


cdef Value parse(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-json.parse
    cdef String* source = to_string(vm, argument(args, 0))
    if not is_callable(argument(args, 1)):
        return parse_json(vm, source)
    cdef Vector* record = parse_json_record(vm, source) if can_see_context(vm, argument(args, 1)) else NULL
    cdef Value value = record.items[<int>JSON_RECORD_VALUE] if record else parse_json(vm, source)
    cdef Object* root = new_plain_object(vm)
    add_property(vm, root, <Key>EMPTY_STRING, value, DEFAULT_ATTRIBUTES)
    return internalize(vm, argument(args, 1), root, <Key>EMPTY_STRING, record)


cdef Value stringify(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-json.stringify
    return stringify_json(vm, argument(args, 0), argument(args, 1), argument(args, 2))


cdef Value raw_json(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-json.rawjson
    cdef String* source = to_string(vm, argument(args, 0))
    cdef Text text = text_of(source)
    if is_object(parse_json(vm, source)) or text_at(text, 0) <= c' ' or text_at(text, text.length - 1) <= c' ':
        return throw_syntax_error(vm, "Invalid value for JSON.rawJSON")
    cdef Object* result = new_object(vm, KIND_RAW_JSON, NULL)
    (<RawJson*>result).text = source
    add_property(vm, result, NAME_rawJSON, <Value>source, DEFAULT_ATTRIBUTES)
    lock_object(vm, result, WRITABLE | CONFIGURABLE)
    return <Value>result


cdef Value is_raw_json(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-json.israwjson
    return from_bool(has_kind(argument(args, 0), KIND_RAW_JSON))


cdef void install_json(Isolate* vm) noexcept nogil:
    cdef Object* holder = define_intrinsic_object(vm, JSON_OBJECT, "JSON")
    set_intrinsic(vm, JSON_SHAPES, new_old_vector(vm, JSON_SHAPE_COUNT))
    define_method(vm, holder, "parse", parse, 2)
    define_method(vm, holder, "stringify", stringify, 3)
    define_method(vm, holder, "rawJSON", raw_json, 1)
    define_method(vm, holder, "isRawJSON", is_raw_json, 1)

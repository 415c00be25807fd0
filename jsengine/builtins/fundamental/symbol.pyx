"""Symbols: https://tc39.es/ecma262/#sec-symbol-objects

The registry belongs to the isolate: an object without a prototype, whose keys are the descriptions.
"""

from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_method, define_value, require_this,
)
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, KIND_SYMBOL_OBJECT, Key, Object, String, Symbol, Value, Wrapper
from jsengine.heap.value cimport UNDEFINED, is_symbol
from jsengine.objects.atoms cimport EMPTY_STRING, SYMBOL_IS_REGISTERED, ascii_key, new_symbol, string_key
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport ROOT_SYMBOL_REGISTRY, SYMBOL_CONSTRUCTOR, SYMBOL_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, get_root, set_root
from jsengine.objects.names_gen cimport (
    SYMBOL_asyncDispose, SYMBOL_asyncIterator, SYMBOL_dispose, SYMBOL_hasInstance, SYMBOL_isConcatSpreadable,
    SYMBOL_iterator, SYMBOL_match, SYMBOL_matchAll, SYMBOL_replace, SYMBOL_search, SYMBOL_species, SYMBOL_split,
    SYMBOL_toPrimitive, SYMBOL_toStringTag, SYMBOL_unscopables,
)
from jsengine.objects.object cimport add_property, new_object, private_shape
from jsengine.objects.property_table cimport CONFIGURABLE
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, ordinary_get_own_property
from jsengine.runtime.errors cimport format_message, throw_type_error
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.properties cimport create_data_property


cdef Value construct_symbol(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-symbol-description
    cdef String* description = NULL
    if args.new_target != UNDEFINED:
        return throw_type_error(vm, "Symbol is not a constructor")
    if argument(args, 0) != UNDEFINED:
        description = to_string(vm, args.values[0])
    return <Value>new_symbol(vm, description, 0)


cdef Value symbol_for(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-symbol.for
    return registered_symbol(vm, to_string(vm, argument(args, 0)))


cdef Value registered_symbol(Isolate* vm, String* description) except NULL nogil:
    cdef Key key = string_key(vm, description)
    cdef Object* registry = <Object*>get_root(vm, ROOT_SYMBOL_REGISTRY)
    if registry == NULL:
        registry = new_object(vm, KIND_OBJECT, NULL)
        private_shape(vm, registry)
        set_root(vm, ROOT_SYMBOL_REGISTRY, registry)
    cdef Descriptor found
    if ordinary_get_own_property(vm, registry, key, &found):
        return found.value
    cdef Value symbol = <Value>new_symbol(vm, description, SYMBOL_IS_REGISTERED)
    create_data_property(vm, registry, key, symbol)
    return symbol


cdef Value key_for(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-symbol.keyfor
    if not is_symbol(argument(args, 0)):
        return throw_type_error(vm, "%v is not a symbol", argument(args, 0))
    cdef Symbol* symbol = <Symbol*>args.values[0]
    return <Value>symbol.description if symbol.flags & SYMBOL_IS_REGISTERED else UNDEFINED


cdef Value this_symbol_value(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-thissymbolvalue
    if is_symbol(args.this):
        return args.this
    return (<Wrapper*>require_this(vm, args, KIND_SYMBOL_OBJECT)).primitive


cdef Value get_description(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-symbol.prototype.description
    cdef Symbol* symbol = <Symbol*>this_symbol_value(vm, args)
    return <Value>symbol.description if symbol.description != NULL else UNDEFINED


cdef String* symbol_descriptive_string(Isolate* vm, Symbol* symbol) except NULL nogil:
    # https://tc39.es/ecma262/#sec-symboldescriptivestring
    return format_message(vm, "Symbol(%t)", symbol.description if symbol.description != NULL else EMPTY_STRING, NULL)


cdef Value symbol_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-symbol.prototype.tostring
    return <Value>symbol_descriptive_string(vm, <Symbol*>this_symbol_value(vm, args))


cdef void install_symbol(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, SYMBOL_PROTOTYPE, "Symbol")
    cdef Object* constructor = define_constructor(vm, SYMBOL_CONSTRUCTOR, "Symbol", construct_symbol, 0, prototype)
    define_method(vm, constructor, "for", symbol_for, 1)
    define_method(vm, constructor, "keyFor", key_for, 1)
    define_value(vm, constructor, "asyncDispose", SYMBOL_asyncDispose, 0)
    define_value(vm, constructor, "asyncIterator", SYMBOL_asyncIterator, 0)
    define_value(vm, constructor, "dispose", SYMBOL_dispose, 0)
    define_value(vm, constructor, "hasInstance", SYMBOL_hasInstance, 0)
    define_value(vm, constructor, "isConcatSpreadable", SYMBOL_isConcatSpreadable, 0)
    define_value(vm, constructor, "iterator", SYMBOL_iterator, 0)
    define_value(vm, constructor, "match", SYMBOL_match, 0)
    define_value(vm, constructor, "matchAll", SYMBOL_matchAll, 0)
    define_value(vm, constructor, "replace", SYMBOL_replace, 0)
    define_value(vm, constructor, "search", SYMBOL_search, 0)
    define_value(vm, constructor, "species", SYMBOL_species, 0)
    define_value(vm, constructor, "split", SYMBOL_split, 0)
    define_value(vm, constructor, "toPrimitive", SYMBOL_toPrimitive, 0)
    define_value(vm, constructor, "toStringTag", SYMBOL_toStringTag, 0)
    define_value(vm, constructor, "unscopables", SYMBOL_unscopables, 0)

    define_method(vm, prototype, "toString", symbol_to_string, 0)
    define_method(vm, prototype, "valueOf", this_symbol_value, 0)
    define_accessor(vm, prototype, "description", get_description, NULL)
    cdef void* convert = new_native_function(vm, this_symbol_value, ascii_key(vm, "[Symbol.toPrimitive]"), 1, 0)
    add_property(vm, prototype, SYMBOL_toPrimitive, <Value>convert, CONFIGURABLE)

"""Defining builtins, and the checks that many of them begin with."""

from libc.string cimport memcpy, strlen

from jsengine.base.platform cimport fatal, unlikely
from jsengine.base.text cimport Text, text_equals, text_slice
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, Key, NativeFunction, Object, String, Symbol, Value
from jsengine.heap.value cimport UNDEFINED, has_kind
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.function cimport new_native_function
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, set_intrinsic
from jsengine.objects.names_gen cimport (
    NAME_constructor, NAME_prototype, SYMBOL_asyncDispose, SYMBOL_asyncIterator, SYMBOL_dispose, SYMBOL_hasInstance,
    SYMBOL_isConcatSpreadable, SYMBOL_iterator, SYMBOL_match, SYMBOL_matchAll, SYMBOL_replace, SYMBOL_search,
    SYMBOL_species, SYMBOL_split, SYMBOL_toPrimitive, SYMBOL_toStringTag, SYMBOL_unscopables,
)
from jsengine.objects.object cimport OBJECT_CONSTRUCTOR, add_property, new_accessor, new_object, private_shape
from jsengine.objects.property_table cimport CONFIGURABLE, HIDDEN_ATTRIBUTES, IS_ACCESSOR
from jsengine.objects.shape cimport SHAPE_DICTIONARY
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport throw_type_error

cdef enum:
    LONGEST_NAME = 96


cdef Key key_named(Isolate* vm, const char* name) noexcept nogil:
    if name[0] != c'[':
        return ascii_key(vm, name)
    cdef Key[15] symbols = [
        SYMBOL_iterator, SYMBOL_species, SYMBOL_toStringTag, SYMBOL_hasInstance, SYMBOL_toPrimitive,
        SYMBOL_unscopables, SYMBOL_match, SYMBOL_matchAll, SYMBOL_replace, SYMBOL_search, SYMBOL_split,
        SYMBOL_asyncIterator, SYMBOL_dispose, SYMBOL_asyncDispose, SYMBOL_isConcatSpreadable,
    ]
    cdef Text wanted = Text(name + 1, strlen(name) - 2, False)
    cdef String* description
    cdef int index
    for index in range(15):
        description = (<Symbol*>symbols[index]).description
        if text_equals(text_slice(text_of(description), strlen("Symbol."), description.length), wanted):
            return symbols[index]
    fatal("jsengine: no such well-known symbol")
    return NULL


cdef Key function_name(Isolate* vm, const char* prefix, const char* name) noexcept nogil:
    cdef char[LONGEST_NAME] text
    cdef size_t length = strlen(prefix)
    memcpy(text, prefix, length)
    if name[0] == c'[':
        memcpy(&text[length], <const char*>"[Symbol.", 8)
        length += 8
        name += 1
    memcpy(&text[length], name, strlen(name) + 1)
    return ascii_key(vm, text)


cdef void define_value(Isolate* vm, Object* holder, const char* name, void* value, int attributes) noexcept nogil:
    add_builtin_property(vm, holder, key_named(vm, name), value, attributes)


cdef void add_builtin_property(Isolate* vm, Object* holder, Key key, void* value, int attributes) noexcept nogil:
    # No other object will have this one's properties, so shapes for each step would be wasted.
    if not holder.shape.flags & SHAPE_DICTIONARY:
        private_shape(vm, holder)
    add_property(vm, holder, key, <Value>value, attributes)


cdef Object* define_derived_object(
    Isolate* vm, int number, const char* tag, int kind, Object* prototype
) noexcept nogil:
    cdef Object* created = new_object(vm, kind, prototype)
    set_intrinsic(vm, number, created)
    if tag != NULL:
        add_builtin_property(vm, created, SYMBOL_toStringTag, ascii_key(vm, tag), CONFIGURABLE)
    return created


cdef Object* define_intrinsic_object(Isolate* vm, int number, const char* tag) noexcept nogil:
    return define_derived_object(vm, number, tag, KIND_OBJECT, vm.realm.object_prototype)


cdef NativeFunction* define_intrinsic_function(
    Isolate* vm, int number, const char* name, Entry entry, int length
) noexcept nogil:
    cdef NativeFunction* function = new_native_function(vm, entry, function_name(vm, "", name), length, 0)
    set_intrinsic(vm, number, function)
    return function


cdef Object* define_constructor(
    Isolate* vm, int number, const char* name, Entry entry, int length, Object* prototype
) noexcept nogil:
    cdef Object* constructor = <Object*>define_intrinsic_function(vm, number, name, entry, length)
    constructor.flags |= OBJECT_CONSTRUCTOR
    if prototype != NULL:
        add_builtin_property(vm, constructor, NAME_prototype, prototype, 0)
        add_builtin_property(vm, prototype, NAME_constructor, constructor, HIDDEN_ATTRIBUTES)
    return constructor


cdef NativeFunction* define_method(
    Isolate* vm, Object* holder, const char* name, Entry entry, int length
) noexcept nogil:
    cdef Key key = key_named(vm, name)
    cdef Key own_name = function_name(vm, "", name) if name[0] == c'[' else key
    cdef NativeFunction* function = new_native_function(vm, entry, own_name, length, 0)
    add_builtin_property(vm, holder, key, function, HIDDEN_ATTRIBUTES)
    return function


cdef NativeFunction* define_accessor(
    Isolate* vm, Object* holder, const char* name, Entry getter, Entry setter
) noexcept nogil:
    cdef NativeFunction* get = new_native_function(vm, getter, function_name(vm, "get ", name), 0, 0)
    cdef Value set = UNDEFINED
    if setter != NULL:
        set = <Value>new_native_function(vm, setter, function_name(vm, "set ", name), 1, 0)
    define_value(vm, holder, name, new_accessor(vm, <Value>get, set), IS_ACCESSOR | CONFIGURABLE)
    return get


cdef Value return_this(Isolate* vm, Arguments* args) except NULL nogil:
    return args.this


cdef void define_species(Isolate* vm, Object* constructor) noexcept nogil:
    define_accessor(vm, constructor, "[species]", return_this, NULL)


cdef int variant_of(Arguments* args) noexcept nogil:
    return (<NativeFunction*>args.callee).variant


cdef void* require_this(Isolate* vm, Arguments* args, int kind) except NULL nogil:
    if unlikely(not has_kind(args.this, kind)):
        throw_type_error(
            vm, "Method %k called on incompatible receiver %v", (<NativeFunction*>args.callee).name, args.this
        )
    return args.this


cdef int require_new(Isolate* vm, Arguments* args) except -1 nogil:
    if args.new_target == UNDEFINED:
        throw_type_error(vm, "Constructor %k requires 'new'", (<NativeFunction*>args.callee).name)
    return 0

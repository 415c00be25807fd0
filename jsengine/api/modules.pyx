# jsengine: python
"""What the host's module loader needs of the engine: compiling, finding and running modules, and further realms."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.api.contexts cimport run_module_detachably
from jsengine.api.entry cimport ContextState, Operation, Turn, new_turn, perform, run_function
from jsengine.api.values.handles cimport Handle, object_handle, opaque_handle
from jsengine.api.values.inbound cimport js_key, js_string, js_text
from jsengine.api.values.outbound cimport python_string, python_value
from jsengine.base.platform cimport keep_alive
from jsengine.base.text cimport ascii_text, text_equals
from jsengine.builtins.define cimport define_method
from jsengine.builtins.realm cimport new_realm
from jsengine.builtins.registry_gen cimport INTRINSIC_SOURCES
from jsengine.builtins.structured.json_parse cimport parse_json
from jsengine.bytecode.compile cimport COMPILE_MODULE, COMPILE_SCRIPT
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.heap.core_cells_gen cimport Code, KIND_ARRAY, KIND_OBJECT, Key, Object, Realm, String, Value, Vector
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.value cimport TRUE, UNDEFINED, has_kind, is_object, is_string
from jsengine.objects.atoms cimport string_key
from jsengine.objects.intrinsics_gen cimport INTRINSIC_COUNT
from jsengine.objects.isolate cimport Arguments, Isolate, argument, check_recursion, handle_value, intrinsic
from jsengine.objects.names_gen cimport PRIVATE_realm
from jsengine.objects.object cimport get_private, new_object, remove_property
from jsengine.objects.property_table cimport find_slot
from jsengine.objects.string cimport flatten, text_of
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.execution.evaluate cimport compile_code, compile_commonjs_function, run_global_code
from jsengine.runtime.modules.module_namespace cimport marked_namespace
from jsengine.runtime.modules.modules cimport (
    add_foreign_module, find_module, get_module_namespace, new_foreign_module, new_source_module,
)
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys
from jsengine.runtime.operations.properties cimport get_property, has_own_property

from jsengine.api.primitives import BUILTIN_GLOBALS


cdef inline object run(ContextState context, Operation operation, object subject, object detail):
    return perform(context, operation, subject, <void*>detail, NULL)


cdef inline Module* module_of(Isolate* vm, Handle handle) noexcept:
    return <Module*>handle_value(vm, handle.handle)


cdef String* optional_string(Isolate* vm, object text) except? NULL:
    return NULL if text is None else js_string(vm, text)


cdef object look_up_module(ContextState context, Isolate* vm, object name, void* type):
    cdef String* type_string = optional_string(vm, <object>type)
    cdef Module* module = find_module(vm, js_string(vm, name), type_string)
    return None if module == NULL else opaque_handle(context, vm, <Value>module)


def known_module(ContextState context, str name, type):
    return run(context, look_up_module, name, type)


cdef object compile_module(ContextState context, Isolate* vm, object name, void* source):
    cdef String* filename = js_string(vm, name)
    cdef Code* code = compile_code(vm, js_text(vm, <object>source), text_of(filename), COMPILE_MODULE)
    cdef Module* module = new_source_module(vm, filename, <FunctionTemplate*>code.template)
    keep_alive(code)
    return opaque_handle(context, vm, <Value>module)


def source_module(ContextState context, str name, str source):
    return run(context, compile_module, name, source)


cdef object provide_module(ContextState context, Isolate* vm, object provider, void* description):
    name, type, is_commonjs = <tuple>description
    cdef String* type_string = optional_string(vm, type)
    cdef Object* source = <Object*>handle_value(vm, (<Handle>provider).handle)
    cdef Module* module = new_foreign_module(vm, js_string(vm, name), source, type is None)
    return opaque_handle(context, vm, <Value>add_foreign_module(vm, module, type_string, is_commonjs))


def foreign_module(Handle provider, str name, type, bint is_commonjs):
    """A module whose default export is `provider.exportsOf(name)`. Without a `type`, its properties are exported too.

    CommonJS runs in its turn, and any other at once.
    """
    return run(provider.context, provide_module, provider, (name, type, is_commonjs))


cdef object compile_function(ContextState context, Isolate* vm, object name, void* source):
    cdef String* filename = js_string(vm, name)
    return object_handle(
        context, vm, <Object*>compile_commonjs_function(vm, js_text(vm, <object>source), text_of(filename))
    )


def commonjs_function(ContextState context, str name, str source):
    """The function of `exports`, `require`, `module`, `__filename` and `__dirname` whose body is the source."""
    return run(context, compile_function, name, source)


cdef object start_module(ContextState context, Isolate* vm, object module, void* unused):
    return opaque_handle(context, vm, <Value>run_module_detachably(vm, module_of(vm, module)))


def evaluate_module(Handle module):
    """Links it and starts it. Gives the promise of its evaluation."""
    return run(module.context, start_module, module, None)


cdef object read_namespace(ContextState context, Isolate* vm, object module, void* is_marked):
    if <object>is_marked:
        return object_handle(context, vm, marked_namespace(vm, module_of(vm, module)))
    return object_handle(context, vm, get_module_namespace(vm, module_of(vm, module)))


def module_namespace(Handle module, bint is_marked=False):
    """If `is_marked`, a new namespace that also has `__esModule`."""
    return run(module.context, read_namespace, module, is_marked)


cdef object copy_of_json(ContextState context, Isolate* vm, Value value):
    """Unlike python_copy, this looks at no prototype, which scripts may have changed."""
    cdef Vector* keys
    cdef uint32_t index
    if not is_object(value):
        return python_value(context, vm, value)
    check_recursion(vm)
    keys = enumerable_own_keys(vm, <Object*>value)
    members = {}
    for index in range(keys.capacity):
        members[python_string(vm, <String*>keys.items[index])] = copy_of_json(
            context, vm, get_property(vm, <Object*>value, string_key(vm, <String*>keys.items[index]))
        )
    return list(members.values()) if has_kind(value, KIND_ARRAY) else members


cdef object read_members(ContextState context, Isolate* vm, object text, void* names):
    cdef Value parsed = parse_json(vm, js_string(vm, text))
    cdef Key key
    members = {}
    for name in <tuple>names:
        key = js_key(context, vm, name)
        if is_object(parsed) and has_own_property(vm, <Object*>parsed, key):
            members[name] = copy_of_json(context, vm, get_property(vm, <Object*>parsed, key))
    return members


def parse_json_members(ContextState context, str text, tuple names):
    """Those members of a JSON object. To import Python's `json` would take longer than to load most packages."""
    return run(context, read_members, text, names)


# For each first letter, a bit for each length that the name of a builtin has.
cdef uint32_t[256] BUILTIN_LENGTHS
cdef frozenset BUILTIN_NAMES = frozenset(BUILTIN_GLOBALS) - {"eval"}
cdef str builtin_name
for builtin_name in BUILTIN_NAMES:
    BUILTIN_LENGTHS[ord(builtin_name[0])] |= 1 << len(builtin_name)


cdef inline bint is_in_word(unsigned char byte) noexcept:
    return c"a" <= byte | 32 <= c"z" or c"0" <= byte <= c"9" or byte == c"_"


def mentioned_builtins(bytes source):
    """The language's globals that a host script has as words, outside lines that are comments."""
    cdef const unsigned char* at = source
    cdef const unsigned char* word
    cdef bint starts_line = True
    found = {}
    while at[0]:
        word = at
        if starts_line and at[0] == c"/" and at[1] == c"/":
            while at[0] and at[0] != c"\n":
                at += 1
            continue
        while is_in_word(at[0]):
            at += 1
        if at == word:
            at += 1
        elif at - word < 32 and BUILTIN_LENGTHS[word[0]] >> (at - word) & 1:
            found[word[:at - word].decode("ascii")] = None
        starts_line = word[0] == c"\n" or (starts_line and word[0] == c" ")
    return [name for name in found if name in BUILTIN_NAMES]


# Realms, for node/vm.js. One has the language's globals and nothing of the host's, and is known by its global object.

cdef Realm* realm_of(Isolate* vm, Value global_object) except NULL nogil:
    cdef Value realm = get_private(<Object*>global_object, PRIVATE_realm) if is_object(global_object) else NULL
    if realm == NULL:
        throw_type_error(vm, "%v is not a global object", global_object)
    return <Realm*>realm


cdef Value create_realm(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Realm* current = vm.realm
    cdef Object* global_object = new_realm(vm).global_object
    vm.realm = current
    return <Value>global_object


cdef Value evaluate_in_realm(Isolate* vm, Arguments* args) except NULL nogil:
    """(globalObject, source, filename, runs)"""
    cdef Realm* current = vm.realm
    cdef Realm* realm = realm_of(vm, argument(args, 0))
    cdef String* source = flatten(vm, to_string(vm, argument(args, 1)))
    cdef String* filename = flatten(vm, to_string(vm, argument(args, 2)))
    cdef Code* code
    vm.realm = realm
    try:
        code = compile_code(vm, text_of(source), text_of(filename), COMPILE_SCRIPT)
        return run_global_code(vm, code) if argument(args, 3) == TRUE else UNDEFINED
    finally:
        vm.realm = current


cdef Value remove_global(Isolate* vm, Arguments* args) except NULL nogil:
    """(globalObject, name): deletes it even if `var` declared it."""
    cdef Object* holder = realm_of(vm, argument(args, 0)).global_object
    cdef int32_t slot = -1
    if is_string(argument(args, 1)):
        slot = find_slot(holder.shape, string_key(vm, <String*>args.values[1]))
    if slot >= 0:
        remove_property(vm, holder, slot)
    return UNDEFINED


cdef Value builtin_of(Isolate* vm, Arguments* args) except NULL nogil:
    """(globalObject, name): what that global of the language was at first."""
    cdef Realm* current = vm.realm
    cdef Realm* realm = realm_of(vm, argument(args, 0))
    cdef String* name = flatten(vm, to_string(vm, argument(args, 1)))
    cdef int number
    vm.realm = realm
    try:
        for number in range(INTRINSIC_COUNT):
            if INTRINSIC_SOURCES[number].global_name != NULL:
                if text_equals(text_of(name), ascii_text(INTRINSIC_SOURCES[number].global_name)):
                    return <Value>intrinsic(vm, number)
        return UNDEFINED
    finally:
        vm.realm = current


cdef object create_realm_functions(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef Object* functions = new_object(vm, KIND_OBJECT, NULL)
    define_method(vm, functions, "builtinOf", builtin_of, 2)
    define_method(vm, functions, "createRealm", create_realm, 0)
    define_method(vm, functions, "evaluate", evaluate_in_realm, 4)
    define_method(vm, functions, "removeGlobal", remove_global, 2)
    return object_handle(context, vm, functions)


def realm_functions(ContextState context):
    """An object with `builtinOf`, `createRealm`, `evaluate` and `removeGlobal`."""
    return run(context, create_realm_functions, None, None)


cdef object call_for_effect(ContextState context, Isolate* vm, object function, void* unused):
    run_function(vm, handle_value(vm, (<Handle>function).handle), UNDEFINED, NULL, 0)


def call_within(Handle function, double seconds):
    """Raises TimeLimitError after that long, if the running call's own limit does not come first."""
    cdef Turn turn = new_turn(function.context, seconds)
    perform(function.context, call_for_effect, function, NULL, &turn)

"""An instance is little more than a pointer to its service."""

from libc.string cimport strcat, strcpy

from jsengine.base.platform cimport unlikely
from jsengine.builtins.define cimport (
    define_constructor, define_intrinsic_object, define_method, require_new, require_this,
)
from jsengine.builtins.intl.environment cimport require_icu
from jsengine.builtins.intl.negotiation cimport ServiceMaker, supported_locales_of
from jsengine.builtins.intl.words cimport describe, word
from jsengine.heap.core_cells_gen cimport Key, NativeFunction, Object, String, Value
from jsengine.heap.intl_cells_gen cimport (
    IntlObject, IntlService, KIND_COLLATOR, KIND_DATE_TIME_FORMAT, KIND_NUMBER_FORMAT,
)
from jsengine.heap.value cimport UNDEFINED, has_kind
from jsengine.objects.atoms cimport EMPTY_STRING, new_symbol
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport INTL_DISPLAY_NAMES_CONSTRUCTOR, INTL_FALLBACK_SYMBOL
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, intrinsic, set_intrinsic, store
from jsengine.objects.object cimport new_plain_object
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, data_descriptor
from jsengine.runtime.operations.calls cimport create_from_constructor
from jsengine.runtime.operations.operators cimport ordinary_has_instance
from jsengine.runtime.operations.properties cimport define_property_or_throw, get_property

cdef enum:
    LONGEST_TAG_NAME = 32


cdef void install_instances(Isolate* vm) noexcept nogil:
    set_intrinsic(vm, INTL_FALLBACK_SYMBOL, new_symbol(vm, <String*>word(vm, "IntlLegacyConstructedSymbol"), 0))


cdef Object* define_service(Isolate* vm, int number, const char* name, Entry construct, Entry resolved) noexcept nogil:
    cdef char[LONGEST_TAG_NAME] tag
    cdef Object* prototype = define_intrinsic_object(vm, number + 1, strcat(strcpy(tag, "Intl."), name))
    cdef int length = 2 if number == INTL_DISPLAY_NAMES_CONSTRUCTOR else 0
    cdef Object* constructor = define_constructor(vm, number, name, construct, length, prototype)
    define_method(vm, constructor, "supportedLocalesOf", supported_locales_of, 1)
    define_method(vm, prototype, "resolvedOptions", resolved, 0)
    return prototype


cdef Value construct_service(
    Isolate* vm, Arguments* args, int kind, int prototype, ServiceMaker make
) except NULL nogil:
    if kind not in (KIND_COLLATOR, KIND_DATE_TIME_FORMAT, KIND_NUMBER_FORMAT):
        require_new(vm, args)
    cdef IntlObject* instance = <IntlObject*>create_from_constructor(vm, args.new_target, kind, prototype)
    store(vm, instance, &instance.service, make(vm, argument(args, 0), argument(args, 1), UNDEFINED))
    return <Value>instance


cdef IntlService* this_service(Isolate* vm, Arguments* args, int kind) except NULL nogil:
    cdef IntlObject* instance = <IntlObject*>require_this(vm, args, kind)
    if unlikely(instance.service.handles == NULL):
        require_icu(vm)
    return instance.service


cdef Object* describe_service(Isolate* vm, IntlService* service, const char* names) except NULL nogil:
    cdef Object* options = new_plain_object(vm)
    describe(vm, options, service.settings, names)
    return options


cdef Value bind_once(Isolate* vm, IntlObject* instance, Entry entry, int length) noexcept nogil:
    cdef NativeFunction* function
    if instance.bound == NULL:
        function = new_native_function(vm, entry, <Key>EMPTY_STRING, length, 1)
        store(vm, function, &function.captures[0], instance.service)
        store(vm, instance, &instance.bound, function)
    return instance.bound


cdef IntlService* bound_service(Isolate* vm, Arguments* args) except NULL nogil:
    cdef IntlService* service = <IntlService*>(<NativeFunction*>args.callee).captures[0]
    if unlikely(service.handles == NULL):
        require_icu(vm)
    return service


cdef Value chain_legacy(Isolate* vm, Arguments* args, Value instance) except NULL nogil:
    # https://tc39.es/ecma402/#sec-chainnumberformat
    cdef Descriptor descriptor = data_descriptor(instance, 0)
    if args.new_target != UNDEFINED or not ordinary_has_instance(vm, <Value>args.callee, args.this):
        return instance
    define_property_or_throw(vm, <Object*>args.this, <Key>intrinsic(vm, INTL_FALLBACK_SYMBOL), &descriptor)
    return args.this


cdef IntlObject* unwrap_legacy(Isolate* vm, Arguments* args, int kind, int constructor) except NULL nogil:
    # https://tc39.es/ecma402/#sec-unwrapnumberformat
    cdef Arguments unwrapped = args[0]
    if not has_kind(args.this, kind) and ordinary_has_instance(vm, <Value>intrinsic(vm, constructor), args.this):
        unwrapped.this = get_property(vm, <Object*>args.this, <Key>intrinsic(vm, INTL_FALLBACK_SYMBOL))
    return <IntlObject*>require_this(vm, &unwrapped, kind)

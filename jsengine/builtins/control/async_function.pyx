"""https://tc39.es/ecma262/#sec-async-function-objects"""

from jsengine.builtins.define cimport define_constructor, define_derived_object, define_value, variant_of
from jsengine.bytecode.format cimport FUNCTION_ASYNC
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, NativeFunction, Object, Value
from jsengine.objects.intrinsics_gen cimport ASYNC_FUNCTION_CONSTRUCTOR, ASYNC_FUNCTION_PROTOTYPE, FUNCTION_FUNCTION
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic
from jsengine.objects.object cimport change_prototype
from jsengine.objects.property_table cimport CONFIGURABLE
from jsengine.runtime.execution.evaluate cimport create_dynamic_function


cdef Value construct_coroutine_function(Isolate* vm, Arguments* args) except NULL nogil:
    return create_dynamic_function(vm, args, variant_of(args))


cdef void define_function_class(
    Isolate* vm, int constructor_number, int prototype_number, const char* name, int flags, Object* instances
) noexcept nogil:
    cdef Object* prototype = define_derived_object(vm, prototype_number, name, KIND_OBJECT, vm.realm.function_prototype)
    cdef Object* constructor = define_constructor(vm, constructor_number, name, construct_coroutine_function, 1, NULL)
    (<NativeFunction*>constructor).variant = flags
    change_prototype(vm, constructor, intrinsic(vm, FUNCTION_FUNCTION))
    define_value(vm, constructor, "prototype", prototype, 0)
    define_value(vm, prototype, "constructor", constructor, CONFIGURABLE)
    if instances != NULL:
        define_value(vm, prototype, "prototype", instances, CONFIGURABLE)
        define_value(vm, instances, "constructor", prototype, CONFIGURABLE)


cdef void install_async_function(Isolate* vm) noexcept nogil:
    define_function_class(
        vm, ASYNC_FUNCTION_CONSTRUCTOR, ASYNC_FUNCTION_PROTOTYPE, "AsyncFunction", FUNCTION_ASYNC, NULL
    )

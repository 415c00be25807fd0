"""Making functions, and the properties that they start without."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.bytecode.format cimport (
    FUNCTION_ASYNC, FUNCTION_CLASS, FUNCTION_CONSTRUCTOR, FUNCTION_GENERATOR, FunctionTemplate, template_memory,
    template_release, template_retain,
)
from jsengine.heap.core_cells_gen cimport (
    Code, External, Function, KIND_CODE, KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_OBJECT, KIND_SCOPE, Key,
    NativeFunction, Object, Scope, Shape, Value,
)
from jsengine.heap.heap cimport MAX_SMALL_CELL, allocate, allocate_any, allocate_old, new_external
from jsengine.heap.value cimport HOLE, UNDEFINED, from_int
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport (
    ASYNC_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_PROTOTYPE,
    GENERATOR_FUNCTION_PROTOTYPE, GENERATOR_PROTOTYPE, NATIVE_FUNCTION_SHAPE,
)
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, intrinsic, realm_intrinsic, store
from jsengine.objects.names_gen cimport NAME_constructor, NAME_length, NAME_name, NAME_prototype
from jsengine.objects.object cimport (
    OBJECT_CALLABLE, OBJECT_CONSTRUCTOR, add_property, new_object, new_object_with_shape, set_shape,
)
from jsengine.objects.property_table cimport CONFIGURABLE, HIDDEN_ATTRIBUTES, WRITABLE
from jsengine.objects.shape cimport SHAPE_LAZY_FUNCTION, lazy_function_shape
from jsengine.objects.vector cimport EMPTY_VECTOR


cdef void release_code_unit(void* template) noexcept nogil:
    template_release(<FunctionTemplate*>template)


cdef Code* new_code(Isolate* vm, FunctionTemplate* template, External* unit) noexcept nogil:
    if unit == NULL:
        template_retain(template)
        unit = new_external(&vm.heap, template, release_code_unit, template_memory(template))
    cdef Code* code = <Code*>allocate_old(&vm.heap, KIND_CODE, sizeof(Code))
    code.entry = hooks.compile_lazily
    code.template = template
    code.flags = template.flags
    store(vm, code, &code.unit, unit)
    return code


cdef Value enter_code(Isolate* vm, Arguments* args) except NULL nogil:
    return (<Entry>(<Function*>args.callee).code.entry)(vm, args)


cdef Shape* coroutine_function_shape(Isolate* vm, uint32_t flags) noexcept nogil:
    cdef int number = ASYNC_FUNCTION_PROTOTYPE
    if flags & FUNCTION_GENERATOR:
        number = ASYNC_GENERATOR_FUNCTION_PROTOTYPE if flags & FUNCTION_ASYNC else GENERATOR_FUNCTION_PROTOTYPE
    return lazy_function_shape(vm, intrinsic(vm, number), KIND_FUNCTION)


cdef Function* new_closure(Isolate* vm, Code* code, Scope* scope) noexcept nogil:
    cdef Shape* shape = vm.realm.function_shape
    if unlikely(code.flags & (FUNCTION_ASYNC | FUNCTION_GENERATOR)):
        shape = coroutine_function_shape(vm, code.flags)
    cdef Function* function = <Function*>allocate(&vm.heap, KIND_FUNCTION, sizeof(Function))
    function.flags = OBJECT_CALLABLE | (OBJECT_CONSTRUCTOR if code.flags & FUNCTION_CONSTRUCTOR else 0)
    function.shape = shape
    function.overflow = EMPTY_VECTOR
    function.entry = <void*>enter_code
    function.realm = vm.realm
    function.code = code
    function.scope = scope
    function.instance_shape = NULL
    code.closure_count += code.closure_count < 2
    return function


cdef Scope* new_scope(Isolate* vm, Scope* parent, uint32_t size) noexcept nogil:
    cdef size_t index, total = sizeof(Scope) + size * sizeof(Value)
    cdef Scope* scope = <Scope*>(
        allocate(&vm.heap, KIND_SCOPE, total) if total <= MAX_SMALL_CELL else allocate_any(&vm.heap, KIND_SCOPE, total)
    )
    scope.size = size
    scope.parent = parent
    for index in range(size):
        scope.slots[index] = HOLE
    return scope


cdef NativeFunction* new_native_function(Isolate* vm, Entry entry, Key name, int length, int captures) noexcept nogil:
    cdef size_t size = sizeof(NativeFunction) + captures * sizeof(Value)
    cdef NativeFunction* function = <NativeFunction*>allocate(&vm.heap, KIND_NATIVE_FUNCTION, size)
    cdef int index
    function.flags = OBJECT_CALLABLE
    function.shape = <Shape*>vm.realm.intrinsics[NATIVE_FUNCTION_SHAPE]
    function.overflow = EMPTY_VECTOR
    function.entry = <void*>entry
    function.realm = vm.realm
    function.name = name
    function.step = NULL
    function.length = length
    function.variant = 0
    for index in range(captures):
        function.captures[index] = UNDEFINED
    return function


cdef bint is_lazy_function_key(Key key) noexcept nogil:
    return key == NAME_prototype or key == NAME_name or key == NAME_length


cdef Object* default_prototype(Isolate* vm, Function* function) noexcept nogil:
    cdef uint32_t flags = function.code.flags
    cdef int number = ASYNC_GENERATOR_PROTOTYPE if flags & FUNCTION_ASYNC else GENERATOR_PROTOTYPE
    if flags & FUNCTION_GENERATOR:
        return new_object(vm, KIND_OBJECT, realm_intrinsic(vm, function.realm, number))
    cdef Object* prototype = new_object_with_shape(vm, function.realm.object_shape)
    add_property(vm, prototype, NAME_constructor, <Value>function, HIDDEN_ATTRIBUTES)
    return prototype


cdef void reify_function(Isolate* vm, Object* function) noexcept nogil:
    if not function.shape.flags & SHAPE_LAZY_FUNCTION:
        return
    set_shape(vm, function, function.shape.parent)
    if function.kind == KIND_NATIVE_FUNCTION:
        add_property(vm, function, NAME_length, from_int((<NativeFunction*>function).length), CONFIGURABLE)
        add_property(vm, function, NAME_name, <Value>(<NativeFunction*>function).name, CONFIGURABLE)
        return
    cdef FunctionTemplate* template = <FunctionTemplate*>(<Function*>function).code.template
    add_property(vm, function, NAME_length, from_int(template.length), CONFIGURABLE)
    add_property(vm, function, NAME_name, <Value>intern_text(vm, template.name), CONFIGURABLE)
    if template.flags & (FUNCTION_CONSTRUCTOR | FUNCTION_GENERATOR) and not template.flags & FUNCTION_CLASS:
        add_property(vm, function, NAME_prototype, <Value>default_prototype(vm, <Function*>function), WRITABLE)

"""Making and finding modules, import() and import.meta. A Module never moves."""

from libc.stdint cimport uint32_t

from jsengine.bytecode.compile cimport (
    MODULE_EXPORT_INDIRECT, MODULE_EXPORT_LOCAL, MODULE_EXPORT_NAMESPACE, MODULE_EXPORT_STAR, ModuleInterface,
    ModuleInterfaceEntry, template_module_interface,
)
from jsengine.bytecode.format cimport FunctionTemplate, template_source
from jsengine.heap.collections_cells_gen cimport Collection
from jsengine.heap.core_cells_gen cimport Function, KIND_OBJECT, Key, Object, Scope, String, Value, Vector
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.modules_cells_gen cimport KIND_MODULE, Module
from jsengine.heap.promises_cells_gen cimport Job, Promise
from jsengine.heap.value cimport HOLE, UNDEFINED, from_int, is_object, is_string
from jsengine.objects.atoms cimport ascii_key, intern_text, string_key
from jsengine.objects.box cimport new_box
from jsengine.objects.function cimport new_closure, new_code, new_scope
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport MODULE_REGISTRY
from jsengine.objects.isolate cimport Isolate, intrinsic, store
from jsengine.objects.names_gen cimport NAME_default, NAME_type, NAME_with
from jsengine.objects.object cimport new_object
from jsengine.objects.string cimport flatten
from jsengine.objects.vector cimport new_checked_vector
from jsengine.runtime.data.ordered_table cimport collection_get, collection_put, new_internal_map
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.execution.jobs cimport (
    JOB_FINISH_IMPORT, JOB_HANDLERS, JOB_IMPORT_MODULE, enqueue_job, new_job, try_job,
)
from jsengine.runtime.execution.promise cimport (
    add_reaction, new_promise, reject_promise, reject_with_exception, resolve_promise,
)
from jsengine.runtime.modules.foreign_modules cimport run_foreign_module
from jsengine.runtime.modules.module_evaluation cimport evaluate_module
from jsengine.runtime.modules.module_linking cimport MODULE_LINKED, interface_of_module, link_module, request_module
from jsengine.runtime.modules.module_namespace cimport namespace_box
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys
from jsengine.runtime.operations.properties cimport get_property
from jsengine.syntax.source cimport Source


cdef Collection* modules_of_type(Isolate* vm, String* type) except NULL nogil:
    cdef Collection* registry = <Collection*>intrinsic(vm, MODULE_REGISTRY)
    cdef Value key = UNDEFINED if type == NULL else <Value>type
    cdef Value modules = collection_get(vm, registry, key)
    if modules == HOLE:
        modules = <Value>new_internal_map(vm)
        collection_put(vm, registry, key, modules)
    return <Collection*>modules


cdef Module* find_module(Isolate* vm, String* name, String* type) noexcept nogil:
    cdef Value found = HOLE
    try:
        found = collection_get(vm, modules_of_type(vm, type), <Value>name)
    finally:
        return NULL if found == HOLE else <Module*>found


cdef Module* new_module(Isolate* vm, String* name, size_t request_count) except NULL nogil:
    cdef Module* module = <Module*>allocate_old(&vm.heap, KIND_MODULE, sizeof(Module))
    store(vm, module, &module.name, flatten(vm, name))
    store(vm, module, &module.exports, new_internal_map(vm))
    store(vm, module, &module.requested, new_checked_vector(vm, request_count, NULL))
    return module


cdef int add_export(Isolate* vm, Module* module, uint32_t number) except -1 nogil:
    cdef const ModuleInterfaceEntry* entry = &interface_of_module(module).entries[number]
    cdef Scope* scope = module.body.scope
    cdef Value binding = from_int(number)
    if entry.kind == MODULE_EXPORT_STAR:
        module.has_star_exports = True
    if entry.kind == MODULE_EXPORT_LOCAL:
        if scope.slots[entry.slot] == HOLE:
            store(vm, scope, &scope.slots[entry.slot], new_box(vm, HOLE, 0))
        binding = scope.slots[entry.slot]
    if entry.kind in (MODULE_EXPORT_LOCAL, MODULE_EXPORT_INDIRECT, MODULE_EXPORT_NAMESPACE):
        collection_put(vm, module.exports, <Value>intern_text(vm, entry.export_name), binding)
    return 0


cdef Module* new_source_module(Isolate* vm, String* name, FunctionTemplate* template) except NULL nogil:
    cdef const ModuleInterface* interface = template_module_interface(template)
    cdef Module* module = new_module(vm, name, interface.request_count)
    cdef Scope* scope = new_scope(vm, NULL, interface.scope_size)
    cdef uint32_t number
    store(vm, scope, &scope.slots[scope.size - 1], module)
    store(vm, module, &module.body, new_closure(vm, new_code(vm, template, NULL), scope))
    for number in range(interface.entry_count):
        add_export(vm, module, number)
    collection_put(vm, modules_of_type(vm, NULL), <Value>name, <Value>module)
    return module


cdef Module* new_foreign_module(Isolate* vm, String* name, Object* provider, bint exports_properties) except NULL nogil:
    cdef Module* module = new_module(vm, name, 0)
    store(vm, module, &module.provider, provider)
    collection_put(vm, module.exports, <Value>NAME_default, <Value>new_box(vm, HOLE, 0))
    module.exports_properties = exports_properties
    module.status = MODULE_LINKED
    return module


cdef Module* add_foreign_module(Isolate* vm, Module* module, String* type, bint is_commonjs) except NULL nogil:
    cdef Value whole = collection_get(vm, module.exports, <Value>NAME_default)
    if is_commonjs:
        collection_put(vm, module.exports, <Value>ascii_key(vm, "module.exports"), whole)
    else:
        run_foreign_module(vm, module)
    collection_put(vm, modules_of_type(vm, type), <Value>module.name, <Value>module)
    return module


cdef Promise* run_module(Isolate* vm, Module* module) except NULL nogil:
    link_module(vm, module)
    return evaluate_module(vm, module)


cdef Object* get_module_namespace(Isolate* vm, Module* module) except NULL nogil:
    return <Object*>namespace_box(vm, module).value


# An import's job has the promise as its target, then the specifier and the referrer; its argument is the type.

cdef int load_import(Isolate* vm, Job* job) except -1 nogil:
    # https://tc39.es/ecma262/#sec-ContinueDynamicImport
    cdef Module* module = request_module(vm, <String*>job.first, <String*>job.second, <String*>job.argument)
    cdef Promise* evaluation = run_module(vm, module)
    add_reaction(vm, evaluation, new_job(vm, JOB_FINISH_IMPORT, job.target, module, NULL))
    return 0


cdef int start_import(Isolate* vm, Job* job) except -1 nogil:
    return 0 if try_job(vm, load_import, job) else reject_with_exception(vm, <Promise*>job.target)


cdef int finish_import(Isolate* vm, Job* job) except -1 nogil:
    if job.rejected:
        return reject_promise(vm, <Promise*>job.target, job.argument)
    return resolve_promise(vm, <Promise*>job.target, namespace_box(vm, <Module*>job.first).value)


JOB_HANDLERS[<int>JOB_IMPORT_MODULE] = start_import
JOB_HANDLERS[<int>JOB_FINISH_IMPORT] = finish_import


cdef Promise* import_specifier(Isolate* vm, String* specifier, String* referrer, String* type) noexcept nogil:
    cdef Job* job = new_job(vm, JOB_IMPORT_MODULE, new_promise(vm), specifier, referrer)
    job.argument = <Value>type
    enqueue_job(vm, job)
    return <Promise*>job.target


cdef int read_import_type(Isolate* vm, Value options, String** type) except -1 nogil:
    if options == UNDEFINED:
        return 0
    if not is_object(options):
        throw_type_error(vm, "The second argument of import() must be an object")
    cdef Value attributes = get_property(vm, <Object*>options, NAME_with)
    if attributes == UNDEFINED:
        return 0
    if not is_object(attributes):
        throw_type_error(vm, "The 'with' option of import() must be an object")
    cdef Vector* keys = enumerable_own_keys(vm, <Object*>attributes)
    cdef Key unsupported = NULL, key
    cdef uint32_t index
    cdef Value value
    for index in range(keys.capacity):
        key = string_key(vm, <String*>keys.items[index])
        value = get_property(vm, <Object*>attributes, key)
        if not is_string(value):
            throw_type_error(vm, "Import attribute '%k' must be a string", key)
        if key == NAME_type:
            type[0] = flatten(vm, <String*>value)
        else:
            unsupported = key
    if unsupported != NULL:
        throw_type_error(vm, "Import attribute '%k' is not supported", unsupported)
    return 0


cdef Promise* try_import(Isolate* vm, Function* caller, Value specifier, Value options) noexcept nogil:
    cdef Source* source = template_source(<FunctionTemplate*>caller.code.template)
    cdef Promise* promise = NULL
    cdef String* type = NULL
    cdef String* text
    while source.outer != NULL:
        source = source.outer
    try:
        text = to_string(vm, specifier)
        read_import_type(vm, options, &type)
        promise = import_specifier(vm, text, intern_text(vm, source.filename), type)
    finally:
        return promise


cdef Value helper_import_module(
    Isolate* vm, Value function, Value scope, Value specifier, Value options
) except NULL nogil:
    # https://tc39.es/ecma262/#sec-evaluate-import-call
    cdef Promise* promise = try_import(vm, <Function*>function, specifier, options)
    if promise == NULL:
        promise = new_promise(vm)
        reject_with_exception(vm, promise)
    return <Value>promise


cdef Value helper_import_meta(Isolate* vm, Value function, Value scope) except NULL nogil:
    # https://tc39.es/ecma262/#sec-meta-properties-runtime-semantics-evaluation
    cdef Scope* outermost = <Scope*>scope
    cdef Object* meta
    while outermost.parent != NULL:
        outermost = outermost.parent
    cdef Module* module = <Module*>outermost.slots[outermost.size - 1]
    if module.meta == NULL:
        meta = new_object(vm, KIND_OBJECT, NULL)
        if hooks.fill_import_meta != NULL:
            hooks.fill_import_meta(vm, module.name, meta)
        store(vm, module, &module.meta, meta)
    return <Value>module.meta

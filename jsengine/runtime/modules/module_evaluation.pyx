"""https://tc39.es/ecma262/#sec-moduleevaluation

Cycles are found as in Tarjan's algorithm, with a module's place on the search stack as its index. `async_order` is 0
unless the module is waiting to run or to finish, and then says which of several goes first.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from jsengine.bytecode.format cimport FUNCTION_ASYNC
from jsengine.heap.core_cells_gen cimport Array, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.promises_cells_gen cimport Job, Promise
from jsengine.heap.value cimport TRUE, UNDEFINED, as_double, from_int64
from jsengine.objects.array cimport array_push, new_array, resize_items
from jsengine.objects.intrinsics_gen cimport ERROR_PROTOTYPE, ROOT_ASYNC_MODULE_COUNT
from jsengine.objects.isolate cimport Isolate, TERMINATION, check_recursion, get_root, intrinsic, set_root, store
from jsengine.objects.string cimport new_ascii_string
from jsengine.runtime.errors cimport catch_exception, new_error, throw_type_error, throw_value
from jsengine.runtime.execution.jobs cimport JOB_FINISH_MODULE, JOB_HANDLERS, new_job
from jsengine.runtime.execution.promise cimport (
    add_reaction, fulfill_promise, new_promise, reject_promise, reject_with_exception,
)
from jsengine.runtime.modules.foreign_modules cimport has_unknown_exports, run_foreign_module
from jsengine.runtime.modules.module_linking cimport (
    MODULE_EVALUATED, MODULE_EVALUATING, MODULE_EVALUATING_ASYNC, MODULE_LINKED, check_imports, settle_importers,
)
from jsengine.runtime.modules.module_namespace cimport sort_list
from jsengine.runtime.operations.calls cimport call1


cdef inline bint has_top_level_await(Module* module) noexcept nogil:
    return module.body != NULL and module.body.code.flags & FUNCTION_ASYNC


cdef Value run_body(Isolate* vm, Module* module) except NULL nogil:
    if has_unknown_exports(module):
        run_foreign_module(vm, module)
        settle_importers(vm, module)
    if module.has_provisional_imports:
        check_imports(vm, module)
    return UNDEFINED if module.body == NULL else call1(vm, <Value>module.body, UNDEFINED, TRUE)


cdef Value try_run_body(Isolate* vm, Module* module) noexcept nogil:
    cdef Value result = NULL
    try:
        result = run_body(vm, module)
    finally:
        return result


cdef bint start_async_body(Isolate* vm, Module* module) noexcept nogil:
    # https://tc39.es/ecma262/#sec-execute-async-module
    cdef Value promise = try_run_body(vm, module)
    if promise != NULL:
        add_reaction(vm, <Promise*>promise, new_job(vm, JOB_FINISH_MODULE, module, NULL, NULL))
    return promise != NULL


cdef uint64_t next_async_order(Isolate* vm) noexcept nogil:
    cdef Value count = get_root(vm, ROOT_ASYNC_MODULE_COUNT)
    cdef int64_t order = 1 if count == NULL else <int64_t>as_double(count) + 1
    set_root(vm, ROOT_ASYNC_MODULE_COUNT, from_int64(order))
    return order


cdef int wait_for(Isolate* vm, Module* module, Module* dependency) except -1 nogil:
    if dependency.status == MODULE_EVALUATING:
        module.ancestor_index = min(module.ancestor_index, dependency.ancestor_index)
    else:
        dependency = dependency.cycle_root
        if dependency.error != NULL:
            throw_value(vm, dependency.error)
    if dependency.async_order:
        if dependency.async_parents == NULL:
            store(vm, dependency, &dependency.async_parents, new_array(vm))
        array_push(vm, dependency.async_parents, <Value>module)
        module.pending_dependencies += 1
    return 0


cdef int close_cycle(Isolate* vm, Module* root, Array* stack) except -1 nogil:
    cdef Module* member
    cdef uint32_t index
    for index in range(root.search_index, stack.count):
        member = <Module*>stack.items[index]
        member.status = MODULE_EVALUATING_ASYNC if member.async_order else MODULE_EVALUATED
        store(vm, member, &member.cycle_root, root)
    return resize_items(vm, stack, root.search_index)


cdef int visit(Isolate* vm, Module* module, Array* stack) except -1 nogil:
    # https://tc39.es/ecma262/#sec-innermoduleevaluation
    cdef uint32_t index
    if module.error != NULL:
        throw_value(vm, module.error)
    if module.status == MODULE_EVALUATING:
        # Only a host function can start a second evaluation inside the first.
        if module.search_index >= stack.count or stack.items[module.search_index] != <Value>module:
            throw_type_error(vm, "Module '%t' is still being evaluated", module.name)
    if module.status != MODULE_LINKED:
        return 0
    check_recursion(vm)
    module.search_index = module.ancestor_index = stack.count
    array_push(vm, stack, <Value>module)
    module.status = MODULE_EVALUATING
    for index in range(module.requested.capacity):
        visit(vm, <Module*>module.requested.items[index], stack)
        wait_for(vm, module, <Module*>module.requested.items[index])
    if module.pending_dependencies or has_top_level_await(module):
        module.async_order = next_async_order(vm)
        if module.pending_dependencies == 0 and not start_async_body(vm, module):
            return -1
    elif try_run_body(vm, module) == NULL:
        return -1
    return close_cycle(vm, module, stack) if module.ancestor_index == module.search_index else 0


cdef bint try_visit(Isolate* vm, Module* module, Array* stack) noexcept nogil:
    cdef bint finished = False
    try:
        visit(vm, module, stack)
        finished = True
    finally:
        return finished


cdef void mark_evaluated(Isolate* vm, Module* module, Value error) noexcept nogil:
    module.status = MODULE_EVALUATED
    module.async_order = 0
    store(vm, module, &module.error, error)


cdef void fail_stack(Isolate* vm, Array* stack) noexcept nogil:
    """A stop is no value that a later import could throw, so it leaves an error in its place."""
    cdef Value error = vm.exception
    cdef Module* module
    cdef uint32_t index
    if error == TERMINATION:
        error = <Value>new_error(vm, intrinsic(vm, ERROR_PROTOTYPE), new_ascii_string(vm, "The module was stopped"))
    for index in range(stack.count):
        module = <Module*>stack.items[index]
        mark_evaluated(vm, module, error)
        store(vm, module, &module.cycle_root, module)


cdef Promise* evaluate_module(Isolate* vm, Module* module) except NULL nogil:
    if module.status >= MODULE_EVALUATING_ASYNC:
        module = module.cycle_root
    if module.promise != NULL:
        return module.promise
    cdef Array* stack = new_array(vm)
    cdef Promise* promise = new_promise(vm)
    promise.handled = True
    if not try_visit(vm, module, stack):
        fail_stack(vm, stack)
        reject_with_exception(vm, promise)
    elif module.status == MODULE_EVALUATED:
        fulfill_promise(vm, promise, UNDEFINED)
    else:
        store(vm, module, &module.promise, promise)
    return promise


cdef int reject_module(Isolate* vm, Module* module, Value error) except -1 nogil:
    # https://tc39.es/ecma262/#sec-async-module-execution-rejected
    cdef Array* waiting = new_array(vm)
    cdef uint32_t index
    array_push(vm, waiting, <Value>module)
    while waiting.count:
        module = <Module*>waiting.items[waiting.count - 1]
        resize_items(vm, waiting, waiting.count - 1)
        if module.status == MODULE_EVALUATED:
            continue
        mark_evaluated(vm, module, error)
        if module.promise != NULL:
            reject_promise(vm, module.promise, error)
        if module.async_parents != NULL:
            for index in reversed(range(module.async_parents.count)):
                array_push(vm, waiting, module.async_parents.items[index])
    return 0


cdef void fulfill_module(Isolate* vm, Module* module) noexcept nogil:
    mark_evaluated(vm, module, NULL)
    if module.promise != NULL:
        fulfill_promise(vm, module.promise, UNDEFINED)


cdef int release_parents(Isolate* vm, Module* module, Array* ready) except -1 nogil:
    cdef Module* parent
    cdef uint32_t index
    for index in range(0 if module.async_parents == NULL else module.async_parents.count):
        parent = <Module*>module.async_parents.items[index]
        if parent.status == MODULE_EVALUATING_ASYNC and parent.cycle_root.error == NULL:
            parent.pending_dependencies -= 1
            if parent.pending_dependencies == 0:
                array_push(vm, ready, <Value>parent)
    return 0


cdef int by_async_order(const void* a, const void* b) noexcept nogil:
    return -1 if (<Module**>a)[0].async_order < (<Module**>b)[0].async_order else 1


cdef Array* available_ancestors(Isolate* vm, Module* module) except NULL nogil:
    # https://tc39.es/ecma262/#sec-gather-available-ancestors
    cdef Array* ready = new_array(vm)
    cdef uint32_t index = 0
    release_parents(vm, module, ready)
    while index < ready.count:
        if not has_top_level_await(<Module*>ready.items[index]):
            release_parents(vm, <Module*>ready.items[index], ready)
        index += 1
    sort_list(vm, ready, by_async_order)
    return ready


cdef int finish_async_body(Isolate* vm, Job* job) except -1 nogil:
    # https://tc39.es/ecma262/#sec-async-module-execution-fulfilled
    cdef Module* module = <Module*>job.target
    cdef uint32_t index
    if job.rejected:
        return reject_module(vm, module, job.argument)
    if module.status == MODULE_EVALUATED:
        return 0
    fulfill_module(vm, module)
    cdef Array* ready = available_ancestors(vm, module)
    for index in range(ready.count):
        module = <Module*>ready.items[index]
        if module.status == MODULE_EVALUATED:
            continue
        if has_top_level_await(module):
            start_async_body(vm, module)
        elif try_run_body(vm, module) != NULL:
            fulfill_module(vm, module)
        if vm.exception != NULL:
            reject_module(vm, module, catch_exception(vm))
    return 0


JOB_HANDLERS[<int>JOB_FINISH_MODULE] = finish_async_body

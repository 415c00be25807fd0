# jsengine: python
"""The native functions behind host/web/timers.js. Those that take a timer's number share a table of timers."""

from libc.stdint cimport INT32_MAX

from jsengine.api.entry cimport ContextState, embedder_of, perform
from jsengine.api.values.handles cimport object_handle
from jsengine.builtins.define cimport define_method, define_value
from jsengine.heap.collections_cells_gen cimport Collection
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, NativeFunction, Object, Value
from jsengine.heap.promises_cells_gen cimport TaskScope, Timer, TimerQueue
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED, as_double, from_bool, is_number
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.function cimport new_native_function
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, store
from jsengine.objects.names_gen cimport PRIVATE_uncaughtHandler
from jsengine.objects.object cimport new_object, set_private
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.runtime.data.ordered_table cimport collection_get, new_internal_map
from jsengine.runtime.execution.jobs cimport current_scope, enqueue_tick, enter_task_scope, job_queue, new_task_scope
from jsengine.runtime.execution.timers cimport clear_timer, open_timer_queue, set_timer_referenced, start_timer

cdef enum:
    TABLE_CAPTURE = 0


cdef inline Collection* table_of(Arguments* args) noexcept nogil:
    return <Collection*>(<NativeFunction*>args.callee).captures[<int>TABLE_CAPTURE]


cdef inline Timer* if_pending(Value timer) noexcept nogil:
    return NULL if timer == HOLE or (<Timer*>timer).table == NULL else <Timer*>timer


cdef Value clear(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Timer* timer = if_pending(collection_get(vm, table_of(args), argument(args, 0)))
    if timer != NULL:
        clear_timer(vm, timer)
    return UNDEFINED


cdef Value start(Isolate* vm, Arguments* args) except NULL nogil:
    """(number, callback, receiver, milliseconds, repeats, isReferenced), with a number that is not pending."""
    # A timer belongs to a call, and so to the context that the call was made in.
    cdef TimerQueue* queue = open_timer_queue(vm, &(<ContextState>embedder_of(vm).context).timers)
    cdef double delay = as_double(argument(args, 3)) if is_number(argument(args, 3)) else 1
    if not 0 <= delay <= INT32_MAX:
        delay = 1
    cdef Timer* timer = start_timer(
        vm, queue, table_of(args), argument(args, 0), argument(args, 1), argument(args, 2), <int>delay
    )
    timer.repeats = argument(args, 4) == TRUE and timer.delay != 0
    set_timer_referenced(timer, argument(args, 5) == TRUE)
    return UNDEFINED


cdef Value set_referenced(Isolate* vm, Arguments* args) except NULL nogil:
    """(number, isReferenced). Says whether the timer is pending."""
    cdef Timer* timer = if_pending(collection_get(vm, table_of(args), argument(args, 0)))
    if timer != NULL:
        set_timer_referenced(timer, argument(args, 1) == TRUE)
        # With a scope, the call tells the event loop when it ends.
        current_scope(vm)
    return from_bool(timer != NULL)


cdef Value queue_tick(Isolate* vm, Arguments* args) except NULL nogil:
    enqueue_tick(vm, argument(args, 0), args.values[1] if args.count > 1 else NULL)
    return UNDEFINED


cdef Value get_async_context(Isolate* vm, Arguments* args) except NULL nogil:
    cdef TaskScope* scope = job_queue(vm).scope
    return UNDEFINED if scope == NULL else scope.async_context


cdef Value set_async_context(Isolate* vm, Arguments* args) except NULL nogil:
    cdef TaskScope* scope = current_scope(vm)
    if scope.async_context != argument(args, 0):
        enter_task_scope(vm, new_task_scope(vm, scope.state, argument(args, 0)))
    return UNDEFINED


cdef Value set_uncaught_handler(Isolate* vm, Arguments* args) except NULL nogil:
    set_private(vm, vm.realm.global_object, PRIVATE_uncaughtHandler, argument(args, 0))
    return UNDEFINED


cdef void define_with_table(Isolate* vm, Object* holder, const char* name, Entry entry, Collection* table) noexcept:
    cdef NativeFunction* function = new_native_function(vm, entry, ascii_key(vm, name), 0, 1)
    store(vm, function, &function.captures[<int>TABLE_CAPTURE], table)
    define_value(vm, holder, name, function, HIDDEN_ATTRIBUTES)


cdef object create_functions(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef Object* functions = new_object(vm, KIND_OBJECT, NULL)
    cdef Collection* table = new_internal_map(vm)
    define_with_table(vm, functions, "start", start, table)
    define_with_table(vm, functions, "clear", clear, table)
    define_with_table(vm, functions, "setReferenced", set_referenced, table)
    define_method(vm, functions, "enqueueTick", queue_tick, 1)
    define_method(vm, functions, "getAsyncContext", get_async_context, 0)
    define_method(vm, functions, "setAsyncContext", set_async_context, 1)
    define_method(vm, functions, "setUncaughtHandler", set_uncaught_handler, 1)
    return object_handle(context, vm, functions)


def timer_functions(ContextState context):
    return perform(context, create_functions, None, NULL, NULL)

"""Promises: https://tc39.es/ecma262/#sec-promise-abstract-operations

A Promise has KIND_PROMISE; read its `state`, and its `result` once that is not PROMISE_PENDING. Set `handled` when the
host takes a rejection itself. A capability is a Value: a Promise that only its maker settles, or a Capability cell.
"""

from jsengine.heap.core_cells_gen cimport Array, NativeFunction, Value
from jsengine.heap.promises_cells_gen cimport Capability, Job, Promise
from jsengine.objects.isolate cimport Arguments, Entry, Isolate

cdef enum PromiseState:
    PROMISE_PENDING
    PROMISE_FULFILLED
    PROMISE_REJECTED

cdef Promise* new_promise(Isolate* vm) noexcept nogil
# Call only one of these four on a promise, and only once. The first follows thenables; the last takes the pending
# exception. They fail only when the script is being stopped.
cdef int resolve_promise(Isolate* vm, Promise* promise, Value resolution) except -1 nogil
cdef void fulfill_promise(Isolate* vm, Promise* promise, Value value) noexcept nogil
cdef int reject_promise(Isolate* vm, Promise* promise, Value reason) except -1 nogil
cdef int reject_with_exception(Isolate* vm, Promise* promise) except -1 nogil
# CreateResolvingFunctions: functions that may be called any number of times.
cdef Capability* new_resolving_functions(Isolate* vm, Promise* promise) noexcept nogil
# PromiseResolve, with this realm's Promise or with any constructor.
cdef Promise* to_promise(Isolate* vm, Value value) except NULL nogil
cdef Value to_promise_of(Isolate* vm, Value constructor, Value value) except NULL nogil
# PerformPromiseThen. `capability` may be NULL: what a handler throws then comes out of run_jobs.
cdef void promise_then(
    Isolate* vm, Promise* promise, Value on_fulfilled, Value on_rejected, Value capability
) noexcept nogil
# The job is queued with the promise's result as its `argument`, and with `rejected` set or not.
cdef void add_reaction(Isolate* vm, Promise* promise, Job* job) noexcept nogil
# Likewise for any value, as `await` does it.
cdef int await_with_job(Isolate* vm, Value value, Job* job) except -1 nogil
# The promises that were rejected since the last call and still have no handler, oldest first; NULL if there are none.
# The host asks after run_jobs.
cdef Array* take_unhandled_rejections(Isolate* vm) noexcept nogil

# NewPromiseCapability.
cdef Value new_capability(Isolate* vm, Value constructor) except NULL nogil
cdef Value capability_promise(Value capability) noexcept nogil
cdef int settle_capability(Isolate* vm, Value capability, Value value, bint rejected) except -1 nogil
# True while Promise.resolve, Promise's species, and its prototype's `then` and `constructor` are the builtin ones.
cdef bint promise_builtins_are_untouched(Isolate* vm) noexcept nogil
# True for a promise of this realm on which `then` would run only builtin code.
cdef bint is_plain_promise(Isolate* vm, Value value) noexcept nogil
cdef Capability* new_capability_with_functions(Isolate* vm, Value constructor) except NULL nogil
# Calls an executor, or a thenable's `then`, with new resolving functions; what it throws goes to the second.
cdef int run_resolver(Isolate* vm, Promise* promise, Value resolver, Value this) except -1 nogil
cdef NativeFunction* new_anonymous_function(Isolate* vm, Entry entry, int length, int captures) noexcept nogil

ctypedef int (*AsyncBuiltin)(Isolate* vm, Arguments* args, Promise* promise) except -1 nogil

# Gives a new promise, which `start` sees to, or which is rejected with what `start` throws.
cdef Value run_async_builtin(Isolate* vm, Arguments* args, AsyncBuiltin start) except NULL nogil

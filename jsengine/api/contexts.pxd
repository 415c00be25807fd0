"""Running scripts."""

from jsengine.api.calls cimport Pending, ResultForm
from jsengine.api.entry cimport ContextState
from jsengine.bytecode.compile cimport COMPILE_TYPESCRIPT, CompileGoal
from jsengine.heap.core_cells_gen cimport Key, Realm, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.objects.isolate cimport Isolate


cdef Value evaluate_text(Isolate* vm, object source, object filename, CompileGoal goal) except NULL
cdef object checked_filename(object source, object filename)
# Makes the running call wait for the promise.
cdef Pending wait_for(ContextState context, Isolate* vm, Promise* promise, ResultForm form)
# The copy of a call's result, or else a Pending.
cdef object awaited_copy(ContextState context, Isolate* vm, Value value)
# The function with that global or dotted name, and its `this`.
cdef Value find_callee(Isolate* vm, object name, Value* this) except NULL
cdef Promise* run_module_detachably(Isolate* vm, Module* module) except NULL nogil
cdef double seconds_of(object time_limit) except -1
# Makes the realm the context's, and the current one.
cdef void enter_new_realm(ContextState context, Isolate* vm, Realm* realm) noexcept
# A global that the host makes on first use. Withdrawing it does nothing once it has been used or replaced.
cdef int offer_host_global(Isolate* vm, Key name) except -1 nogil
cdef int withdraw_host_global(Isolate* vm, Key name) except -1 nogil


cdef inline CompileGoal goal_in(CompileGoal goal, bint typescript) noexcept:
    return <CompileGoal>(goal | COMPILE_TYPESCRIPT) if typescript else goal

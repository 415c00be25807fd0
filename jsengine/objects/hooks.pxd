"""The calls that go up to higher layers. Each layer fills in its own; the host's and the compilers' may be NULL."""

from libc.stdint cimport uint16_t

from jsengine.heap.core_cells_gen cimport Code, Coroutine, Function, Object, String, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.objects.isolate cimport Frame, Isolate

cdef struct Hooks:
    # The interpreter: the Entry of functions that have not run yet and of those it runs, and resuming a coroutine.
    void* compile_lazily
    void* interpret
    # Its dispatch tables. The second shows each instruction to the isolate's Tracer first.
    void** handlers
    void** tracing_handlers
    Value (*resume)(Isolate* vm, Coroutine* coroutine, int mode, Value value) except NULL nogil

    void (*install_intrinsic)(Isolate* vm, int number) noexcept nogil

    # The baseline compiler, when the budget of prepared code has run out. It may give it baseline code, or newer.
    void (*review_baseline)(Isolate* vm, Code* code) noexcept nogil

    # The optimizer, when a function's budget has run out at its entry or in a loop; it sets a new budget.
    int (*function_is_hot)(Isolate* vm, Function* function) except -1 nogil
    # Likewise before a coroutine is resumed by the interpreter.
    void (*resumption_is_hot)(Isolate* vm, Coroutine* coroutine) noexcept nogil
    # `header` is where the current frame's Loop goes. The interpreter goes on from `vm.frame` and its `pc`, which
    # compiled code may have changed, with the result as its accumulator.
    Value (*loop_is_hot)(Isolate* vm, Frame* frame, uint16_t* header) except NULL nogil

    # Lets go of optimized code that is no longer valid, or of all, and so of the cells that it names. True if it did.
    bint (*shed_optimized_code)(Isolate* vm, bint all) noexcept nogil

    # WebAssembly, for stack traces. runtime/stack_trace.pxd has their types.
    void* next_wasm_frame
    void* describe_wasm_frame

    # The host, at each interrupt: time limits, signals and the GIL.
    int (*interrupt)(Isolate* vm) except -1 nogil
    # The host, for modules (runtime/modules/). `referrer` is the name of the importing source; it and `type` may be
    # NULL. The second adds the properties of a new `import.meta`.
    Module* (*load_module)(Isolate* vm, String* specifier, String* referrer, String* type) except NULL nogil
    int (*fill_import_meta)(Isolate* vm, String* name, Object* meta) except -1 nogil

cdef Hooks hooks

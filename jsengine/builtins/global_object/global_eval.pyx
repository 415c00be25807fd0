"""The global function `eval`. A direct call never reaches it: bytecode hands that to runtime/execution/evaluate."""

from jsengine.builtins.define cimport define_intrinsic_function
from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.intrinsics_gen cimport EVAL_FUNCTION
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.runtime.execution.evaluate cimport evaluate_indirectly


cdef Value eval(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-eval-x
    return evaluate_indirectly(vm, argument(args, 0))


cdef void install_global_eval(Isolate* vm) noexcept nogil:
    define_intrinsic_function(vm, EVAL_FUNCTION, "eval", eval, 1)

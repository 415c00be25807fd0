"""The function that does many turns of a loop at once (jit/passes/bulk_loops.pxd), and the call of it."""

from jsengine.backend.low.ir cimport LowValue
from jsengine.jit.graph.nodes cimport Node
from jsengine.jit.lowering.values cimport Lowering
from jsengine.jit.passes.bulk_loops cimport BulkLoop

cdef LowValue* lower_bulk_call(Lowering* l, Node* call) noexcept nogil
cdef void lower_bulk_function(Lowering* outer, BulkLoop* bulk) noexcept nogil

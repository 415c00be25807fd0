"""Finds the counted loops that only compute on typed arrays, and gives each a form that LLVM can vectorize.

At the top of each turn, such a loop calls a function that does many turns at once, with no checks and no polls. Its
indices are linear in the number of the turn, so what holds for them in the first turn and the last holds in all. If
that test fails the function does nothing, and the ordinary loop, which stays as it was, takes the next turn.

Checks on what is computed from the elements are made by a trial: the same turns, without their stores.
"""

from libc.stdint cimport int64_t

from jsengine.backend.low.ir cimport LowFunction
from jsengine.backend.workspace cimport WordList
from jsengine.jit.graph.nodes cimport Block, Graph, Loop, Node, NodeList

# The nodes of a loop by how they vary. Its poll is in none of these lists.
cdef struct BulkLoop:
    Block* header
    Loop* loop
    # The phis that grow by a constant, and those constants; the other phis, and their values after a turn.
    NodeList counters
    WordList steps
    NodeList totals
    NodeList next_totals
    NodeList invariant  # those in the loop that were not moved out, in order
    NodeList linear  # without the counters
    NodeList bounds_checks  # comparisons that must hold
    NodeList computed  # in each turn
    NodeList tried  # those of them whose checks matter
    NodeList elements  # the loads and stores, in order
    NodeList outside  # what the loop uses from before it
    # The loop goes on while counter number `tested`, plus `offset`, has not reached `bound`.
    int tested
    int64_t offset
    Node* bound
    # A check in a branch may fail in the last turn without that mattering, as in `i + 1 < n ? a[i + 1] : 0`.
    bint spares_last_turn
    LowFunction* function

# True if some loop is suited.
cdef bint add_bulk_loops(Graph* g, bint only_asks) noexcept nogil

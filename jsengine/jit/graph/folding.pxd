"""Local simplification: constants, what types alone decide, and conversions that have turned out to be needless."""

from jsengine.jit.graph.nodes cimport Graph, Node
from jsengine.jit.graph.rows cimport Field

# ToBoolean, if that needs no look at what type the value has.
cdef Node* known_truth(Graph* g, Node* value) noexcept nogil
# The code unit of what is known to be a string of length one.
cdef Node* unit_of(Graph* g, Node* string) noexcept nogil
# The part of a cell's word that a field covers.
cdef Node* value_of_field(Graph* g, Node* word, Field* field) noexcept nogil
cdef Node* fold_node(Graph* g, Node* node) noexcept nogil

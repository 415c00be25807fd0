"""Named and private properties, by the entries of their inline caches."""

from jsengine.jit.graph.nodes cimport Graph, Node, NodeList
from jsengine.jit.graph.rows cimport RuntimeFunction
from jsengine.jit.request cimport ConstructorAnnex
from jsengine.objects.lookup cimport CacheEntry

cdef ConstructorAnnex* constructor_annex(Graph* g, void* function) noexcept nogil
# Of a function that has been given its `prototype`.
cdef Node* constructor_prototype(Graph* g, Node* constructor) noexcept nogil
# NULL unless the site has met one shape, for which it loads a constant.
cdef CacheEntry* only_constant_entry(Graph* g, int slot) noexcept nogil
cdef Node* load_constant(Graph* g, Node* owner, CacheEntry* entry) noexcept nogil
cdef Node* translate_named_get(Graph* g, Node* owner, Node* receiver, int slot) noexcept nogil
cdef Node* translate_private_get(Graph* g, Node* owner, Node* key, int slot) noexcept nogil
cdef Node* translate_length(Graph* g, Node* owner, int slot) noexcept nogil
# For a constant. It is a load if there is no value. The inputs are the runtime's.
cdef Node* access_by_symbol(Graph* g, Node* owner, Node* symbol, Node* value, NodeList inputs) noexcept nogil
cdef void translate_set(Graph* g, Node* owner, Node* key, int slot, RuntimeFunction* function) noexcept nogil

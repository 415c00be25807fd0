"""Elements of arrays, typed arrays and strings, by the kinds of receiver that an access has met."""

from libc.stdint cimport uint64_t

from jsengine.jit.graph.nodes cimport Graph, Node
from jsengine.jit.graph.rows cimport Field

cdef Field* bytes_field(Graph* g, int storage) noexcept nogil
# NULL for a type that is left to the runtime.
cdef Field* typed_field(Graph* g, int element_type) noexcept nogil
cdef Field* in_region(Graph* g, Field* field, uint64_t region) noexcept nogil
cdef Field* item_field(Graph* g) noexcept nogil
cdef bint inherits_no_elements(Graph* g) noexcept nogil
# An array whose holes read as undefined, and to which anything may be written.
cdef void require_plain_array(Graph* g, Node* array) noexcept nogil
cdef Node* item_of(Graph* g, Node* array, Node* items, Node* index) noexcept nogil
cdef Node* present_item(Graph* g, Node* array, Node* index) noexcept nogil
# Where there is room. All that it touches belongs to the region, unless that is REGION_CONSTANT.
cdef void put_item(Graph* g, Node* array, Node* index, Node* value, uint64_t region) noexcept nogil
# To a plain array whose count is its length. Gives the new length.
cdef Node* append_item(Graph* g, Node* array, Node* value) noexcept nogil
# Of a typed array or a DataView. Ask for the length first.
cdef Node* view_length(Graph* g, Node* view) noexcept nogil
cdef Node* view_data(Graph* g, Node* view) noexcept nogil
# Of what was loaded through a typed field.
cdef Node* value_of_element(Graph* g, int element_type, Node* loaded) noexcept nogil
# Of a value that is known to be a string.
cdef Node* build_code_unit(Graph* g, Node* string, Node* index) noexcept nogil
# A load if there is no value.
cdef Node* translate_element(Graph* g, Node* owner, Node* key, Node* value) noexcept nogil

"""The builtins of strings, arrays, functions and collections that are compiled in place. Each is an Inliner."""

from jsengine.jit.building.builder cimport Invocation
from jsengine.jit.graph.nodes cimport Graph, Node

cdef Node* inline_string_char_code_at(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_string_char_at(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_string_code_point_at(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_string_from_char_code(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_array_prototype_push(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_array_prototype_pop(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_array_prototype_at(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_construct_array(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_array_is_array(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_typed_array_length_getter(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_function_prototype_call(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_function_prototype_apply(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_map_prototype_get(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_map_prototype_set(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_set_prototype_add(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_collection_prototype_has(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_collection_prototype_delete(Graph* g, Invocation* call) noexcept nogil
cdef Node* inline_collection_size_getter(Graph* g, Invocation* call) noexcept nogil

"""Hidden classes. A shape fixes an object's kind, prototype and the slot of each property. Shapes never move.

Shared shapes are immutable and form trees of transitions. A dictionary shape belongs to one object and changes in
place, unless a cache has seen it: then the object gets a new one. Every prototype is a dictionary.
"""

from jsengine.heap.core_cells_gen cimport Key, Object, Shape, WeakVector
from jsengine.objects.isolate cimport Isolate

cdef enum ShapeFlag:
    SHAPE_DICTIONARY = 1
    SHAPE_PROTOTYPE = 2
    SHAPE_NOT_EXTENSIBLE = 4
    SHAPE_EXOTIC = 8  # its kind has ExoticMethods
    SHAPE_LAZY_FUNCTION = 16  # `length`, `name` and `prototype` have not been made yet
    SHAPE_SPARSE = 32  # elements are kept as properties
    SHAPE_GLOBAL = 64
    SHAPE_SPECIAL_PROPERTIES = 128  # has had a public property that is not plain writable, enumerable data, or a symbol
    SHAPE_BUILTIN_PROTOTYPE = 256  # Array.prototype or Object.prototype
    SHAPE_SEEN_PRESENT = 512  # a cache relies on the properties it has
    SHAPE_SEEN_ABSENT = 1024  # a cache relies on those it lacks too
    SHAPE_IMMUTABLE_PROTOTYPE = 2048

cdef enum:
    DEFAULT_INLINE_CAPACITY = 4
    MAX_INLINE_CAPACITY = 64
    # The most properties that a shared shape has.
    MAX_SHARED_PROPERTIES = 512

# For each exotic kind, where its ExoticMethods keep `claims`.
ctypedef bint (*Claims)(Key key) noexcept nogil
ctypedef Claims* ClaimsField
cdef ClaimsField[256] EXOTIC_KINDS

# Whether the key needs the exotic methods of objects with this shape.
cdef bint is_claimed(Shape* shape, Key key) noexcept nogil
cdef Shape* lazy_function_shape(Isolate* vm, Object* prototype, int kind) noexcept nogil
cdef void note_property(Shape* shape, Key key, int attributes) noexcept nogil
# The shape with no properties. `prototype` may be NULL; only KIND_OBJECT can have inline slots.
cdef Shape* root_shape(Isolate* vm, Object* prototype, int kind, int inline_capacity) noexcept nogil
# The root shape for `new`, which learns how many inline slots the first few instances needed.
cdef Shape* instance_root_shape(Isolate* vm, Object* prototype) noexcept nogil
cdef void count_instance(Shape* root) noexcept nogil
# The root shape for a plain object that will get `count` properties.
cdef Shape* literal_root_shape(Isolate* vm, size_t count) noexcept nogil
# A shared shape plus one property that is no index. The first gives NULL unless that shape exists already.
cdef Shape* find_transition(Shape* shape, Key key, int attributes) noexcept nogil
cdef Shape* shape_with(Isolate* vm, Shape* shape, Key key, int attributes) noexcept nogil
# A shared shape that is not extensible, whose public properties have lost the attributes `removed`.
cdef Shape* locked_shape(Isolate* vm, Shape* shape, int removed) noexcept nogil
cdef void lock_properties(Shape* shape, int removed) noexcept nogil
cdef Shape* new_dictionary_shape(Isolate* vm, Shape* model) noexcept nogil
cdef Shape* new_null_prototype_keeper(Isolate* vm) noexcept nogil
# For a shape's `transitions`, once its keys have other hashes.
cdef void rehash_transitions(WeakVector* table) noexcept nogil

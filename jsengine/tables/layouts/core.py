"""The cells that the interpreter itself knows."""

from jsengine.tables.layouts import Group, Layout

# `words` is the size, or 0 for a cell with pages of its own.
CELL = Layout("Cell", None, "uint8_t kind; uint8_t gc; uint16_t words", kinds=("FILLER",))

# The second word of a string, symbol or BigInt is never zero nor a shape's address, so a cache can compare it with a
# shape without asking what kind of cell it has. Strings and symbols keep their hash in the same place.
NAME_HEAD = "uint8_t not_shape; uint8_t flags; uint8_t wide; uint32_t hash"
# `data` points into `owner`, or into the string itself if that is NULL. A rope has no `data`: it is `owner` + `right`.
STRING = Layout("String", CELL, f"uint32_t length; {NAME_HEAD}; void* data; String* owner")
ROPE = Layout("Rope", STRING, "String* right", kinds=())
SYMBOL = Layout("Symbol", CELL, f"uint32_t unused; {NAME_HEAD}; String* description")
BIGINT = Layout(
    "BigInt", CELL, "uint32_t length; uint8_t not_shape; uint8_t negative", tail="uint64_t digits", kinds=("BIGINT",)
)

VECTOR = Layout("Vector", CELL, "uint32_t capacity", tail="Value items", counted=True)
# A full collection turns the items that nothing else keeps alive into holes.
WEAK_VECTOR = Layout("WeakVector", VECTOR, "uint64_t used", tail="Value items", counted=True)
BYTES = Layout("Bytes", CELL, "uint32_t size", tail="uint8_t data")
# Owns `size` bytes outside the heap; `release(data)` runs when the cell has died.
EXTERNAL = Layout("External", CELL, "void* data; void* release; size_t size")

SCOPE = Layout("Scope", CELL, "uint32_t size; Scope* parent", tail="Value slots", counted=True)
# A global variable or a module binding. `constancy` fires when the value changes.
BOX = Layout("Box", CELL, "uint32_t flags; Value value; Watchpoint* constancy")
# A missing half is undefined.
ACCESSOR = Layout("Accessor", CELL, "Value getter; Value setter")
# An assumption. Firing it fires its dependents, and it never becomes intact again. `reason` is an Invalidation.
WATCHPOINT = Layout("Watchpoint", CELL, "uint16_t intact; uint16_t reason; WeakVector* dependents")
# Property n of a shape is key n, kept in slot n. After the keys come their attributes and a hash index.
PROPERTY_TABLE = Layout(
    "PropertyTable", CELL, "uint32_t used; uint32_t capacity; uint32_t deleted", tail="Key keys", counted=True
)
# The last two fields belong to objects/constancy.pxd.
SHAPE = Layout(
    "Shape",
    CELL,
    "uint32_t flags; Object* prototype; PropertyTable* table; uint32_t count; uint16_t inline_capacity; "
    "uint8_t object_kind; uint8_t attributes; int32_t elements_slot; uint32_t countdown; "
    "Shape* parent; Key key; WeakVector* transitions; Vector* enumerable_keys; Watchpoint* chain; "
    "Watchpoint* constancy; uint64_t changing",
)
# One isolate's state for one function of the source; all its closures share it. `feedback` is NULL until the first
# call. The hint of the unit at address p is at `hint_base + p / 2`. `budget` runs down towards the next tier.
# `direct_entry` is where baseline code calls it, or NULL. `watch` is the debugger's (objects/tracer.pxd).
CODE = Layout(
    "Code",
    CELL,
    "int32_t budget; void* entry; void* direct_entry; BaselineCode* baseline; uint16_t* units; Vector* feedback; "
    "uint32_t register_count; uint32_t parameter_count; uint32_t flags; uint32_t closure_count; uint8_t* hint_base; "
    "Bytes* hints; void* template; External* unit; Value optimized; uint32_t watch",
)
# A function's baseline machine code, which `memory` owns, and the cells that it names. It may be entered at `start` and
# at its `entries` (interpreter/handover.pxd). `misses` counts how often it has met what its feedback had not, and
# `generation` the earlier versions. Its Code's budget has been `last_budget` for `idle_periods`. It never moves.
BASELINE_CODE = Layout(
    "BaselineCode",
    CELL,
    "uint32_t count; uint32_t misses; uint32_t generation; int32_t last_budget; uint32_t idle_periods; "
    "void* start; Bytes* entries; External* memory",
    tail="Value cells",
    counted=True,
)
# An object of `shape` has all the keys. In one of `plain_shape`, the value of each is in the slot of the same number.
ENUMERATOR = Layout(
    "Enumerator", CELL, "uint32_t position; Object* source; Shape* shape; Shape* plain_shape; Vector* keys"
)
REALM = Layout(
    "Realm",
    CELL,
    "uint32_t intrinsic_count; Object* global_object; Object* lexicals; Object* object_prototype; "
    "Object* function_prototype; Object* array_prototype; Shape* object_shape; Shape* array_shape; "
    "Shape* function_shape; Shape* string_shape; Shape* number_shape; Shape* result_shape; "
    "Watchpoint* array_iteration; void* embedder; uint64_t random_low; uint64_t random_high; "
    "uint64_t random_era",
    tail="Value intrinsics",
    counted=True,
)

# The first `shape.inline_capacity` slots are the tail, which only KIND_OBJECT has; the rest are in `overflow`.
OBJECT = Layout("Object", CELL, "uint32_t flags; Shape* shape; Vector* overflow", tail="Value slots")
# Elements 0 to `count` are at `items`, which points into `vector`; from there to `length` all are holes.
ARRAY = Layout(
    "Array", OBJECT, "Vector* vector; Value* items; uint32_t count; uint32_t length", kinds=("ARRAY", "ARGUMENTS")
)
CALLABLE = Layout("Callable", OBJECT, "void* entry; Realm* realm", kinds=())
FUNCTION = Layout("Function", CALLABLE, "Code* code; Scope* scope; Shape* instance_shape")
# `variant` tells apart functions that share an entry. `step` is a Step (runtime/operations/iteration.pxd) or NULL.
NATIVE_FUNCTION = Layout(
    "NativeFunction", CALLABLE, "Key name; void* step; int32_t length; int32_t variant", tail="Value captures"
)
BOUND_FUNCTION = Layout("BoundFunction", CALLABLE, "Value target; Value this; Vector* arguments")
# Both are NULL once revoked.
PROXY = Layout("Proxy", CALLABLE, "Object* target; Object* handler")
WRAPPER = Layout(
    "Wrapper",
    OBJECT,
    "Value primitive",
    kinds=("STRING_OBJECT", "NUMBER_OBJECT", "BOOLEAN_OBJECT", "SYMBOL_OBJECT", "BIGINT_OBJECT"),
)
# `stack` is the captured frames (runtime/stack_trace.pxd) until it is first read.
ERROR = Layout("ErrorObject", OBJECT, "Value stack", kinds=("ERROR",))
# A suspended frame: its registers, and the offset after the Suspend that left for `reason`.
COROUTINE = Layout(
    "Coroutine",
    OBJECT,
    "Vector* registers; Value promise; Value queue; uint32_t offset; uint8_t reason; uint8_t state",
    kinds=("GENERATOR", "ASYNC_GENERATOR", "ASYNC_CALL"),
)
# `data` is NULL once detached. `views` counts the host's exports, which forbid detaching and resizing.
ARRAY_BUFFER = Layout(
    "ArrayBuffer",
    OBJECT,
    "uint8_t* data; size_t byte_length; size_t max_byte_length; External* storage; uint32_t views; uint8_t resizable",
    kinds=("ARRAY_BUFFER", "SHARED_ARRAY_BUFFER"),
)
# While the buffer is attached, `fast_length` elements are at `data`. It is 0 over a buffer that can shrink.
TYPED_ARRAY = Layout(
    "TypedArray",
    OBJECT,
    "uint8_t* data; size_t fast_length; ArrayBuffer* buffer; size_t byte_offset; size_t length; "
    "uint8_t element_type; uint8_t tracks_length",
    kinds=("TYPED_ARRAY", "DATA_VIEW"),
)

GROUP = Group(
    range(0, 20),
    range(64, 96),
    (
        *(CELL, STRING, ROPE, SYMBOL, BIGINT, VECTOR, WEAK_VECTOR, BYTES, EXTERNAL, SCOPE, BOX, ACCESSOR, WATCHPOINT),
        *(PROPERTY_TABLE, SHAPE, CODE, BASELINE_CODE, ENUMERATOR, REALM, OBJECT, ARRAY, CALLABLE, FUNCTION),
        *(NATIVE_FUNCTION, BOUND_FUNCTION, PROXY, WRAPPER, ERROR, COROUTINE, ARRAY_BUFFER, TYPED_ARRAY),
    ),
)

"""The cells of WebAssembly. Inside a module a null reference is NULL. wasm/types.pxd explains `code` and `defined`."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# What compiled code calls `%instance`; wasm/module.pxd lists its `items`. `segments` holds the element segments and
# then the data segments; NULL once dropped. `tail_row` takes the arguments of wide tail calls. The words from `caught`
# on only pass something from one step to the next, with no collection between.
CONTEXT = Layout(
    "WasmContext",
    CELL,
    "uint32_t item_count; uint8_t* memory_base; void* limits; void* helpers; void* entries; void* module; "
    "uint64_t called_function; uint64_t pending_trap; WasmModule* owner; Vector* segments; Bytes* tail_row; "
    "WasmReference* guard; uint64_t caught; uint64_t guarded_code; uint64_t guarded_receiver; "
    "uint64_t stashed_count; uint64_t stashed_low; uint64_t stashed_high",
    tail="Value items",
    counted=True,
)
# A funcref. Calling it means passing `receiver` to the code at `*entry`: its context, or for an import from JavaScript
# the reference itself. `type` lies where that of a struct or an array does.
REFERENCE = Layout(
    "WasmReference",
    CELL,
    "uint32_t index; void* entry; Value receiver; WasmType* type; WasmContext* context; Value imported; Value exported",
)
# A function, struct or array type. An isolate has one for all equal definitions, and it never moves. `ancestors` goes
# from the root of its supertypes to itself. The three fields from `header` are the first words of its objects.
TYPE = Layout(
    "WasmType",
    CELL,
    "uint32_t count; uint64_t header; Shape* object_shape; Vector* overflow; Vector* members; Vector* group; "
    "uint64_t serial; uint32_t size; uint16_t parameter_count; uint16_t result_count; uint8_t form; uint8_t passing; "
    "uint8_t is_crossable",
    tail="Value ancestors",
    counted=True,
)
# `source` owns its bytes, and `storage` all that is made of them. `anchor` never moves and holds the module, so that
# memory outside the heap can lead back to it. `string_module` is where it imports string constants from, or NULL.
MODULE = Layout(
    "WasmModule",
    OBJECT,
    "External* source; External* storage; Vector* anchor; Array* types; String* string_module; uint8_t has_builtins",
)
INSTANCE = Layout("WasmInstance", OBJECT, "Object* exports")
MEMORY = Layout(
    "WasmMemory",
    OBJECT,
    "External* storage; ArrayBuffer* buffer; uint8_t* base; uint32_t pages; uint8_t is_shared; uint8_t is_64_bit; "
    "uint8_t has_maximum; uint64_t maximum",
)
TABLE = Layout(
    "WasmTable",
    OBJECT,
    "Vector* elements; WasmType* defined; uint32_t code; uint32_t size; uint8_t is_64_bit; uint8_t has_maximum; "
    "uint64_t maximum",
)
GLOBAL = Layout(
    "WasmGlobal",
    OBJECT,
    "Value reference; uint64_t low; uint64_t high; WasmType* defined; uint32_t code; uint8_t is_mutable",
)
# `is_for_scripts` marks WebAssembly.JSTag.
TAG = Layout("WasmTag", OBJECT, "WasmType* type; uint8_t is_for_scripts")
# `payload` has a field for each parameter of the tag. `trace` is an error made along with it, or NULL.
EXCEPTION = Layout("WasmException", OBJECT, "WasmTag* tag; WasmStruct* payload; Object* trace")
SUSPENDING = Layout("WasmSuspending", OBJECT, "Value function")
# A call through `promising`. `result` is set when it ends, unless it throws.
SUSPENSION = Layout("WasmSuspension", CELL, "External* strand; Value promise; Value result")
# wasm/aggregates.pxd draws the fields.
STRUCT = Layout("WasmStruct", OBJECT, "WasmType* type", tail="Value fields")
ARRAY = Layout("WasmArray", OBJECT, "WasmType* type; uint64_t length", tail="uint8_t elements")
REFERENCE_ARRAY = Layout("WasmReferenceArray", OBJECT, "WasmType* type; uint64_t length", tail="Value references")

GROUP = Group(
    range(32, 36),
    range(192, 216),
    (
        *(CONTEXT, REFERENCE, TYPE, MODULE, INSTANCE, MEMORY, TABLE, GLOBAL, TAG, EXCEPTION, SUSPENDING),
        *(SUSPENSION, STRUCT, ARRAY, REFERENCE_ARRAY),
    ),
)

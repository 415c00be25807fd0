"""The cells of WebAssembly. Inside a module a null reference is NULL; `type` is the byte that encodes a value type."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# What compiled code calls `%instance`. `items` holds the tables, the globals, the signatures and the functions'
# references; see wasm/module.pxd. `segments` holds the element segments and then the data segments; NULL once dropped.
CONTEXT = Layout(
    "WasmContext",
    CELL,
    "uint32_t item_count; uint8_t* memory_base; void* limits; void* helpers; void* entries; void* module; "
    "uint64_t called_function; uint64_t pending_trap; WasmModule* owner; WasmMemory* memory; Vector* segments",
    tail="Value items",
    counted=True,
)
# A funcref. Calling it means passing `receiver` to the code at `*entry`: its context, or for an import from JavaScript
# the reference itself. Equal function types have the same interned `signature`.
REFERENCE = Layout(
    "WasmReference",
    CELL,
    "uint32_t index; String* signature; void* entry; Value receiver; void* type; WasmContext* context; "
    "Value imported; Value exported",
)
# `anchor` never moves and holds the module, so that memory outside the heap can lead back to it.
MODULE = Layout("WasmModule", OBJECT, "External* storage; Vector* anchor")
INSTANCE = Layout("WasmInstance", OBJECT, "Object* exports")
MEMORY = Layout(
    "WasmMemory",
    OBJECT,
    "External* storage; ArrayBuffer* buffer; uint8_t* base; uint32_t pages; uint8_t is_shared; int64_t maximum",
)
TABLE = Layout("WasmTable", OBJECT, "Vector* elements; uint32_t size; uint8_t type; int64_t maximum")
GLOBAL = Layout("WasmGlobal", OBJECT, "Value reference; uint64_t low; uint64_t high; uint8_t type; uint8_t is_mutable")

GROUP = Group(range(32, 36), range(192, 216), (CONTEXT, REFERENCE, MODULE, INSTANCE, MEMORY, TABLE, GLOBAL))

# jsengine: python
"""Nothing here polls or runs a script, so addresses stay good while a reader works."""

from libc.stdint cimport uint32_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from jsengine.api.failures cimport find_origin
from jsengine.api.values.outbound cimport python_key, python_text
from jsengine.bytecode.constants_gen cimport RECEIVER_ARRAY, RECEIVER_STRING
from jsengine.bytecode.format cimport (
    FUNCTION_TOP_LEVEL, FunctionTemplate, template_display_name, template_position_at, template_source,
)
from jsengine.bytecode.instructions_gen cimport OPCODE_UNITS
from jsengine.heap.core_cells_gen cimport (
    Code, Function, KIND_CODE, KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_VECTOR, Key, NativeFunction, Object, Shape,
    String, Symbol, Value, Vector,
)
from jsengine.heap.spaces cimport CellList, spaces_of
from jsengine.heap.value cimport HOLE, TRUE, has_kind, is_index_key, is_symbol
from jsengine.heap.walk cimport find_cells
from jsengine.ic.sites cimport LiteralSite
from jsengine.objects.atoms cimport is_private_key
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.lookup cimport CacheEntry, MAX_POLYMORPHISM, PropertySite, adds_property
from jsengine.objects.names_gen cimport NAME_constructor
from jsengine.objects.object cimport slot_address
from jsengine.objects.property_table cimport (
    CONFIGURABLE, ENUMERABLE, IS_ACCESSOR, WRITABLE, find_slot, table_attributes,
)
from jsengine.objects.shape cimport MAX_SHARED_PROPERTIES, SHAPE_DICTIONARY, SHAPE_LAZY_FUNCTION
from jsengine.objects.string cimport text_of
from jsengine.syntax.source cimport Source, source_locate

from jsengine.inspector import model
from jsengine.inspector.instruction_kinds import (
    HINTED_KEYS, HINTED_RECEIVERS, HINTED_TYPES, INSTRUCTION_KINDS, OPERATOR_SYMBOLS, hinted,
)

ATTRIBUTE_NAMES = {
    IS_ACCESSOR: "accessor", WRITABLE: "writable", ENUMERABLE: "enumerable", CONFIGURABLE: "configurable",
}
STATES = ("uninitialized", "monomorphic", "polymorphic")


cdef list cell_addresses(Isolate* vm, int kind):
    cdef CellList found = CellList(NULL, 0, 0)
    cdef size_t index
    find_cells(spaces_of(&vm.heap), kind, &found)
    try:
        return [<size_t>found.items[index] for index in range(found.count)]
    finally:
        free(found.items)


# Names

cdef str key_name(Isolate* vm, Key key):
    if is_index_key(key) or not is_symbol(<Value>key):
        return python_key(vm, key)
    cdef String* description = (<Symbol*>key).description
    # Flattening could collect garbage.
    text = python_text(text_of(description)) if description != NULL and description.data != NULL else ""
    return text if is_private_key(key) and text.startswith("#") else f"[{text}]"


cdef str code_name(Code* code):
    if code.flags & FUNCTION_TOP_LEVEL:
        return "(top level)"
    return python_text(template_display_name(<FunctionTemplate*>code.template)) or "(anonymous)"


cdef str callable_name(Isolate* vm, Value callee):
    if has_kind(callee, KIND_CODE):
        return code_name(<Code*>callee)
    if has_kind(callee, KIND_FUNCTION):
        return code_name((<Function*>callee).code)
    if has_kind(callee, KIND_NATIVE_FUNCTION):
        return key_name(vm, (<NativeFunction*>callee).name) or "(anonymous)"
    return "(anonymous)"


cdef str constructor_name(Isolate* vm, Object* prototype):
    if prototype == NULL:
        return "(no prototype)"
    cdef int slot
    while prototype != NULL:
        slot = find_slot(prototype.shape, NAME_constructor)
        if slot >= 0:
            return callable_name(vm, slot_address(prototype, slot)[0])
        prototype = prototype.shape.prototype
    return "Object"


# Shapes

cdef object describe_property(Isolate* vm, Shape* shape, uint32_t slot):
    cdef bint inline = slot < shape.inline_capacity
    offset = sizeof(Object) + slot * sizeof(Value) if inline else (slot - shape.inline_capacity) * sizeof(Value)
    attributes = hinted(ATTRIBUTE_NAMES, table_attributes(shape.table)[slot])
    return model.Property(key_name(vm, shape.table.keys[slot]), offset, inline, attributes)


cdef str describe_step(Isolate* vm, Shape* shape):
    if shape.parent == NULL:
        return "(empty)"
    if not is_index_key(shape.key):
        return key_name(vm, shape.key)
    return "(no properties yet)" if shape.flags & SHAPE_LAZY_FUNCTION else "(locked)"


cdef object describe_shape(Isolate* vm, Shape* shape, uint32_t most_properties):
    cdef uint32_t slot
    cdef bint is_dictionary = shape.flags & SHAPE_DICTIONARY != 0
    cdef Shape* step = NULL if is_dictionary else shape
    properties, transitions = [], []
    for slot in range(min(shape.count, most_properties)):
        if <Value>shape.table.keys[slot] != HOLE:
            properties.append(describe_property(vm, shape, slot))
    while step != NULL:
        transitions.append(model.Transition(describe_step(vm, step), <size_t>step))
        step = step.parent
    return model.Shape(
        id=<size_t>shape,
        constructor=constructor_name(vm, shape.prototype),
        prototype=<size_t>shape.prototype,
        properties=tuple(properties),
        transitions=tuple(reversed(transitions)),
        inline_capacity=shape.inline_capacity,
        is_dictionary=is_dictionary,
    )


# Sites

cdef dict shapes_by_key(Vector* cache, uint32_t mask):
    cdef CacheEntry* entries = <CacheEntry*>cache.items
    cdef size_t index
    cdef dict found = {}
    for index in range(<size_t>mask + 1):
        if entries[index].shape != NULL:
            found.setdefault(<size_t>entries[index].key, []).append(<size_t>entries[index].shape)
    return found


cdef list filled_entries(PropertySite* site):
    cdef CacheEntry* more
    cdef size_t index
    cdef list entries = [<size_t>&site.first] if site.first.shape != NULL else []
    if site.more != NULL and site.more != TRUE:
        more = <CacheEntry*>(<Vector*>site.more).items
        for index in range(MAX_POLYMORPHISM - 1):
            if more[index].shape != NULL:
                entries.append(<size_t>&more[index])
    return entries


cdef int note_origin(HeapReader reader, Shape* shape, Code* code, uint32_t offset) except -1:
    if shape != NULL and <size_t>shape not in reader.origins:
        reader.shape(shape)
        reader.origins[<size_t>shape] = reader.place_at(code, offset)
    return 0


cdef object read_property_site(
    HeapReader reader, Code* code, uint32_t offset, object instruction, PropertySite* site, bint only_unstable
):
    cdef CacheEntry* entry
    cdef list addresses = []
    for address in filled_entries(site):
        entry = <CacheEntry*><size_t>address
        addresses.append(<size_t>entry.shape)
        if adds_property(entry):
            note_origin(reader, <Shape*>entry.target, code, offset)
    if only_unstable and site.more == NULL:
        return None
    if site.more == TRUE:
        addresses += reader.megamorphic_shapes(site.first.key, instruction.kind == "store")
    shapes = tuple([reader.shape(<Shape*><size_t>address) for address in dict.fromkeys(addresses)])
    # The length of an array or a string needs no entry.
    types = ()
    if instruction.name == "GetLength":
        types = hinted(HINTED_RECEIVERS, code.hints.data[offset + 1] & (RECEIVER_ARRAY | RECEIVER_STRING))
    state = "megamorphic" if site.more == TRUE else STATES[min(len(shapes) + len(types), len(STATES) - 1)]
    name = key_name(reader.vm, site.first.key) if site.first.key != NULL else "#"
    place = reader.place_at(code, offset)
    return model.Site(reader.function(code), place, offset, instruction.kind, name, state, shapes, types)


cdef object read_call_site(HeapReader reader, Code* code, uint32_t offset, Value callee):
    state = "megamorphic" if callee == TRUE else STATES[callee != NULL and 1 + has_kind(callee, KIND_VECTOR)]
    name = callable_name(reader.vm, callee) if state == "monomorphic" else ""
    return model.Site(reader.function(code), reader.place_at(code, offset), offset, "call", name, state)


cdef object read_hints(HeapReader reader, Code* code, uint32_t offset, object instruction):
    cdef uint8_t* hints = &code.hints.data[offset]
    if instruction.kind == "element":
        name, types = "[]", hinted(HINTED_RECEIVERS, hints[1]) + hinted(HINTED_KEYS, hints[0])
    else:
        name, types = OPERATOR_SYMBOLS[instruction.name], hinted(HINTED_TYPES, hints[0]) or ("int32",)
    return model.Site(reader.function(code), reader.place_at(code, offset), offset, instruction.kind, name, types=types)


cdef Value* site_of(Code* code, uint32_t unit) noexcept:
    cdef uint32_t slot
    memcpy(&slot, code.units + unit, sizeof(slot))
    return &code.feedback.items[slot]


cdef class HeapReader:
    cdef object original_place(self, object origin):
        if origin.source not in self.sources:
            self.sources[origin.source] = model.SourceFile(origin.source.name, origin.source.text or "")
        return self.sources[origin.source].place_at(origin.line + 1, origin.column + 1)

    cdef object place(self, Code* code, uint32_t position):
        cdef Source* source = template_source(<FunctionTemplate*>code.template)
        cdef uint32_t line = 0, column = 0
        if <size_t>source not in self.sources:
            self.sources[<size_t>source] = model.SourceFile(python_text(source.filename), python_text(source.text))
        source_locate(source, position, &line, &column)
        origin = find_origin(self.mapping_context, source, line, column) if self.mapping_context is not None else None
        if origin is not None:
            return self.original_place(origin)
        return model.Place(self.sources[<size_t>source], position, line, column)

    cdef object place_at(self, Code* code, uint32_t offset):
        return self.place(code, template_position_at(<FunctionTemplate*>code.template, offset))

    cdef object function(self, Code* code):
        cdef FunctionTemplate* template = <FunctionTemplate*>code.template
        if <size_t>template not in self.functions:
            start, last = self.place(code, template.start), self.place(code, max(template.end, 1u) - 1)
            end = max(last.position if last.source is start.source else len(start.source.text), start.position) + 1
            self.functions[<size_t>template] = model.ScriptFunction(code_name(code), start, end)
        return self.functions[<size_t>template]

    cdef object shape(self, Shape* shape):
        if <size_t>shape not in self.shapes:
            self.shapes[<size_t>shape] = describe_shape(self.vm, shape, MAX_SHARED_PROPERTIES)
        return self.shapes[<size_t>shape]

    cdef list megamorphic_shapes(self, Key key, bint is_store):
        if not self.megamorphic:
            self.megamorphic[False] = shapes_by_key(self.vm.load_cache, self.vm.load_cache_mask)
            self.megamorphic[True] = shapes_by_key(self.vm.store_cache, self.vm.store_cache_mask)
        return self.megamorphic[is_store].get(<size_t>key, [])

    cdef object site(self, Code* code, uint32_t offset, bint only_unstable):
        """None if the instruction has no feedback, or none that is asked for."""
        instruction = INSTRUCTION_KINDS[code.units[offset]]
        name, kind, unit = instruction
        if kind == "load" or kind == "store":
            return read_property_site(
                self, code, offset, instruction, <PropertySite*>site_of(code, offset + unit), only_unstable
            )
        if name == "CreateObject":
            note_origin(self, (<LiteralSite*>site_of(code, offset + unit)).shape, code, offset)
        if kind is None or only_unstable:
            return None
        if kind == "call":
            return read_call_site(self, code, offset, site_of(code, offset + unit)[0])
        return read_hints(self, code, offset, instruction)

    cdef list sites(self, Code* code, bint only_unstable):
        """Of a Code that has been prepared. The unstable ones are the loads and stores that outgrew one entry."""
        cdef uint32_t offset = 0
        cdef list sites = []
        while offset < code.hints.size:
            site = self.site(code, offset, only_unstable)
            if site is not None:
                sites.append(site)
            offset += OPCODE_UNITS[code.units[offset]]
        return sites


cdef HeapReader new_heap_reader(Isolate* vm):
    cdef HeapReader reader = HeapReader()
    reader.vm = vm
    reader.sources, reader.functions, reader.shapes, reader.megamorphic, reader.origins = {}, {}, {}, {}, {}
    return reader

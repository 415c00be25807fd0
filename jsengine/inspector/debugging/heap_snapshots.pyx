# jsengine: python
# cython: wraparound=True
"""The heap as a graph, in the .heapsnapshot format that DevTools opens. Nothing collects while it is being read."""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from jsengine.api.entry cimport ContextState, Turn, new_turn, perform
from jsengine.api.exposure.links cimport Link, link_target, queue_dead_link
from jsengine.api.values.handles cimport Handle
from jsengine.api.values.outbound cimport python_text
from jsengine.base.text cimport text_slice
from jsengine.bytecode.constants_gen cimport THIS_REGISTER
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.bytecode.unit cimport TemplateDetails
from jsengine.heap.core_cells_gen cimport (
    Accessor, Array, Box, Cell, External, Function, KIND_ACCESSOR, KIND_ARGUMENTS, KIND_ARRAY, KIND_BIGINT, KIND_BOX,
    KIND_CODE, KIND_EXTERNAL, KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_OBJECT, KIND_SCOPE, KIND_SHAPE, KIND_SYMBOL,
    KIND_WEAK_VECTOR, Key, Object, Rope, Scope, String, Value,
)
from jsengine.heap.heap cimport GC_LARGE
from jsengine.heap.pages cimport find_page
from jsengine.heap.pointer_maps_gen cimport POINTER_MAPS
from jsengine.heap.spaces cimport tail_length
from jsengine.heap.text_cells_gen cimport KIND_REGEXP
from jsengine.heap.tracing cimport PointerMap
from jsengine.heap.value cimport HOLE, has_kind, is_cell, is_object, is_string
from jsengine.heap.weak_cells_gen cimport KIND_EPHEMERON_TABLE
from jsengine.inspector.heap_reader cimport callable_name, constructor_name, key_name
from jsengine.objects.isolate cimport Frame, Isolate, handle_value
from jsengine.objects.object cimport slot_address
from jsengine.objects.shape cimport SHAPE_GLOBAL
from jsengine.objects.string cimport text_of
from jsengine.syntax.summary cimport ScopeInfo

import json
from array import array

from jsengine.inspector.debugging.holders import find_handles
from jsengine.tables.layouts import is_traced, kinds

cdef enum:
    LONGEST_NAME = 1024
    NUMBERS_IN_CHUNK = 30_000
    STRINGS_IN_CHUNK = 2000

NODE_FIELDS = ["type", "name", "id", "self_size", "edge_count", "detachedness"]
NODE_TYPES = [
    "hidden", "array", "string", "object", "code", "closure", "regexp", "number", "native", "synthetic",
    "concatenated string", "sliced string", "symbol", "bigint", "object shape",
]
EDGE_TYPES = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"]
META = {
    "node_fields": NODE_FIELDS,
    "node_types": [NODE_TYPES, "string", "number", "number", "number", "number"],
    "edge_fields": ["type", "name_or_index", "to_node"],
    "edge_types": [EDGE_TYPES, "string_or_number", "node"],
    "trace_function_info_fields": ["function_id", "name", "script_name", "script_id", "line", "column"],
    "trace_node_fields": ["id", "function_info_index", "count", "size", "children"],
    "sample_fields": ["timestamp_us", "last_assigned_id"],
    "location_fields": ["object_index", "script_id", "line", "column"],
}
cdef dict NODE_NUMBERS = {name: number for number, name in enumerate(NODE_TYPES)}
cdef dict EDGE_NUMBERS = {name: number for number, name in enumerate(EDGE_TYPES)}
# What an object's own edges stand for, and what DevTools knows by other names.
FOLDED_FIELDS = ("overflow", "vector")
FIELD_NAMES = {"shape": "map", "scope": "context", "code": "shared"}
cdef dict LAYOUT_NAMES = {number: layout.name for number, layout in kinds().values()}
cdef dict TRACED_FIELDS = {
    number: [
        (FIELD_NAMES.get(field.name, field.name), field.offset) for field in layout.fields
        if is_traced(field.type) and not (layout.is_object and field.name in FOLDED_FIELDS)
    ]
    for number, layout in kinds().values()
}


cdef size_t cell_size(Cell* cell) noexcept:
    return find_page(cell).top - <char*>cell if cell.gc & GC_LARGE else cell.words * sizeof(Value)


cdef class HeapGraph:
    """Nodes are described in the order of their numbers, so a node's edges follow those of the one before."""

    cdef Isolate* vm
    cdef object nodes
    cdef object edges
    cdef dict strings
    # Of each node, the address of its cell; or else its type, name and edges.
    cdef list subjects
    cdef dict numbers
    # By the address of a scope, the names of its slots.
    cdef dict slot_names
    cdef dict class_names

    cdef object string(self, str text):
        return self.strings.setdefault(text, len(self.strings))

    cdef size_t add_synthetic(self, str kind, str name, list edges):
        self.subjects.append((kind, name, edges))
        return len(self.subjects) - 1

    cdef object number_of(self, Value value):
        if value == NULL or not is_cell(value):
            return None
        number = self.numbers.setdefault(<size_t>value, len(self.subjects))
        if number == len(self.subjects):
            self.subjects.append(<size_t>value)
        return number

    cdef int add_edge(self, str kind, object name, object number) except -1:
        if number is not None:
            label = name if kind == "element" else self.string(str(name))
            self.edges.extend((EDGE_NUMBERS[kind], label, number * len(NODE_FIELDS)))
        return 0

    cdef int point_at(self, str kind, object name, Value value) except -1:
        return self.add_edge(kind, name, self.number_of(value))

    cdef int add_member(self, Key key, Value value) except -1:
        name = key_name(self.vm, key)
        if has_kind(value, KIND_ACCESSOR):
            self.point_at("property", f"get {name}", (<Accessor*>value).getter)
            return self.point_at("property", f"set {name}", (<Accessor*>value).setter)
        return self.point_at("property", name, (<Box*>value).value if has_kind(value, KIND_BOX) else value)

    cdef size_t add_members(self, Object* owner) except? 0:
        """Gives the size of the vectors that it has to itself."""
        cdef uint32_t index
        cdef Value value
        cdef size_t size = cell_size(<Cell*>owner.overflow) if owner.overflow.capacity else 0
        for index in range(owner.shape.count):
            value = slot_address(owner, index)[0]
            if <Value>owner.shape.table.keys[index] != HOLE and value != NULL and is_cell(value):
                self.add_member(owner.shape.table.keys[index], value)
        self.point_at("property", "__proto__", <Value>owner.shape.prototype)
        if owner.kind == KIND_ARRAY or owner.kind == KIND_ARGUMENTS:
            size += cell_size(<Cell*>(<Array*>owner).vector) if (<Array*>owner).count else 0
            for index in range((<Array*>owner).count):
                self.point_at("element", index, (<Array*>owner).items[index])
        return size

    cdef int name_slots(self, Function* function) except -1:
        """Only a function that is compiled lazily remembers them."""
        cdef const ScopeInfo* info = (<TemplateDetails*>(<FunctionTemplate*>function.code.template).lazy).outer
        cdef Scope* scope = function.scope
        cdef uint32_t index
        while info != NULL and scope != NULL and <size_t>scope not in self.slot_names:
            if info.slot_count:
                self.slot_names[<size_t>scope] = {
                    info.table[index].index: python_text(info.table[index].name.text)
                    for index in range(info.mask + 1) if info.table[index].name != NULL
                }
                scope = scope.parent
            info = info.parent
        return 0

    cdef int add_tail(self, Cell* cell) except -1:
        cdef PointerMap* layout = &POINTER_MAPS[cell.kind]
        cdef Value* tail = <Value*>cell + layout.size
        cdef size_t index, count = tail_length(cell, layout[0]) if cell.kind != KIND_OBJECT else 0
        names = self.slot_names.get(<size_t>cell, {}) if cell.kind == KIND_SCOPE else None
        for index in range(count):
            if tail[index] == NULL or not is_cell(tail[index]):
                continue
            if names is not None:
                self.point_at("context", names.get(index, index), tail[index])
            elif cell.kind == KIND_WEAK_VECTOR or (cell.kind == KIND_EPHEMERON_TABLE and index % 2 == 0):
                self.point_at("weak", index, tail[index])
            else:
                self.point_at("internal", index, tail[index])
        return 0

    cdef str class_name(self, Object* prototype):
        if <size_t>prototype not in self.class_names:
            name = constructor_name(self.vm, prototype) if prototype != NULL else "Object"
            self.class_names[<size_t>prototype] = name
        return self.class_names[<size_t>prototype]

    cdef tuple type_and_name(self, Cell* cell):
        cdef String* string = <String*>cell
        if is_string(<Value>cell):
            if string.data == NULL:
                return "concatenated string", "(concatenated string)"
            return "string", python_text(text_slice(text_of(string), 0, min(string.length, <uint32_t>LONGEST_NAME)))
        if cell.kind == KIND_FUNCTION or cell.kind == KIND_NATIVE_FUNCTION:
            return "closure", callable_name(self.vm, <Value>cell)
        if is_object(<Value>cell):
            shape = (<Object*>cell).shape
            name = "global" if shape.flags & SHAPE_GLOBAL else self.class_name(shape.prototype)
            return "regexp" if cell.kind == KIND_REGEXP else "object", name
        if cell.kind == KIND_SYMBOL or cell.kind == KIND_BIGINT:
            return ("symbol", "symbol") if cell.kind == KIND_SYMBOL else ("bigint", "bigint")
        if cell.kind == KIND_SCOPE:
            return "object", "system / Context"
        if cell.kind == KIND_CODE:
            return "code", callable_name(self.vm, <Value>cell)
        if cell.kind == KIND_EXTERNAL and (<External*>cell).release == <void*>queue_dead_link:
            if (<Link*>(<External*>cell).data).target != NULL:
                return "native", "Python " + type(link_target(<External*>cell)).__name__
        kind = "native" if cell.kind == KIND_EXTERNAL else "object shape" if cell.kind == KIND_SHAPE else "hidden"
        return kind, f"system / {LAYOUT_NAMES[cell.kind]}"

    cdef size_t add_cell(self, Cell* cell) except? 0:
        """Gives its size."""
        cdef size_t size = cell_size(cell) + ((<External*>cell).size if cell.kind == KIND_EXTERNAL else 0)
        if cell.kind == KIND_FUNCTION:
            self.name_slots(<Function*>cell)
        if is_object(<Value>cell):
            size += self.add_members(<Object*>cell)
        for name, offset in TRACED_FIELDS[cell.kind]:
            self.point_at("internal", name, (<Value*>(<char*>cell + <size_t>offset))[0])
        if is_string(<Value>cell) and (<String*>cell).data == NULL:
            self.point_at("internal", "right", <Value>(<Rope*>cell).right)
        self.add_tail(cell)
        return size

    cdef int describe_all(self) except -1:
        cdef size_t number = 0, size, first_edge
        while number < <size_t>len(self.subjects):
            subject, first_edge, size = self.subjects[number], len(self.edges), 0
            if type(subject) is tuple:
                kind, name, edges = subject
                # DevTools lists nothing that has no size.
                size = sizeof(Value) if kind == "native" else 0
                for edge in edges:
                    self.add_edge(edge[0], edge[1], edge[2])
            else:
                kind, name = self.type_and_name(<Cell*><size_t>subject)
                size = self.add_cell(<Cell*><size_t>subject)
            edge_count = (len(self.edges) - first_edge) // 3
            self.nodes.extend((NODE_NUMBERS[kind], self.string(name), number * 2 + 1, size, edge_count, 0))
            number += 1
        return 0

    cdef size_t add_group(self, str name, list numbers):
        present = [number for number in numbers if number is not None]
        return self.add_synthetic("synthetic", name, as_elements(present))


cdef list as_elements(list numbers):
    return [("element", position + 1, number) for position, number in enumerate(numbers)]


cdef list stack_roots(HeapGraph graph, Isolate* vm):
    cdef Frame* frame = vm.frame
    cdef uint32_t index, count
    numbers = []
    while frame != NULL:
        count = frame.code.register_count if vm.stack <= <Value*>frame < vm.stack_end else <uint32_t>THIS_REGISTER + 1
        numbers += [graph.number_of(frame.registers[index]) for index in range(count)]
        frame = frame.caller
    return numbers


cdef object read_graph(ContextState context, Isolate* vm, object handles, void* unused):
    cdef HeapGraph graph = HeapGraph()
    cdef uint32_t index
    graph.vm, graph.nodes, graph.edges, graph.subjects = vm, array("Q"), array("I"), []
    graph.strings, graph.numbers, graph.slot_names, graph.class_names = {"": 0}, {}, {}, {}
    top = []
    graph.add_synthetic("synthetic", "", top)
    held, in_python = set(), []
    for handle, place in handles:
        if (<Handle>handle).context is not None and (<Handle>handle).context.core is context.core:
            held.add((<Handle>handle).handle)
            edges = [("internal", "value", graph.number_of(handle_value(vm, (<Handle>handle).handle)))]
            name = f"Python handle ({type(handle).__name__}) {place}".rstrip()
            in_python.append(graph.add_synthetic("native", name, edges))
    others = [graph.number_of(vm.handles.items[index]) for index in range(vm.handles.capacity) if index not in held]
    groups = [
        graph.add_group("(Stack roots)", stack_roots(graph, vm)),
        graph.add_group("(Engine handles)", [graph.number_of(<Value>vm.roots), *others]),
    ]
    top.append(("element", 1, graph.add_group("(GC roots)", groups)))
    top.append(("shortcut", "global", graph.number_of(<Value>context.realm.global_object)))
    top.append(("shortcut", "lexicals", graph.number_of(<Value>context.realm.lexicals)))
    top.append(("shortcut", "Python", graph.add_synthetic("native", "Python handles", as_elements(in_python))))
    graph.describe_all()
    return graph.nodes, graph.edges, list(graph.strings)


def spell_graph(nodes, edges, strings):
    counts = {"node_count": len(nodes) // len(NODE_FIELDS), "edge_count": len(edges) // 3, "trace_function_count": 0}
    yield '{"snapshot":' + json.dumps({"meta": META, **counts}, separators=(",", ":"))
    for name, numbers in (("nodes", nodes), ("edges", edges)):
        yield f',\n"{name}":['
        for start in range(0, len(numbers), NUMBERS_IN_CHUNK):
            yield (",\n" if start else "") + ",".join(map(str, numbers[start : start + NUMBERS_IN_CHUNK]))
        yield "]"
    yield ',\n"trace_function_infos":[],\n"trace_tree":[],\n"samples":[],\n"locations":[],\n"strings":['
    for start in range(0, len(strings), STRINGS_IN_CHUNK):
        yield (",\n" if start else "") + json.dumps(strings[start : start + STRINGS_IN_CHUNK])[1:-1]
    yield "]}"


def snapshot_chunks(ContextState context not None):
    """The text, in pieces. The heap has been read by the time that this returns."""
    cdef Turn turn = new_turn(context, INFINITY)
    context.collect_garbage()
    nodes, edges, strings = perform(context, read_graph, find_handles(), NULL, &turn)
    return spell_graph(nodes, edges, strings)


def heap_snapshot(context, path):
    """Writes what lives in the context's isolate as a .heapsnapshot, which Chrome DevTools opens."""
    if not isinstance(context, ContextState):
        raise TypeError(f"Expected a Context, not {type(context).__name__}")
    chunks = snapshot_chunks(context)
    with open(path, "w", encoding="ascii") as file:
        file.writelines(chunks)

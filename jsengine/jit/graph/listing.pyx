# cython: infer_types=True
"""Addresses are in hexadecimal, for the inspector to replace by names."""

from libc.string cimport strchr

from jsengine.backend.workspace cimport TextBuffer, write_text
from jsengine.jit.graph.nodes cimport Graph, Node, field_of, input_of, number_in, resolved
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_FLOAT, AS_INT32, AS_VOID, DO_BULK_TOTAL, DO_COMPARE_FLOAT, DO_COMPARE_INT32, DO_COMPARE_WORD,
    DO_CONSTANT, DO_HAS_BITS, DO_LISTED_RESULT, DO_LOAD, DO_OFFSET, DO_PARAMETER, DO_RUNTIME, DO_STORE, TYPE_HOLE,
    TYPE_NULL, TYPE_UNDEFINED,
)
from jsengine.jit.graph.rows cimport RuntimeFunction
from jsengine.jit.graph.tables_gen cimport OPERATIONS

cdef const char** RELATION_NAMES = ["==", "!=", "<", ">=", ">", "<=", "below", "not below", "above", "not above"]
cdef const char** REPRESENTATION_NAMES = ["tagged", "int32", "float", "bool", "word"]


cdef void write_operand(Graph* g, TextBuffer* text, Node* node) noexcept nogil:
    node = resolved(node)
    if node.op != DO_CONSTANT:
        write_text(g.space, text, "v%d", node.mark)
    elif node.rep in (AS_INT32, AS_FLOAT):
        write_text(g.space, text, "%.17g", number_in(node))
    elif node.rep == AS_BOOL:
        write_text(g.space, text, "true" if node.data else "false")
    elif node.type in (TYPE_UNDEFINED, TYPE_NULL, TYPE_HOLE):
        write_text(g.space, text, "undefined" if node == g.undefined else "hole" if node == g.hole else "null")
    else:
        write_text(g.space, text, "0x%llx", <unsigned long long>node.data)


cdef void write_node(Graph* g, TextBuffer* text, Node* node) noexcept nogil:
    write_text(g.space, text, "\n  ")
    if node.rep != AS_VOID:
        write_text(g.space, text, "v%d:%s = ", node.mark, REPRESENTATION_NAMES[node.rep])
    write_text(g.space, text, "%s", OPERATIONS[node.op].name)
    if node.op in (DO_LOAD, DO_STORE):
        write_text(g.space, text, " [%s", field_of(node).name)
        write_text(g.space, text, "]" if strchr(field_of(node).name, c".") else " +%d]", field_of(node).offset)
    elif node.op == DO_RUNTIME:
        write_text(g.space, text, " [%s]", (<RuntimeFunction*>node.data).name)
    elif node.op in (DO_COMPARE_INT32, DO_COMPARE_FLOAT, DO_COMPARE_WORD):
        write_text(g.space, text, " [%s]", RELATION_NAMES[node.data])
    elif node.op in (DO_PARAMETER, DO_HAS_BITS, DO_OFFSET, DO_LISTED_RESULT, DO_BULK_TOTAL):
        write_text(g.space, text, " [%d]", <int>node.data)
    for index in range(node.inputs.count):
        write_text(g.space, text, ", " if index else " ")
        write_operand(g, text, input_of(node, index))


cdef void write_graph(Graph* g, TextBuffer* text) noexcept nogil:
    cdef int number = 0
    for block in g.blocks.items[:g.blocks.count]:
        for index in range(block.phis.count + block.nodes.count):
            node = block.phis.items[index] if index < block.phis.count else block.nodes.items[index - block.phis.count]
            node.mark, number = number, number + 1
    for block in g.blocks.items[:g.blocks.count]:
        write_text(g.space, text, "b%u loop:" if block.loop != NULL else "b%u:", block.index)
        for index in range(block.predecessors.count):
            write_text(g.space, text, " b%u" if index else " from b%u", block.predecessors.items[index].index)
        for node in block.phis.items[:block.phis.count]:
            write_node(g, text, node)
        for node in block.nodes.items[:block.nodes.count]:
            write_node(g, text, node)
        for successor in block.successors.items[:block.successors.count]:
            write_text(g.space, text, " -> b%u", successor.index)
        write_text(g.space, text, "\n")

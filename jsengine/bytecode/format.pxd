"""What the compiler hands to isolates. It is immutable once published and belongs to no isolate.

A Unit owns all that was compiled from one source; whoever keeps one of its templates holds a reference to it.
"""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text
from jsengine.syntax.source cimport Source

include "format_gen.pxi"

cdef enum ConstantKind:
    CONSTANT_STRING  # `text`, interned
    CONSTANT_NUMBER
    CONSTANT_SPECIAL  # `bits`
    CONSTANT_BIGINT  # `text` is the literal without separators and suffix
    CONSTANT_FUNCTION  # its slot gets the Code when first needed
    CONSTANT_LIST  # a Vector of `items`, which hold no functions

cdef struct ConstantList:
    Constant* items
    uint32_t count

cdef union ConstantPayload:
    Text text
    double number
    FunctionTemplate* function
    ConstantList list

cdef struct Constant:
    ConstantKind kind
    uint32_t slot  # where in the feedback it goes; constants are sorted by this
    uint32_t bits
    ConstantPayload payload

cdef struct Bytecode:
    uint16_t* units
    uint32_t length
    uint32_t register_count  # all of them, the fixed ones too
    uint32_t parameter_count  # registers that the caller fills with arguments, or undefined
    # If set, the register after the parameters starts as a fresh Array of all the arguments.
    bint needs_argument_list
    uint32_t feedback_words
    Constant* constants
    uint32_t constant_count
    Handler* handlers
    uint32_t handler_count
    void* details  # positions, scopes and whatever else only bytecode/ reads

cdef struct FunctionTemplate:
    void* unit
    Bytecode* bytecode  # NULL until first called
    Text name
    uint32_t flags
    uint32_t length  # the `length` property
    uint32_t start  # the range that toString shows
    uint32_t end
    void* lazy  # what a later compilation needs


cdef void template_retain(FunctionTemplate* template) noexcept nogil
cdef void template_release(FunctionTemplate* template) noexcept nogil
cdef Source* template_source(FunctionTemplate* template) noexcept nogil
# Bytes that the template's unit holds, its source included.
cdef size_t template_memory(FunctionTemplate* template) noexcept nogil
# Compiles it if no thread has yet.
cdef Bytecode* template_bytecode(Limits* limits, FunctionTemplate* template) except NULL nogil
# Its name, or else that of the property which the source assigns it to; for stack traces and profiles.
cdef Text template_display_name(FunctionTemplate* template) noexcept nogil
# The source position of the instruction that contains `offset`.
cdef uint32_t template_position_at(FunctionTemplate* template, uint32_t offset) noexcept nogil
# How to name the callee, or else the iterable, of that instruction in an error (`user.save`); may be empty.
cdef Text template_culprit_at(FunctionTemplate* template, uint32_t offset, bint callee) noexcept nogil

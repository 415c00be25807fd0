"""The state of the bytecode generator, and the steps that all its parts share.

Registers are allocated like a stack: note `next_register`, allocate, and put it back afterwards.
"""

from libc.stdint cimport UINT16_MAX, int32_t, uint32_t

from jsengine.base.arena cimport Arena
from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport EXCESS_STACK, Limits, check_stack, poll
from jsengine.base.platform cimport unlikely
from jsengine.bytecode.emitter cimport Emitter, Label
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.bytecode.helper_ids_gen cimport Fault, HelperId
from jsengine.bytecode.notes cimport NOTE_END, NOTE_EXPRESSION, NoteKind
from jsengine.syntax.ast cimport FunctionNode, Name, Node, Scope, Variable
from jsengine.syntax.source cimport Source

# A statement that `break` or `continue` can leave, or a barrier: a construct that has work to do on every way out.
cdef enum ControlKind:
    CONTROL_BREAK
    CONTROL_CONTINUE
    CONTROL_RETURN  # only a kind of exit; the value is in the accumulator
    CONTROL_BARRIER

# One way out through a barrier.
cdef struct BarrierExit:
    BarrierExit* next
    ControlKind kind
    Node* statement
    Label label

cdef struct Control:
    Control* outer
    ControlKind kind
    uint32_t depth  # of the scope that is current at the label
    Node* statement
    Label label
    BarrierExit* exits

# A function whose tree is at hand. It is generated once the function around it is finished.
cdef struct PendingFunction:
    PendingFunction* next
    FunctionNode* node
    FunctionTemplate* template
    Variable* brand  # for an instance initializer: what to stamp each instance with

cdef struct Codegen:
    Limits* limits
    Source* source
    Arena* arena
    PendingFunction* pending
    uint32_t stamp  # counts functions and object literals, to tell which one a NameRecord last appeared in
    # The rest belongs to the function being generated.
    Emitter* out
    FunctionNode* function
    uint32_t function_stamp
    bint strict
    bint this_is_bound  # in a derived constructor: super() is sure to have returned
    Buffer constants
    Buffer eval_sites
    uint32_t feedback_words
    int next_register
    int register_count
    Scope* scope
    Control* control
    Label* chain_exit  # where the current optional chain gives up
    # These registers are zero if there is none.
    int completion
    int coroutine
    int dispose_stack


cdef inline int allocate_register(Codegen* gen) except -1 nogil:
    if gen.next_register == gen.register_count:
        if unlikely(gen.register_count == UINT16_MAX):
            gen.limits.exceed(gen.limits, EXCESS_STACK)
        gen.register_count += 1
    gen.next_register += 1
    return gen.next_register - 1


cdef inline int enter_node(Codegen* gen) except -1 nogil:
    check_stack(gen.limits)
    return poll(gen.limits, 1)


cdef inline int take_note(Codegen* gen, NoteKind kind, void* subject) except -1 nogil:
    return write_note(gen, kind, subject) if unlikely(gen.out.notes != NULL) else 0


cdef inline int end_note(Codegen* gen) except -1 nogil:
    return take_note(gen, NOTE_END, NULL)


cdef inline int enter_expression(Codegen* gen, Node* node) except -1 nogil:
    enter_node(gen)
    return take_note(gen, NOTE_EXPRESSION, node)


cdef int write_note(Codegen* gen, NoteKind kind, void* subject) except -1 nogil
# Each of these fills the next register and returns it. All but the first two overwrite the accumulator.
cdef int push_accumulator(Codegen* gen) except -1 nogil
cdef int push_register(Codegen* gen, int source) except -1 nogil
cdef int push_flag(Codegen* gen, bint flag) except -1 nogil
cdef int push_integer(Codegen* gen, int32_t integer) except -1 nogil
cdef int push_name(Codegen* gen, Name* name) except -1 nogil
# Calls a helper with the registers from `first` up, and frees them.
cdef int invoke_helper(Codegen* gen, HelperId helper, int first) except -1 nogil
cdef int invoke_helper_on(Codegen* gen, HelperId helper, int argument) except -1 nogil
cdef int invoke_helper_on_accumulator(Codegen* gen, HelperId helper) except -1 nogil
# `name` may be NULL.
cdef int generate_fault(Codegen* gen, Fault fault, Name* name, uint32_t position) except -1 nogil
cdef int generate_undefined(Codegen* gen) except -1 nogil
# A name that need not appear in the source.
cdef Name* synthetic_name(Codegen* gen, const char* characters) except NULL nogil
cdef Name* prefixed_name(Codegen* gen, const char* prefix, Name* name) except NULL nogil
# acc = owner.name
cdef int generate_get(Codegen* gen, int owner, const char* name) except -1 nogil

"""What the generator can tell a debugger: where statements and scopes lie in the code.

No notes are kept of ordinary compilations. A debugger compiles a copy of the source again, which gives the same
instructions at the same offsets.
"""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.base.buffer cimport Buffer

cdef enum NoteKind:
    # Each of these has a Node, and is followed by a NOTE_END.
    NOTE_STATEMENT
    NOTE_CLAUSE  # a declarator, an `if` as far as its test, or a loop's test, update, subject or binding
    NOTE_FOLDED_JUMP  # the test of an `if`, whose jumps go straight to where this `break` or `continue` would
    NOTE_CAUGHT  # the block of a `try` that has a `catch`
    NOTE_END
    NOTE_EXPRESSION  # has a Node
    NOTE_RETURN  # the value is in the accumulator
    NOTE_SCOPE  # another has become current
    NOTE_FUNCTION  # ends the notes of a FunctionNode

cdef struct Note:
    NoteKind kind
    uint32_t offset
    void* subject
    void* scope  # the current Scope; or a function's FunctionTemplate
    # A register that the code takes to equal the accumulator; or a function's register for its coroutine.
    uint16_t register


cdef inline void cut_notes(Buffer* notes, uint32_t length) noexcept nogil:
    """The emitter has taken back the instructions from there on."""
    cdef size_t index = notes.size // sizeof(Note) if notes != NULL else 0
    while index and (<Note*>notes.data)[index - 1].offset > length:
        index -= 1
        (<Note*>notes.data)[index].offset = length

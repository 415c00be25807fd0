"""A function as machine-level instructions on values of five types. It knows nothing of JavaScript.

It is not in SSA form: a value may be assigned in several places. Blocks are listed in an order in which only the edges
to loop headers go backwards. A guard leaves the function in the middle of a block, through an *exit*: the function then
returns what its exit handler does, which is given the exit's number and the values of its state.

Only the quick back end takes what is marked *, most of which serves WebAssembly.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from jsengine.backend.patcher cimport StencilSet
from jsengine.backend.workspace cimport PointerList, WordList, WordTable, Workspace

cdef enum:
    # In movable code this is set in an address that would fit into an instruction, as some do in a Python that is not
    # position-independent. Whoever moves the code clears it.
    LOW_ADDRESS_BIT = 62

cdef enum LowType:
    LOW_INT32  # its register's upper half is zero
    LOW_WORD
    LOW_FLOAT
    LOW_SINGLE  # *
    LOW_VECTOR  # * of 128 bits, which only a snippet computes with; a constant's upper half is zero

cdef enum Storage:
    STORED_INT8, STORED_UINT8, STORED_INT16, STORED_UINT16, STORED_INT32, STORED_WORD, STORED_SINGLE, STORED_DOUBLE
    STORED_VECTOR  # *

# Of floats, each but the last is false for a NaN.
cdef enum Relation:
    IS_EQUAL, IS_UNEQUAL, IS_LESS, IS_AT_LEAST, IS_GREATER, IS_AT_MOST
    IS_BELOW, IS_NOT_BELOW, IS_ABOVE, IS_NOT_ABOVE  # unsigned
    SHARES_BITS, SHARES_NO_BITS
    IS_UNORDERED
    # An indirect test that fusions.pyx makes: it subtracts its first input in place, and holds if that goes below 0.
    EXHAUSTS

cdef enum LowOperation:
    LOW_MOVE
    # Of two values of the result's type. A shift's count is below the width, and an integer division cannot fail.
    LOW_ADD, LOW_SUBTRACT, LOW_MULTIPLY, LOW_AND, LOW_OR, LOW_XOR, LOW_SHIFT_LEFT, LOW_SHIFT_RIGHT
    LOW_SHIFT_RIGHT_UNSIGNED, LOW_DIVIDE, LOW_REMAINDER, LOW_UNSIGNED_REMAINDER
    LOW_UNSIGNED_DIVIDE, LOW_ROTATE_RIGHT  # *
    LOW_MAXIMUM, LOW_MINIMUM  # of floats: NaN if either is, and -0 is below 0
    # Of int32s. They take their exit on overflow.
    LOW_CHECKED_ADD, LOW_CHECKED_SUBTRACT, LOW_CHECKED_MULTIPLY
    LOW_NEGATE, LOW_ABSOLUTE, LOW_SQUARE_ROOT, LOW_ROUND_EVEN, LOW_FLOOR, LOW_CEILING, LOW_ROUND_INWARD  # of a float
    LOW_LEADING_ZEROS, LOW_REVERSE_BYTES
    LOW_SIGN_EXTEND, LOW_ZERO_EXTEND, LOW_LOW_HALF, LOW_REINTERPRET, LOW_TO_FLOAT
    LOW_TO_INTEGER  # gives anything if it does not fit
    LOW_BITS_OF_SINGLE, LOW_SINGLE_OF_BITS
    LOW_CHANGE_PRECISION  # *
    # From `offset` bytes past the first input, or NULL for the function's area, and as many elements as the second
    # says, or NULL for none. A store's value is the third.
    LOW_LOAD, LOW_STORE
    LOW_AREA_ADDRESS  # `offset` bytes into the area
    LOW_PARAMETER  # number `offset`; these come first
    LOW_CALL  # the first input, with the others; or `callee`, if the first is NULL
    LOW_PAIR  # * a vector of two constant words
    LOW_PASTE  # * the snippet of number `offset`
    # These test their first two inputs.
    LOW_TEST, LOW_SELECT, LOW_GUARD
    # The rest end a block. A switch goes to the successor of that number, or else to the last.
    LOW_BRANCH, LOW_JUMP, LOW_SWITCH, LOW_RETURN, LOW_LEAVE
    LOW_TAIL_CALL  # * and indirect

cdef struct LowValue:
    int type
    bint is_constant
    uint64_t bits
    uint32_t number
    uint32_t assignments
    void* note  # a back end's

cdef struct LowValueList:
    LowValue** items
    uint32_t count
    uint32_t capacity

cdef struct Test:
    int relation
    bint is_negated
    LowValue* left
    LowValue* right

# The back end fills `places`: where the handler finds each value, as an index into the words that it is given.
cdef struct LowState:
    uint32_t number
    LowValueList values
    uint32_t* places
    bint is_used

cdef struct LowExit:
    uint32_t number
    LowState* state
    uint32_t label  # a back end's

cdef struct LowInstruction:
    LowInstruction* next
    LowValue* result
    LowValue** inputs
    LowExit* exit
    LowFunction* callee
    int32_t offset
    uint32_t position
    uint8_t operation
    uint8_t input_count
    uint8_t relation
    uint8_t is_negated
    uint8_t storage
    uint8_t is_volatile
    uint8_t cannot_overflow
    uint8_t follows_subtraction  # * a test for less than 0, of what the last instruction gave without overflow
    uint8_t is_unscaled  # * an access counts its index in bytes
    uint8_t is_indirect  # * see make_indirect
    uint8_t calls_peer  # * a function of the caller's convention, and not of the system's

cdef struct LowBlockList:
    LowBlock** items
    uint32_t count
    uint32_t capacity

cdef struct LowBlock:
    LowInstruction* first
    LowInstruction* last
    LowBlockList predecessors
    LowBlockList successors
    uint32_t number
    uint32_t loop_depth
    bint is_cold
    bint is_loop_header
    uint32_t label

# Stencils that take their inputs in the first of these registers of each kind, and change no others.
cdef struct SnippetRegisters:
    uint8_t[2] integers
    uint8_t[4] floats

cdef struct Snippets:
    StencilSet set
    const SnippetRegisters* registers

ctypedef uint64_t (*ExitHandler)(void* context, uint64_t number, void* area, uint64_t* words) noexcept nogil

cdef struct LowFunction:
    Workspace* space
    LowBlockList blocks
    LowBlock* block  # that instructions are added to
    LowValueList values
    PointerList states
    PointerList exits
    WordTable[5] constants
    WordTable addresses
    uint32_t instruction_count
    # Bytes of its stack frame that the function addresses itself.
    uint32_t area_bytes
    ExitHandler exit_handler
    void* exit_context
    # * The exit handler then gets that in place of the context, and the convention is Linux's on every system.
    bint keeps_frame_pointer
    # * The back end adds a word for each indirect call: its `offset`, and below that where its code ends.
    WordList calls
    # * Its addresses will be changed. The back end adds the offset in the code of each word that holds one.
    bint is_movable
    WordList links
    # * NULL unless it has vectors. Then every slot has a vector's room, and floats are moved as vectors.
    const Snippets* snippets
    # Functions that it calls, and that LLVM may optimize freely. Each is given a pointer that nothing else uses.
    PointerList inner_functions
    uint32_t number

cdef LowFunction* new_low_function(Workspace* space) noexcept nogil
cdef LowValue* new_low_value(LowFunction* f, int type) noexcept nogil
cdef LowValue* low_constant(LowFunction* f, int type, uint64_t bits) noexcept nogil
cdef LowValue* low_word(LowFunction* f, uint64_t bits) noexcept nogil
cdef LowValue* low_address(LowFunction* f, const void* address) noexcept nogil
cdef LowValue* low_int32(LowFunction* f, uint64_t bits) noexcept nogil
cdef LowValue* low_float(LowFunction* f, double number) noexcept nogil
cdef LowBlock* new_low_block(LowFunction* f, bint is_cold) noexcept nogil
cdef void start_low_block(LowFunction* f, LowBlock* block) noexcept nogil
cdef LowState* new_low_state(LowFunction* f) noexcept nogil
cdef LowExit* new_low_exit(LowFunction* f, LowState* state) noexcept nogil
cdef LowInstruction* add_low(LowFunction* f, int operation, LowValue* result, int input_count) noexcept nogil
cdef void low_move(LowFunction* f, LowValue* target, LowValue* source) noexcept nogil
cdef LowValue* low_unary(LowFunction* f, int operation, int type, LowValue* operand) noexcept nogil
cdef LowValue* low_copy(LowFunction* f, LowValue* source) noexcept nogil
cdef LowValue* low_binary(LowFunction* f, int operation, LowValue* left, LowValue* right) noexcept nogil
cdef LowValue* low_immediate(LowFunction* f, int operation, LowValue* left, uint64_t bits) noexcept nogil
cdef LowValue* low_numbered(LowFunction* f, int operation, int32_t offset) noexcept nogil
cdef int storage_shift(int storage) noexcept nogil
cdef LowValue* low_load(LowFunction* f, int storage, LowValue* base, LowValue* index, int32_t offset) noexcept nogil
cdef void low_store(
    LowFunction* f, int storage, LowValue* base, LowValue* index, int32_t offset, LowValue* value
) noexcept nogil
cdef LowValue* load_word(LowFunction* f, LowValue* base, int32_t offset) noexcept nogil
cdef void store_word(LowFunction* f, LowValue* base, int32_t offset, LowValue* value) noexcept nogil
cdef LowValue* low_call(LowFunction* f, int type, LowValue* callee, LowValue** arguments, int count) noexcept nogil
cdef LowValue* call_native(LowFunction* f, int type, void* function, LowValue* first, LowValue* second) noexcept nogil
cdef Test low_test(int relation, LowValue* left, LowValue* right) noexcept nogil
cdef Test test_against(LowFunction* f, LowValue* left, int relation, uint64_t bits) noexcept nogil
# The same with the operands swapped.
cdef int mirrored(int relation) noexcept nogil
cdef Test negated(Test test) noexcept nogil
cdef LowValue* low_truth(LowFunction* f, Test test) noexcept nogil
cdef LowValue* low_select(LowFunction* f, Test test, LowValue* yes, LowValue* no) noexcept nogil
cdef void low_guard(LowFunction* f, Test test, LowExit* exit) noexcept nogil
# The last instruction is to test the word that lies `offset` past its second input, or to call that at its first.
cdef void make_indirect(LowFunction* f, int32_t offset) noexcept nogil
cdef void link_low_block(LowFunction* f, LowBlock* successor) noexcept nogil
cdef void low_jump(LowFunction* f, LowBlock* target) noexcept nogil
cdef void low_branch(LowFunction* f, Test test, LowBlock* yes, LowBlock* no) noexcept nogil
# Otherwise control goes on in a new block.
cdef void jump_if(LowFunction* f, Test test, LowBlock* target, bint is_likely) noexcept nogil
cdef void fall_into(LowFunction* f, LowBlock* block) noexcept nogil
cdef void low_return(LowFunction* f, LowValue* value) noexcept nogil


cdef inline bint is_float(LowValue* value) noexcept nogil:
    return value.type >= LOW_FLOAT


cdef inline bint is_test(LowInstruction* instruction) noexcept nogil:
    return LOW_TEST <= instruction.operation <= LOW_BRANCH


cdef inline bint is_shift(LowInstruction* instruction) noexcept nogil:
    cdef int operation = instruction.operation
    return LOW_SHIFT_LEFT <= operation <= LOW_SHIFT_RIGHT_UNSIGNED or operation == LOW_ROTATE_RIGHT

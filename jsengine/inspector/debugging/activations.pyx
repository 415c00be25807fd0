# jsengine: python
"""Values cross as opaque handles, which go back as exactly what they were."""

from libc.stdint cimport uint32_t

from jsengine.api.entry cimport ContextState, perform
from jsengine.api.values.handles cimport Handle, object_handle, opaque_handle
from jsengine.api.values.inbound cimport js_text
from jsengine.api.values.outbound cimport python_text
from jsengine.bytecode.compile cimport COMPILE_CELL, Compiled, compile_in_scope
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, SCOPE_REGISTER, THIS_REGISTER
from jsengine.bytecode.format cimport (
    FUNCTION_ASYNC, FunctionTemplate, template_display_name, template_position_at, template_release, template_retain,
    template_source,
)
from jsengine.heap.core_cells_gen cimport (
    Box, Code, Coroutine, Function, KIND_ASYNC_CALL, KIND_BIGINT, KIND_BOX, KIND_FUNCTION, Key, Object, Scope, Value,
)
from jsengine.heap.value cimport HOLE, UNDEFINED, has_kind, is_cell, is_index_key, is_object, is_string, is_symbol
from jsengine.inspector.debugging.shadows cimport list_instructions, new_shadow
from jsengine.inspector.debugging.tracing cimport has_registers
from jsengine.inspector.heap_reader cimport cell_addresses, key_name
from jsengine.objects.atoms cimport is_private_key
from jsengine.objects.box cimport set_box
from jsengine.objects.function cimport new_closure
from jsengine.objects.isolate cimport Frame, Isolate, handle_value, store
from jsengine.objects.object cimport identity_hash, is_callable, slot_address
from jsengine.runtime.execution.coroutine cimport AwaiterWalk, next_awaiter, start_awaiter_walk
from jsengine.runtime.execution.evaluate cimport adopt_compiled, compile_code
from jsengine.runtime.execution.jobs cimport JOB_THEN
from jsengine.syntax.source cimport Source, source_new, source_release
from jsengine.syntax.summary cimport ScopeInfo

cdef enum:
    MOST_FRAMES = 200

# Variables that code cannot reach by their names are the properties of an object.
SLOPPY_EVALUATOR = "(function ($$scope, $$text) { with ($$scope) return eval($$text) })"
STRICT_EVALUATOR = """(function ($$scope, $$text, $$this) {
    with ($$scope) return function () { "use strict"; return eval($$text) }.call($$this) })"""
# Host scripts are named so, and are no concern of a debugger.
HIDDEN_PREFIX = "jsengine:"
EVALUATOR_NAME = HIDDEN_PREFIX + "evaluator"


cdef class FunctionCode:
    """A function of some source, which it keeps alive."""

    def __dealloc__(self):
        template_release(self.template)

    @property
    def source(self):
        """A number that tells sources apart."""
        return <size_t>template_source(self.template)

    @property
    def key(self):
        """One that tells functions apart."""
        return <size_t>self.template

    @property
    def range(self):
        return self.template.start, self.template.end

    @property
    def name(self):
        return python_text(template_display_name(self.template))

    def shadow(self):
        """None for the host's scripts, and for a direct eval, which could not be compiled again by itself."""
        cdef Source* source = template_source(self.template)
        if source.outer != NULL or python_text(source.filename).startswith(HIDDEN_PREFIX):
            return None
        return new_shadow(source)

    def instructions(self):
        return list_instructions(self.template)

    def position_at(self, uint32_t offset):
        return template_position_at(self.template, offset)


cdef FunctionCode function_code(Code* code):
    cdef FunctionCode function = FunctionCode.__new__(FunctionCode)
    function.template = <FunctionTemplate*>code.template
    template_retain(function.template)
    return function


cdef object exact_handle(ContextState context, Isolate* vm, Value value):
    if value == NULL or value == HOLE:
        return None
    if is_cell(value) and not (is_string(value) or is_symbol(value) or has_kind(value, KIND_BIGINT)):
        if not is_object(value) or has_kind(value, KIND_ASYNC_CALL):
            return None
    return opaque_handle(context, vm, value)


cdef inline Value value_of(Isolate* vm, object handle) except NULL:
    return handle_value(vm, (<Handle?>handle).handle)


cdef class Activation:
    """A call that is running, or one that awaits it. It is good until the script goes on."""

    cdef ContextState context
    # Those of a call that awaits are its coroutine's, which may move.
    cdef Value* running_registers
    cdef Handle awaiter
    cdef readonly FunctionCode function
    cdef readonly uint32_t offset
    cdef readonly bint has_registers
    # Greater in a callee, unless it is optimized, when it is 0.
    cdef readonly size_t height

    cdef Value* registers(self) noexcept:
        if self.awaiter is None:
            return self.running_registers
        return (<Coroutine*>handle_value(self.context.core.vm, self.awaiter.handle)).registers.items

    cdef Scope* innermost_scope(self) noexcept:
        if self.has_registers:
            return <Scope*>self.registers()[<int>SCOPE_REGISTER]
        return (<Function*>self.registers()[<int>FUNCTION_REGISTER]).scope

    cdef Scope* scope_at(self, size_t depth) noexcept:
        cdef Scope* scope = self.innermost_scope()
        cdef size_t _, length = scope_depth(scope)
        for _ in range(depth, length):
            scope = scope.parent
        return scope if depth <= length else NULL

    cdef Value* place_of(self, object variable, size_t depth, void** owner) except? NULL:
        cdef size_t number = variable.number
        owner[0] = NULL
        if variable.location == "register":
            return &self.registers()[number] if self.has_registers and self.awaiter is None else NULL
        cdef Scope* scope = self.scope_at(depth)
        if scope == NULL or number >= scope.size:
            return NULL
        owner[0] = scope
        if variable.location == "slot":
            return &scope.slots[number]
        owner[0] = scope.slots[number]
        return &(<Box*>owner[0]).value if has_kind(scope.slots[number], KIND_BOX) else NULL

    @property
    def depth(self):
        """How many scopes with slots it is in."""
        return scope_depth(self.innermost_scope())

    @property
    def this(self):
        return exact_handle(self.context, self.context.core.vm, self.registers()[<int>THIS_REGISTER])

    def identity(self, size_t coroutine_register):
        """What stays the same from a call to its return."""
        cdef Value coroutine = self.registers()[coroutine_register] if self.has_registers else UNDEFINED
        if coroutine_register and is_object(coroutine):
            return "coroutine", identity_hash(self.context.core.vm, <Object*>coroutine)
        return "frame", self.height

    def read(self, variable, size_t depth):
        """None if it has no value."""
        cdef void* owner
        cdef Value* place = self.place_of(variable, depth, &owner)
        return exact_handle(self.context, self.context.core.vm, place[0]) if place != NULL else None

    def write(self, variable, size_t depth, handle):
        """Only for one that has a value."""
        cdef Isolate* vm = self.context.core.vm
        cdef void* owner
        cdef Value* place = self.place_of(variable, depth, &owner)
        if owner == NULL:
            place[0] = value_of(vm, handle)
        elif variable.location == "box":
            set_box(vm, <Box*>owner, value_of(vm, handle))
        else:
            store(vm, owner, place, value_of(vm, handle))

    def evaluator(self, size_t info, size_t depth, bint strict):
        """A function of an object with variables, a text and `this`, which evaluates the text in that scope."""
        cdef Isolate* vm = self.context.core.vm
        cdef Compiled compiled
        text = STRICT_EVALUATOR if strict else SLOPPY_EVALUATOR
        cdef Source* source = source_new(&vm.heap.limits, js_text(vm, text), js_text(vm, EVALUATOR_NAME))
        try:
            compile_in_scope(&vm.heap.limits, source, <const ScopeInfo*>info, 0, &compiled)
            closure = new_closure(vm, adopt_compiled(vm, source, &compiled), self.scope_at(depth))
            return object_handle(self.context, vm, <Object*>closure)()
        finally:
            source_release(source)


cdef size_t scope_depth(Scope* scope) noexcept:
    cdef size_t depth = 0
    while scope != NULL:
        scope, depth = scope.parent, depth + 1
    return depth


cdef Activation new_activation(ContextState context, Value* registers, uint32_t offset):
    cdef Activation activation = Activation.__new__(Activation)
    activation.context, activation.running_registers, activation.offset = context, registers, offset
    activation.function = function_code((<Function*>registers[<int>FUNCTION_REGISTER]).code)
    return activation


def running_calls(ContextState context not None, size_t most=MOST_FRAMES):
    """Inside the isolate: the innermost first."""
    cdef Isolate* vm = context.core.vm
    cdef Frame* frame = vm.frame
    cdef Activation activation
    calls = []
    while frame != NULL and len(calls) < most:
        activation = new_activation(context, frame.registers, max(frame.pc - frame.code.units, 1) - 1)
        activation.has_registers = has_registers(vm, frame)
        activation.height = <size_t>frame if vm.stack <= <Value*>frame < vm.stack_end else 0
        calls.append(activation)
        frame = frame.caller
    return calls


def awaiting_calls(ContextState context not None):
    """Inside the isolate: those that wait for the running job's outcome, the nearest first."""
    cdef Isolate* vm = context.core.vm
    cdef AwaiterWalk walk = start_awaiter_walk(vm)
    cdef Coroutine* awaiter = next_awaiter(&walk)
    cdef Activation activation
    calls = []
    while awaiter != NULL:
        activation = new_activation(context, awaiter.registers.items, awaiter.offset - 1)
        activation.has_registers, activation.awaiter = True, opaque_handle(context, vm, <Value>awaiter)
        calls.append(activation)
        awaiter = next_awaiter(&walk)
    return calls


def has_rejection_handler(ContextState context not None):
    """Inside the isolate: whether a `catch` method waits for the running job's outcome."""
    cdef AwaiterWalk walk = start_awaiter_walk(context.core.vm)
    cdef int steps = walk.steps_left
    while walk.job != NULL and steps:
        walk.steps_left, steps = 1, steps - 1
        next_awaiter(&walk)
        if walk.job != NULL and walk.job.action == JOB_THEN and walk.job.second != NULL:
            if is_callable(walk.job.second):
                return True
    return False


# The heap

def functions_in(ContextState context not None):
    """Inside the isolate: one function of each source that the context has closures of."""
    cdef Isolate* vm = context.core.vm
    cdef Function* function
    found = {}
    for address in cell_addresses(vm, KIND_FUNCTION):
        function = <Function*><size_t>address
        source = <size_t>template_source(<FunctionTemplate*>function.code.template)
        if source not in found and function.realm.embedder == <void*>context:
            found[source] = function_code(function.code)
    return list(found.values())


def function_of(Handle handle not None):
    """Inside the isolate: None unless it is written in JavaScript."""
    cdef Value value = value_of(handle.context.core.vm, handle)
    return function_code((<Function*>value).code) if has_kind(value, KIND_FUNCTION) else None


def is_same_value(Handle first not None, Handle second not None):
    return value_of(first.context.core.vm, first) == value_of(first.context.core.vm, second)


cdef list read_properties(ContextState context, Isolate* vm, Object* owner, bint are_private):
    cdef uint32_t slot
    cdef Key key
    found = []
    for slot in range(owner.shape.count):
        key = owner.shape.table.keys[slot]
        if <Value>key != HOLE and not is_index_key(key) and are_private == (is_private_key(key) != 0):
            value = slot_address(owner, slot)[0]
            handle = exact_handle(context, vm, (<Box*>value).value if has_kind(value, KIND_BOX) else value)
            if handle is not None:
                found.append((key_name(vm, key), handle))
    return found


def private_fields(Handle handle not None):
    """Inside the isolate: their names and values."""
    cdef Isolate* vm = handle.context.core.vm
    cdef Value value = value_of(vm, handle)
    fields = read_properties(handle.context, vm, <Object*>value, True) if is_object(value) else []
    return [(name, each) for name, each in fields if name.startswith("#")]


def global_lexicals(ContextState context not None):
    """Inside the isolate: the names and values of what scripts have declared with `let`, `const` and `class`."""
    return read_properties(context, context.core.vm, context.realm.lexicals, False)


cdef object prepare_cell(ContextState context, Isolate* vm, object text, void* filename):
    cdef Code* code = compile_code(vm, js_text(vm, text), js_text(vm, <object>filename), COMPILE_CELL)
    return object_handle(context, vm, <Object*>new_closure(vm, code, NULL)), code.flags & FUNCTION_ASYNC != 0


def compile_cell(ContextState context not None, str text not None, str filename not None):
    """A function that runs it when called on the global object, and whether that gives a promise of its value."""
    return perform(context, prepare_cell, text, <void*>filename, NULL)

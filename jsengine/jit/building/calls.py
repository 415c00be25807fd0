"""Calls and constructions: inlined, straight to a known entry, or through the runtime."""

from functools import partial

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.builtins import INLINERS, Invocation
from jsengine.jit.building.creation import LONGEST_INLINE_ARRAY, new_array, new_object
from jsengine.jit.building.properties import constructor_prototype
from jsengine.jit.building.walker import Builder, NativeFrame, translates
from jsengine.jit.graph import Node
from jsengine.jit.heap_image import CodeImage
from jsengine.jit.native import FUNCTIONS, K
from jsengine.tables.abi import runtimes

# Lengths of bytecode. What is tiny takes no more code than a call.
TINY = 50
SMALL = 200
# How much may have been inlined in all for a function of each size still to be. The smaller gain the most.
TINY_ALLOWANCE = 2500
SMALL_ALLOWANCE = 1200
LARGE_ALLOWANCE = 700
# Thorough code may take in this many times as much, and as many copies of a small recursive function.
THOROUGH_FACTOR = 2
DEEPEST = 6
# Any deeper, a function with loops or closures does better in a unit of its own, where what it calls can be inlined.
DEEPEST_WITH_INNER_WORK = 3
MOST_TARGETS = 4


@translates("Call0", "Call1", "Call2", "Call3")
def call_with_few(b: Builder, callee: Node, this: Node, *rest: Node | int) -> Node:
    *arguments, slot = rest
    return call_with_list(b, callee, this, arguments, slot)  # type: ignore[arg-type]


@translates("Call")
def call_with_list(b: Builder, callee: Node, this: Node, arguments: list[Node], slot: int) -> Node:
    return call_value(b, _expected_callee(b, callee, slot), this, arguments, may_inline=True)


@translates("CallWithArray")
def call_with_array(b: Builder, callee: Node, this: Node, array: Node, slot: int) -> Node:
    if (arguments := b.untouched.get(array)) is not None:
        return call_with_list(b, callee, this, arguments, slot)
    return b.runtime(runtimes.CALL_WITH_ARRAY, callee, this, array)


@translates("ConstructWithArray")
def construct_with_array(b: Builder, callee: Node, new_target: Node, array: Node, slot: int) -> Node:
    if (arguments := b.untouched.get(array)) is not None:
        return construct(b, callee, new_target, arguments, slot)
    return b.runtime(runtimes.CONSTRUCT_WITH_ARRAY, callee, new_target, array)


def _expected_callee(b: Builder, callee: Node, slot: int) -> Node:
    """Checks what the site's feedback promises: one callee, which is then a constant, or closures of one function."""
    seen = b.code.feedback[slot]
    if not seen:
        b.never_ran()
    if not seen or seen == K.TRUE or b.cautious or callee.op is ops.CONSTANT or callee in b.closures:
        return callee
    expected = b.graph.value(seen)
    if b.image.kind(seen) != K.KIND_CODE:
        b.insist(b.same(callee, expected))
        return expected
    b.require_kind(callee, K.KIND_FUNCTION)
    b.insist(b.same(b.load(fields.CODE, callee), expected))
    b.insist(b.same(b.load(fields.REALM, callee), b.graph.value(b.image.realm)))
    b.checked_closure = (callee, seen)
    return callee


def _code_of(b: Builder, callee: Node) -> int | None:
    """If the callee is known to be a closure in this realm."""
    if b.checked_closure and b.checked_closure[0] is callee:
        return b.checked_closure[1]
    if callee in b.closures:
        return b.closures[callee]
    if _is_local(b, callee, K.KIND_FUNCTION):
        return b.image.field(callee.data, "Function", "code")
    return None


def _is_local(b: Builder, callee: Node, kind: int) -> bool:
    if not callee.is_cell_constant() or b.image.kind(callee.data) != kind:
        return False
    return b.image.field(callee.data, "Callable", "realm") == b.image.realm


def call_value(b: Builder, callee: Node, this: Node, arguments: list[Node], may_inline: bool) -> Node:
    if code := _code_of(b, callee):
        return _enter(b, code, Invocation(callee, this, b.graph.undefined, arguments), may_inline)
    if _is_local(b, callee, K.KIND_NATIVE_FUNCTION):
        return _call_native(b, Invocation(callee, this, b.graph.undefined, arguments), may_inline)
    if _is_local(b, callee, K.KIND_BOUND_FUNCTION) and (bound := _bound_values(b, callee.data)):
        target, bound_this, *leading = bound
        return call_value(b, target, bound_this, leading + arguments, may_inline)
    targets = list(dict.fromkeys(callee.inputs)) if callee.op is ops.PHI and not _is_loop_phi(callee) else []
    if targets and len(targets) <= MOST_TARGETS and all(target.is_cell_constant() for target in targets):
        return _call_one_of(b, callee, targets, this, arguments, may_inline)
    if len(arguments) < len(runtimes.CALLS):
        return b.runtime(runtimes.CALLS[len(arguments)], callee, this, *arguments)
    return b.runtime(runtimes.CALL_LIST, callee, this, *arguments)


def call_setter(b: Builder, setter: Node, this: Node, value: Node) -> None:
    if code := inlineable_code(b, setter, 1):
        call = Invocation(setter, this, b.graph.undefined, [value])
        inline_call(b, code, call, NativeFrame(K.ASSIGNMENT_OFFSET, [value]))
    else:
        call_value(b, setter, this, [value], may_inline=False)


def _bound_values(b: Builder, function: int) -> list[Node] | None:
    """Its target, its `this` and its leading arguments, if the request has them."""
    target, this, vector = (b.image.field(function, "BoundFunction", name) for name in ("target", "this", "arguments"))
    if not b.image.has(target) or not b.image.has(vector) or b.image.kind(target) == K.KIND_BOUND_FUNCTION:
        return None
    values = [target, this, *b.image.words(vector)[1:]]
    is_whole = len(values) == 2 + b.image.field(vector, "Vector", "capacity") and all(map(b.image.knows, values))
    return [b.graph.value(value) for value in values] if is_whole else None


def _is_loop_phi(phi: Node) -> bool:
    return bool(phi.block and phi.block.loop)


def _call_one_of(
    b: Builder, callee: Node, targets: list[Node], this: Node, arguments: list[Node], may_inline: bool
) -> Node:
    def way(target: Node) -> Node:
        if target is not targets[-1]:
            b.require(b.same(callee, target))
        fallback, b.fallback = b.fallback, None
        try:
            return call_value(b, target, this, arguments, may_inline)
        finally:
            b.fallback = fallback

    return b.first_of(*[partial(way, target) for target in targets])


def _call_entry(b: Builder, entry: Node, call: Invocation) -> Node:
    node = Node(ops.CALL, [entry, call.callee, call.this, call.new_target, *call.arguments])
    return b.add_call(node, True, ops.CALL.writes)


def _call_native(b: Builder, call: Invocation, may_inline: bool) -> Node:
    entry = b.image.field(call.callee.data, "Callable", "entry")
    plainly = partial(_call_entry, b, b.graph.word(entry), call)
    inliner = INLINERS.get(entry) if may_inline else None
    if inliner is None or len(call.arguments) < inliner.least_arguments:
        return plainly()

    def inlined() -> Node:
        assert inliner
        return inliner.build(b, call) or plainly()

    return b.first_of(inlined, plainly) if b.cautious else inlined()


def _is_worth_inlining(b: Builder, code: CodeImage, argument_count: int) -> bool:
    activation = b.walk.activation
    if activation.depth >= DEEPEST:
        return False
    if activation.depth >= DEEPEST_WITH_INNER_WORK and (code.map.loops or code.map.makes_closures):
        return False
    if code.needs_argument_list and argument_count > LONGEST_INLINE_ARRAY:
        return False
    effort = THOROUGH_FACTOR if b.image.request.thorough else 1
    # Closures of one function may well call each other, as constructors made by one factory do.
    repeats = sum(each.code is code for each in activation.chain())
    total = (b.inlined_units + code.length) // effort
    if code.length <= TINY:
        return repeats < 2 and total <= TINY_ALLOWANCE
    if not (code.field("optimized") or b.image.request.eager):
        return False
    if code.length <= SMALL:
        return repeats < effort and total <= SMALL_ALLOWANCE
    # A call costs little beside a loop of any size, and only calls within loops can be frequent if there are any.
    is_frequent = b.walk.loop_depth > 0 or not b.graph.root.code.map.loops
    return not repeats and total <= LARGE_ALLOWANCE and is_frequent and not code.map.loops


def inlineable_code(b: Builder, callee: Node, argument_count: int) -> CodeImage | None:
    code = b.image.code(_code_of(b, callee) or 0)
    return code if code and _is_worth_inlining(b, code, argument_count) else None


def _enter(b: Builder, address: int, call: Invocation, may_inline: bool) -> Node:
    if may_inline and (code := inlineable_code(b, call.callee, len(call.arguments))):
        return inline_call(b, code, call)
    return _call_entry(b, b.load(fields.ENTRY, b.graph.value(address)), call)


def inline_call(b: Builder, code: CodeImage, call: Invocation, native: NativeFrame | None = None) -> Node:
    registers = [b.graph.undefined] * code.field("register_count")
    registers[K.FUNCTION_REGISTER], registers[K.THIS_REGISTER] = call.callee, call.this
    registers[K.NEW_TARGET_REGISTER] = call.new_target
    registers[K.SCOPE_REGISTER] = b.load(fields.CLOSURE_SCOPE, call.callee)
    first, parameters = K.FIRST_PARAMETER_REGISTER, code.field("parameter_count")
    passed = call.arguments[:parameters]
    registers[first : first + len(passed)] = passed
    if code.needs_argument_list:
        registers[first + parameters] = new_array(b, call.arguments)
    return b.inline(code, registers, native)


@translates("Construct")
def construct(b: Builder, given: Node, new_target: Node, arguments: list[Node], slot: int) -> Node:
    callee = _expected_callee(b, given, slot)
    new_target = callee if new_target is given else new_target
    if (
        _is_local(b, callee, K.KIND_NATIVE_FUNCTION)
        and b.image.field(callee.data, "Object", "flags") & K.OBJECT_CONSTRUCTOR
    ):
        call = Invocation(callee, b.graph.undefined, new_target, arguments)
        return _call_native(
            b,
            call,
            new_target is callee and b.image.field(callee.data, "Callable", "entry") == FUNCTIONS["construct_array"],
        )
    code = _code_of(b, callee)
    flags = b.image.field(code, "Code", "flags") if code else 0
    if not code or not flags & K.FUNCTION_CONSTRUCTOR:
        return b.runtime(runtimes.CONSTRUCT, callee, new_target, *arguments)
    if flags & K.FUNCTION_DERIVED:
        return _enter(b, code, Invocation(callee, b.graph.hole, new_target, arguments), True)
    this = _create_this(b, new_target)
    result = _enter(b, code, Invocation(callee, this, new_target, arguments), True)
    return b.emit(ops.SELECT_VALUE, b.emit(ops.IS_OBJECT, result), result, this)


def _create_this(b: Builder, new_target: Node) -> Node:
    image = b.image
    if not b.cautious and new_target.is_cell_constant() and image.kind(new_target.data) == K.KIND_FUNCTION:
        shape, annex = image.field(new_target.data, "Function", "instance_shape"), image.annex(new_target.data)
        if shape and annex and image.field(shape, "Shape", "prototype") == annex[0]:
            b.insist(b.same(constructor_prototype(b, new_target), b.graph.value(annex[0])))
            return new_object(b, shape, []) or b.runtime(runtimes.NEW_INSTANCE, b.graph.value(shape))
    return b.runtime(runtimes.CREATE_THIS, new_target)

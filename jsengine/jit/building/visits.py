"""`map`, `reduce` and the other array methods with callbacks, as loops into which the callback is inlined.

An exit from inside has a frame for the method, with the words of an UnfinishedVisit (array_callbacks.pxd),
and the native method finishes the call. So the loop need handle only plain arrays without holes.
"""

from jsengine.jit import operations as ops
from jsengine.jit.building import fields
from jsengine.jit.building.assembler import Checkpoint, Label, Unreachable
from jsengine.jit.building.builtins import Invocation, inlines
from jsengine.jit.building.calls import inline_call, inlineable_code
from jsengine.jit.building.control import fork_on_truth
from jsengine.jit.building.creation import new_array
from jsengine.jit.building.elements import append_item, present_item, put_item
from jsengine.jit.building.properties import require_shapes
from jsengine.jit.building.walker import Builder, NativeFrame
from jsengine.jit.graph import Node
from jsengine.jit.heap_image import CodeImage, Site
from jsengine.jit.native import K
from jsengine.tables.abi import runtimes

# Nothing else can see the array that `map` is filling.
UNSEEN = "unseen array"
MOST_CALLBACK_ARGUMENTS = 4


@inlines("visit_elements")
def visit_elements(b: Builder, call: Invocation) -> Node | None:
    variant = b.image.field(call.callee.data, "NativeFunction", "variant")
    makes_array = variant in (K.VISIT_MAP, K.VISIT_FILTER)
    if b.cautious or b.fallback is not None or (makes_array and not b.image.is_intact(b.image.request.array_species)):
        return None
    b.walk.loop_depth += 1
    try:
        code = inlineable_code(b, call.arguments[0], MOST_CALLBACK_ARGUMENTS)
        return Visit(b, call, variant, code).build() if code else None
    finally:
        b.walk.loop_depth -= 1


class Visit:
    def __init__(self, b: Builder, call: Invocation, variant: int, code: CodeImage) -> None:
        self.b, self.variant, self.code = b, variant, code
        self.method = variant & ~K.VISIT_FROM_END
        self.source, self.callback = call.this, call.arguments[0]
        self.second = call.arguments[1] if len(call.arguments) > 1 else None
        self.this = self.second if self.second and self.method != K.VISIT_REDUCE else b.graph.undefined
        require_shapes(b, self.source, frozenset({b.image.field(b.image.realm, "Realm", "array_shape")}))
        self.length = b.load(fields.COUNT, self.source)
        b.insist(b.compare(self.length, "eq", b.load(fields.LENGTH, self.source)))

    def build(self) -> Node:
        b, graph = self.b, self.b.graph
        first_step = graph.int32(1 if self.method == K.VISIT_REDUCE and self.second is None else 0)
        result = self._first_result()
        # What is moved out of the loop has a byte of hints of its own.
        site = Site(b.code, b.instruction.offset, byte=1)
        entry_state = None if site.has_failed else self._checkpoint(first_step, result).state()
        header = b.start_loop(site, entry_state)
        step = b.phi([first_step])
        if self.method == K.VISIT_REDUCE:
            result = b.open_phi(result)
        b.poll(self._checkpoint(step, result))
        more, done = b.fork(b.compare(step, "slt", self.length), [result])
        try:
            b.bind(more)
            total = self._turn(step, result, done)
            for phi, value in zip(header.phis, (b.emit(ops.EXACT_ADD, step, graph.int32(1)), total), strict=False):
                phi.inputs.append(value)
            b.jump_to(header)
        except Unreachable:
            b.fallback = None
        result = b.bind(done)[0]
        b.checkpoint = None
        return result

    def _first_result(self) -> Node:
        b, method = self.b, self.method
        if method in (K.VISIT_MAP, K.VISIT_FILTER):
            b.assume(b.image.request.array_species)
            return b.runtime(runtimes.NEW_ARRAY_TO_MAP, self.length) if method == K.VISIT_MAP else new_array(b, [])
        if method == K.VISIT_REDUCE:
            return self.second or present_item(b, self.source, self._index(b.graph.int32(0)))[1]
        if method in (K.VISIT_SOME, K.VISIT_EVERY):
            return b.graph.boolean(method == K.VISIT_EVERY)
        return b.graph.int32(-1) if method == K.VISIT_FIND_INDEX else b.graph.undefined

    def _index(self, step: Node) -> Node:
        b = self.b
        if self.variant == self.method:
            return step
        return b.emit(ops.EXACT_SUBTRACT, b.emit(ops.EXACT_SUBTRACT, self.length, b.graph.int32(1)), step)

    def _frame(self, step: Node, result: Node, element: Node) -> NativeFrame:
        variant = self.b.graph.int32(self.variant)
        words = [variant, self.source, self.length, self.callback, self.this, step, result, element]
        return NativeFrame(K.VISIT_OFFSET, words)

    def _checkpoint(self, step: Node, result: Node) -> Checkpoint:
        state = self.b.waiting_state(self._frame(step, result, self.b.graph.hole))
        self.b.checkpoint = Checkpoint(lambda: state)
        return self.b.checkpoint

    def _turn(self, step: Node, result: Node, done: Label) -> Node:
        """Gives the next total."""
        b, method, index = self.b, self.method, self._index(step)
        b.after = None
        element = present_item(b, self.source, index)[1]
        arguments = [*([result] if method == K.VISIT_REDUCE else []), element, index, self.source]
        call = Invocation(self.callback, self.this, b.graph.undefined, arguments)
        # An exit then need not keep the old total, or an element that is not wanted again.
        wanted = element if method in (K.VISIT_FILTER, K.VISIT_FIND) else b.graph.undefined
        frame = self._frame(step, b.graph.undefined if method == K.VISIT_REDUCE else result, wanted)
        answer = inline_call(b, self.code, call, frame)
        if method == K.VISIT_MAP:
            put_item(b, result, step, answer, UNSEEN)
            b.store(fields.COUNT._replace(region=UNSEEN), result, b.emit(ops.EXACT_ADD, step, b.graph.int32(1)))
        elif method == K.VISIT_FILTER:
            kept, dropped = fork_on_truth(b, answer, [])
            if kept:
                b.bind(kept)
                append_item(b, result, element)
                dropped.append(b.edge([]))
            b.bind(dropped)
        elif method not in (K.VISIT_FOR_EACH, K.VISIT_REDUCE):
            found = {K.VISIT_FIND: element, K.VISIT_FIND_INDEX: index}.get(method)
            yes, no = fork_on_truth(b, answer, [found or b.graph.boolean(method == K.VISIT_SOME)])
            done += no if method == K.VISIT_EVERY else yes
            b.bind(yes if method == K.VISIT_EVERY else no)
        return answer

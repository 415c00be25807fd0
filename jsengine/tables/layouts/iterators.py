"""Iterators that wrap other iterators, and stacks of disposable resources."""

from jsengine.tables.layouts import Group, Layout
from jsengine.tables.layouts.core import CELL, OBJECT

# `iterator` and `next` are an Iteration.
ITERATOR_WRAPPER = Layout(
    "IteratorWrapper", OBJECT, "Value iterator; Value next", kinds=("WRAPPED_ITERATOR", "ASYNC_FROM_SYNC_ITERATOR")
)
# `operation` (builtins/control/iterator_helper.pxd) says what the other fields are.
ITERATOR_HELPER = Layout(
    "IteratorHelper",
    ITERATOR_WRAPPER,
    "Value inner_iterator; Value inner_next; Value operand; Array* list; Array* keys; int64_t counter; "
    "uint8_t operation; uint8_t state; uint8_t option",
)
# `resources` holds a Resource (runtime/operations/disposal.pyx) for each. `error` is NULL until something has thrown.
DISPOSE_STACK = Layout(
    "DisposeStack",
    OBJECT,
    "Array* resources; Value error; uint8_t disposed; uint8_t needs_await; uint8_t has_awaited",
    kinds=("DISPOSABLE_STACK", "ASYNC_DISPOSABLE_STACK"),
)
# One call of Array.fromAsync. `next` is NULL if `iterator` is only array-like.
ASYNC_COPY = Layout(
    "AsyncCopy",
    ITERATOR_WRAPPER,
    "Promise* promise; Object* result; Value mapper; Value this; Value error; int64_t index; int64_t length; "
    "uint8_t stage; uint8_t must_close",
)
# A call of an async generator's method that has not been answered yet.
ASYNC_REQUEST = Layout("AsyncRequest", CELL, "uint32_t mode; AsyncRequest* next; Value value; Promise* promise")

GROUP = Group(
    range(50, 52), range(146, 156), (ITERATOR_WRAPPER, ITERATOR_HELPER, DISPOSE_STACK, ASYNC_COPY, ASYNC_REQUEST)
)

"""The stack starts inside the state, and doubles into metered memory."""

from libc.string cimport memcpy

from jsengine.base.limits cimport EXCESS_STACK, metered_allocate, metered_resize, poll

cdef enum:
    MAX_STACK_ENTRIES = 32 * 1024 * 1024


cdef StackEntry* grow_match_stack(MatchState* state) except NULL nogil:
    cdef size_t count = state.end - state.base
    cdef size_t size = count * sizeof(StackEntry)
    if count >= MAX_STACK_ENTRIES:
        state.limits.exceed(state.limits, EXCESS_STACK)
    if state.base == state.first_entries:
        state.base = <StackEntry*>memcpy(metered_allocate(state.limits, 2 * size), state.base, size)
    else:
        state.base = <StackEntry*>metered_resize(state.limits, state.base, size, 2 * size)
    state.end = state.base + 2 * count
    return state.base + count


cdef ssize_t attend_to_match(MatchState* state) except -1 nogil:
    if state.top == state.end:
        state.top = grow_match_stack(state)
    poll(state.limits, 0)
    return 0

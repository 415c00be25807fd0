"""Switching stacks, and telling the collector and the limits."""

from libc.stdlib cimport calloc, free

from jsengine.base.platform cimport stack_pointer, with_registers_spilled
from jsengine.heap.collector cimport pause_frames, resume_frames, set_stack_base
from jsengine.heap.owner cimport PausedFrames
from jsengine.runtime.lifecycle cimport wipe_stack_if_memory_is_short


cdef extern from "stacks.h" nogil:
    void* new_stack "js_new_stack"(size_t size, void (*run)(void*) noexcept nogil, void* data) noexcept
    void free_stack "js_free_stack"(void* stack) noexcept
    void enter_stack "js_enter_stack"(void* stack) noexcept
    void leave_stack "js_leave_stack"(void* stack) noexcept

cdef enum:
    # As deep as a script may go on a main thread. Only the pages that are touched take memory.
    USABLE_SIZE = 7 << 20
    # For the frames that check no bound, and the system's guard pages.
    MARGIN = 256 << 10


cdef void do_work(void* data) noexcept nogil:
    cdef SideStack* stack = <SideStack*>data
    set_stack_base(&stack.vm.heap, stack.base)
    stack.vm.heap.limits.stack_bound = stack.base - <int>USABLE_SIZE
    wipe_stack_if_memory_is_short(stack.vm)
    stack.work(stack.vm, stack.detail)


cdef void serve(void* data) noexcept nogil:
    cdef SideStack* stack = <SideStack*>data
    stack.base = stack_pointer()
    while True:
        # The work's frames must lie below the base, so it must not be inlined here.
        with_registers_spilled(do_work, stack)
        stack.work = NULL
        leave_stack(stack.native)


cdef SideStack* new_side_stack() noexcept nogil:
    cdef SideStack* stack = <SideStack*>calloc(1, sizeof(SideStack))
    if stack != NULL:
        stack.native = new_stack(<size_t>USABLE_SIZE + <size_t>MARGIN, serve, stack)
        if stack.native != NULL:
            return stack
        free(stack)
    return NULL


cdef void free_side_stack(SideStack* stack) noexcept nogil:
    free_stack(stack.native)
    free(stack)


cdef void resume_side_stack(SideStack* stack) noexcept nogil:
    enter_stack(stack.native)


cdef void leave_with_frames_shown(void* data) noexcept nogil:
    cdef SideStack* stack = <SideStack*>data
    cdef char* bound = stack.vm.heap.limits.stack_bound
    cdef PausedFrames frames
    pause_frames(&stack.vm.heap, &frames, stack_pointer())
    leave_stack(stack.native)
    resume_frames(&stack.vm.heap, &frames)
    stack.vm.heap.limits.stack_bound = bound


cdef void pause_side_stack(SideStack* stack) noexcept nogil:
    with_registers_spilled(leave_with_frames_shown, stack)

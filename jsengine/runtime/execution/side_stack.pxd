"""A native stack on which a script can be paused, and go on later, on any thread.

Only the engine's own frames ever lie on one: to call its host, a script pauses, and the host does the work on its
thread's own stack. The collector scans the paused frames meanwhile.
"""

from jsengine.objects.isolate cimport Isolate

ctypedef void (*SideWork)(Isolate* vm, void* detail) noexcept nogil

cdef struct SideStack:
    void* native
    Isolate* vm
    SideWork work  # NULL once that has returned
    void* detail
    char* base  # above every frame of the work
    SideStack* next_spare

# NULL if the system refuses.
cdef SideStack* new_side_stack() noexcept nogil
cdef void free_side_stack(SideStack* stack) noexcept nogil
# Starts or continues the work, and returns when that pauses or ends. The frames of the caller must hold no value, and
# it must call enter_isolate before it runs anything more.
cdef void resume_side_stack(SideStack* stack) noexcept nogil
cdef void pause_side_stack(SideStack* stack) noexcept nogil

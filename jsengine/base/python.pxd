"""What native modules need from CPython, from csrc/system.c. The engine may live in a sub-interpreter."""


cdef extern from "python_services.h" nogil:
    # With the GIL, before any of the others.
    void note_interpreter "js_note_interpreter"() noexcept
    # For a thread of the engine's own: takes the GIL, and gives it back. False if the system refuses.
    bint attach_thread "js_attach_thread"() noexcept
    void release_thread "js_release_thread"() noexcept
    bint holds_gil "js_holds_gil"() noexcept

    # Both may take the GIL. NULL means that the system refused.
    char* new_arena "js_new_arena"(size_t size, void** owner) noexcept
    void free_arena "js_free_arena"(void* owner, size_t size) noexcept

#include "landing.h"

#include <setjmp.h>

/* Outside Windows, the plain functions may save the signal mask, which takes a system call. */
#ifdef _WIN32
#define mark_landing setjmp
#define jump_to_landing longjmp
#else
#define mark_landing _setjmp
#define jump_to_landing _longjmp
#endif

typedef uint64_t (*Code)(void *, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

static __thread jmp_buf *innermost;

int js_call_with_landing(void *code, void *receiver, uint64_t *words) {
    jmp_buf landing;
    jmp_buf **volatile place = &innermost;
    jmp_buf *volatile outer = *place;
    /* The C library scrambles a register in the buffer; the collector must find all of them on the stack. */
    __builtin_unwind_init();
    if (mark_landing(landing)) {
        *place = outer;
        return 0;
    }
    *place = &landing;
    words[0] = ((Code)code)(receiver, words[0], words[1], words[2], words[3], words[4]);
    *place = outer;
    return 1;
}

void js_unwind(void) { jump_to_landing(*innermost, 1); }

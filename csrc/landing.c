#include "landing.h"

#include <setjmp.h>

#ifdef _WIN32
#define _setjmp setjmp
#define _longjmp longjmp
#endif

typedef uint64_t (*Code)(void *, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

static __thread jmp_buf *innermost;

int js_call_with_landing(void *code, void *receiver, uint64_t *words) {
    jmp_buf landing;
    jmp_buf **volatile place = &innermost;
    jmp_buf *volatile outer = *place;
    /* The C library scrambles a register in the buffer; the collector must find all of them on the stack. */
    __builtin_unwind_init();
    if (_setjmp(landing)) {
        *place = outer;
        return 0;
    }
    *place = &landing;
    words[0] = ((Code)code)(receiver, words[0], words[1], words[2], words[3], words[4]);
    *place = outer;
    return 1;
}

void js_unwind(void) { _longjmp(*innermost, 1); }

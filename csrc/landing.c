#include "landing.h"

#ifdef _WIN32
#include <setjmp.h>
typedef jmp_buf Landing;
#define mark_landing setjmp
/* With no frame to unwind to, longjmp only restores the registers. */
#define jump_to_landing(landing, value) (((_JUMP_BUFFER *)(landing))->Frame = 0, longjmp(landing, value))
#define CONVENTION __attribute__((sysv_abi))
/* The compiler's own pair saves three words, and the C library's all registers; clang has the first only on x86. */
#elif defined(__x86_64__) || !defined(__clang__)
typedef void *Landing[5];
#define mark_landing __builtin_setjmp
#define jump_to_landing __builtin_longjmp
#else
#include <setjmp.h>
typedef jmp_buf Landing;
#define mark_landing _setjmp
#define jump_to_landing _longjmp
#endif

#ifndef CONVENTION
#define CONVENTION
#endif
typedef uint64_t (CONVENTION *Code)(void *, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

int js_call_with_landing(void *code, void *receiver, uint64_t *words, void **landing) {
    Landing here;
    /* The C library scrambles a register in the buffer; the collector must find all of them on the stack. */
    __builtin_unwind_init();
    if (mark_landing(here)) return 0;
    *landing = here;
    words[0] = ((Code)code)(receiver, words[0], words[1], words[2], words[3], words[4]);
    return 1;
}

void js_unwind(void *landing) { jump_to_landing(*(Landing *)landing, 1); }

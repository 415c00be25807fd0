/* Leaving WebAssembly code in one step. It has no handlers and owns nothing, so its frames need no unwinding. */
#ifndef JSENGINE_LANDING_H
#define JSENGINE_LANDING_H
#include <stdint.h>

#define js_return_address() __builtin_return_address(0)

/* Calls `code` with the receiver and five words, and leaves its result in the first. Gives 0 if js_unwind is called
   meanwhile with what this puts in `landing`. */
int js_call_with_landing(void *code, void *receiver, uint64_t *words, void **landing);
__attribute__((noreturn)) void js_unwind(void *landing);
#endif

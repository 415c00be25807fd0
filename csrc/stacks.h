/* A second native stack, which any one thread at a time may run on. stacks_posix.c and stacks_windows.c implement it. */
#ifndef JSENGINE_STACKS_H
#define JSENGINE_STACKS_H
#include <stddef.h>

typedef struct js_stack js_stack;

/* The first js_enter_stack calls `run(argument)`, which must never return. NULL if the system refuses. */
js_stack *js_new_stack(size_t size, void (*run)(void *), void *argument);
void js_free_stack(js_stack *stack);
/* Goes on from where the stack was left, and returns when it is next left. */
void js_enter_stack(js_stack *stack);
/* From that stack, or from another that was entered from it. */
void js_leave_stack(js_stack *stack);
#endif

/* stacks.h for Windows, where a stack is a fiber. */
#include "stacks.h"

#include <stdlib.h>
#include <windows.h>

struct js_stack {
    void *own, *inside, *outside;
    void (*run)(void *);
    void *argument;
};

static void WINAPI run_fiber(void *stack) { ((js_stack *)stack)->run(((js_stack *)stack)->argument); }

js_stack *js_new_stack(size_t size, void (*run)(void *), void *argument) {
    js_stack *stack = malloc(sizeof(js_stack));
    if (!stack) return NULL;
    *stack = (js_stack){.run = run, .argument = argument};
    stack->own = stack->inside = CreateFiberEx(0, size, FIBER_FLAG_FLOAT_SWITCH, run_fiber, stack);
    if (stack->own) return stack;
    free(stack);
    return NULL;
}

void js_free_stack(js_stack *stack) {
    DeleteFiber(stack->own);
    free(stack);
}

void js_enter_stack(js_stack *stack) {
    stack->outside = IsThreadAFiber() ? GetCurrentFiber() : ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH);
    SwitchToFiber(stack->inside);
}

void js_leave_stack(js_stack *stack) {
    stack->inside = GetCurrentFiber();
    SwitchToFiber(stack->outside);
}

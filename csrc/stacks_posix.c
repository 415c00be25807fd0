/* stacks.h for Linux and macOS. swapcontext would make two system calls for each switch, and musl lacks it. */
#include "stacks.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* It lies at the top of its own mapping. */
struct js_stack {
    void *inside, *outside; /* where each side saved its registers */
    char *mapping;
    size_t size;
};

/* Pushes the callee-saved registers, stores the stack pointer in `from`, and pops them from `to`. */
__attribute__((visibility("hidden"))) void js_switch_stacks(void **from, void *to) __asm__("js_switch_stacks");
/* Where a new stack returns to. It calls one of the popped registers with another. */
__attribute__((visibility("hidden"))) void js_first_frame(void) __asm__("js_first_frame");

#if defined(__x86_64__)
enum { RUN_WORD = 3, ARGUMENT_WORD = 2, RETURN_WORD = 6, SAVED_WORDS = 7 };
__asm__(".text\n.p2align 4\n"
        "js_switch_stacks:\n"
        "  pushq %rbp\n  pushq %rbx\n  pushq %r12\n  pushq %r13\n  pushq %r14\n  pushq %r15\n"
        "  movq %rsp, (%rdi)\n  movq %rsi, %rsp\n"
        "  popq %r15\n  popq %r14\n  popq %r13\n  popq %r12\n  popq %rbx\n  popq %rbp\n  ret\n"
        "js_first_frame:\n"
        "  movq %r13, %rdi\n  callq *%r12\n  ud2\n");
#elif defined(__aarch64__)
enum { RUN_WORD = 0, ARGUMENT_WORD = 1, RETURN_WORD = 11, SAVED_WORDS = 20 };
__asm__(".text\n.p2align 4\n"
        "js_switch_stacks:\n"
        "  sub sp, sp, #160\n"
        "  stp x19, x20, [sp]\n  stp x21, x22, [sp, #16]\n  stp x23, x24, [sp, #32]\n  stp x25, x26, [sp, #48]\n"
        "  stp x27, x28, [sp, #64]\n  stp x29, x30, [sp, #80]\n"
        "  stp d8, d9, [sp, #96]\n  stp d10, d11, [sp, #112]\n  stp d12, d13, [sp, #128]\n  stp d14, d15, [sp, #144]\n"
        "  mov x9, sp\n  str x9, [x0]\n  mov sp, x1\n"
        "  ldp x19, x20, [sp]\n  ldp x21, x22, [sp, #16]\n  ldp x23, x24, [sp, #32]\n  ldp x25, x26, [sp, #48]\n"
        "  ldp x27, x28, [sp, #64]\n  ldp x29, x30, [sp, #80]\n"
        "  ldp d8, d9, [sp, #96]\n  ldp d10, d11, [sp, #112]\n  ldp d12, d13, [sp, #128]\n  ldp d14, d15, [sp, #144]\n"
        "  add sp, sp, #160\n  ret\n"
        "js_first_frame:\n"
        "  mov x0, x20\n  blr x19\n  brk #0\n");
#else
#define NO_SWITCH
#endif

/* Then scripts run on their thread's own stack. The sanitizer would take a switch for a wild write. */
#if defined(NO_SWITCH) || defined(__SANITIZE_ADDRESS__)
js_stack *js_new_stack(size_t size, void (*run)(void *), void *argument) { return NULL; }
void js_enter_stack(js_stack *stack) {}
void js_leave_stack(js_stack *stack) {}
#else
js_stack *js_new_stack(size_t size, void (*run)(void *), void *argument) {
    char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return NULL;
    mprotect(mapping, sysconf(_SC_PAGESIZE), PROT_NONE);
    js_stack *stack = (js_stack *)(mapping + size) - 1;
    uintptr_t *saved = (uintptr_t *)stack - SAVED_WORDS;
    saved[RUN_WORD] = (uintptr_t)run;
    saved[ARGUMENT_WORD] = (uintptr_t)argument;
    saved[RETURN_WORD] = (uintptr_t)js_first_frame;
    *stack = (js_stack){saved, NULL, mapping, size};
    return stack;
}

void js_enter_stack(js_stack *stack) { js_switch_stacks(&stack->outside, stack->inside); }

void js_leave_stack(js_stack *stack) { js_switch_stacks(&stack->inside, stack->outside); }
#endif

void js_free_stack(js_stack *stack) { munmap(stack->mapping, stack->size); }

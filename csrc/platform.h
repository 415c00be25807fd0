/* The C compiler's builtins that Cython has no words for. */
#ifndef JSENGINE_PLATFORM_H
#define JSENGINE_PLATFORM_H
#include <stdint.h>
#include <string.h>

#define js_stack_pointer() ((char *)__builtin_frame_address(0))
#define js_keep_alive(p) __asm__ volatile("" : : "r"(p) : "memory")
#define js_atomic_add(p, n) __atomic_add_fetch((p), (n), __ATOMIC_ACQ_REL)
#define js_atomic_load(p) __atomic_load_n((p), __ATOMIC_ACQUIRE)
#define js_atomic_store(p, v) __atomic_store_n((p), (v), __ATOMIC_RELEASE)
#define js_atomic_exchange(p, v) __atomic_exchange_n((p), (v), __ATOMIC_ACQ_REL)

static inline uint64_t js_double_bits(double d) { uint64_t b; memcpy(&b, &d, 8); return b; }
static inline double js_bits_double(uint64_t b) { double d; memcpy(&d, &b, 8); return d; }

/* Calls `scan` with every callee-saved register on the stack. The barrier forbids a tail call. */
static __attribute__((noinline, unused)) void js_with_registers_spilled(void (*scan)(void *), void *data) {
    __builtin_unwind_init();
    scan(data);
    __asm__ volatile("" : : : "memory");
}

#ifdef JSENGINE_CHECKED
__attribute__((weak)) __thread int js_collection_bans;
#define js_invariant(holds, complaint) ((holds) ? (void)0 : js_fatal(complaint))
#define js_forbid_collection() (js_collection_bans++)
#define js_allow_collection() (js_collection_bans--)
#define js_may_collect() (js_collection_bans == 0)
#else
#define js_invariant(holds, complaint) ((void)0)
#define js_forbid_collection() ((void)0)
#define js_allow_collection() ((void)0)
#define js_may_collect() 1
#endif

/* In system.c. */
char *js_stack_bottom(void);
void js_discard_memory(void *start, size_t size);
void js_around_fork(void (*before)(void), void (*after)(void));
void js_yield_thread(void);
double js_monotonic_seconds(void);
__attribute__((noreturn)) void js_fatal(const char *message);
#endif

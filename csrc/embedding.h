/* What the modules that face Python share, and Cython has no words for. */
#ifndef JSENGINE_EMBEDDING_H
#define JSENGINE_EMBEDDING_H

/* An address above all of the calling function's locals. */
#if defined(_MSC_VER)
#include <intrin.h>
#define js_frame_base() ((char *)_AddressOfReturnAddress())
#elif defined(__clang__) && defined(__aarch64__)
#define js_frame_base() ((char *)__builtin_sponentry())
#else
#define js_frame_base() ((char *)__builtin_dwarf_cfa())
#endif

/* The isolate that this thread entered last and has not left. */
extern __thread void *js_entered_isolate;
#define js_get_entered_isolate() js_entered_isolate
#define js_set_entered_isolate(vm) (js_entered_isolate = (vm))

/* Raises that isolate's pending exception in Python. tools/build/rewrite.py has it called where the engine fails. */
extern void (*js_raise_pending)(void);
#define js_set_raise_pending(function) (js_raise_pending = (void (*)(void))(function))

int js_is_main_thread(void);
#endif

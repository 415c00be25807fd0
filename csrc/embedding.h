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

/* Without the GIL, other threads may be changing a reference count as it is read. */
#ifdef Py_GIL_DISABLED
#define JS_IS_FREE_THREADED 1
#define js_make_revivable(target) PyUnstable_EnableTryIncRef(target)
#define js_revive(target) PyUnstable_TryIncRef(target)
#else
#define JS_IS_FREE_THREADED 0
#define js_make_revivable(target) ((void)(target))
#define js_revive(target) (Py_REFCNT(target) > 0 && Py_NewRef(target))
#endif
#define js_may_recur(item) (JS_IS_FREE_THREADED || Py_REFCNT(item) > 1)

/* The isolate that this thread entered last and has not left. */
extern __thread void *js_entered_isolate;
#define js_get_entered_isolate() js_entered_isolate
#define js_set_entered_isolate(vm) (js_entered_isolate = (vm))

/* Raises that isolate's pending exception in Python. tools/build/rewrite.py has it called where the engine fails. */
extern void (*js_raise_pending)(void);
#define js_set_raise_pending(function) (js_raise_pending = (void (*)(void))(function))

int js_is_main_thread(void);
#endif

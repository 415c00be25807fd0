/* What differs on a CPython without the GIL. */
#ifndef JSENGINE_FREE_THREADING_H
#define JSENGINE_FREE_THREADING_H
#include <Python.h>

#ifdef Py_GIL_DISABLED
#define JS_IS_FREE_THREADED 1
typedef _Atomic int js_shared_int;
#define js_make_revivable(target) PyUnstable_EnableTryIncRef(target)
#define js_revive(target) PyUnstable_TryIncRef(target)
/* CPython stops the other threads for whoever visits its objects. */
#define js_call_alone(function, data) PyUnstable_GC_VisitObjects(function, data)
#else
#define JS_IS_FREE_THREADED 0
typedef int js_shared_int;
#define js_make_revivable(target) ((void)(target))
#define js_revive(target) (Py_REFCNT(target) > 0 && Py_NewRef(target))
#define js_call_alone(function, data) function(NULL, data)
#endif

/* Other threads may be changing a reference count as it is read. */
#define js_may_recur(item) (JS_IS_FREE_THREADED || Py_REFCNT(item) > 1)
#endif

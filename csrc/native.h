/* Stands in for Python.h and Cython's preamble in native modules, which use neither. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef ptrdiff_t Py_ssize_t;
#define PY_LONG_LONG long long
#ifdef ALWAYS_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#else
#define CYTHON_INLINE inline
#endif
#define CYTHON_UNUSED __attribute__((unused))
#define __Pyx_PACKED __attribute__((packed))
#define CYTHON_FALLTHROUGH __attribute__((fallthrough))
#define CYTHON_UNUSED_VAR(x) (void)(x)
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)

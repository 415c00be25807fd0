/* The C library's realpath, where it agrees with Python's. That of macOS also changes the case of letters. */
#ifndef JSENGINE_PATHS_H
#define JSENGINE_PATHS_H
#include <stdlib.h>

#ifdef __linux__
#define js_real_path(path) realpath((path), NULL)
#else
#define js_real_path(path) ((char *)NULL)
#endif

#endif

/* Shared libraries that are loaded on first use, and stay. */
#ifndef JSENGINE_LIBRARIES_H
#define JSENGINE_LIBRARIES_H

void *js_open_library(const char *path);
void *js_library_symbol(void *library, const char *name);
#endif

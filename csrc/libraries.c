#include "libraries.h"

#ifdef _WIN32
#include <windows.h>

/* The path is in UTF-8. The libraries that it depends on lie beside it. */
void *js_open_library(const char *path) {
    wchar_t wide[4096];
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 4096)) return NULL;
    return LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
}

void *js_library_symbol(void *library, const char *name) { return (void *)GetProcAddress(library, name); }
#else
#include <dlfcn.h>

void *js_open_library(const char *path) { return dlopen(path, RTLD_LAZY | RTLD_LOCAL); }

void *js_library_symbol(void *library, const char *name) { return dlsym(library, name); }
#endif

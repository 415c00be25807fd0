#define _GNU_SOURCE
#include "image.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

char *js_library_of(const void *address) {
    Dl_info found;
    return dladdr(address, &found) ? found.dli_fbase : NULL;
}

/* A fault for each small page would take several times as long as the filling. */
void *js_allocate_to_fill(size_t size) {
#ifdef MADV_HUGEPAGE
    void *block;
    if (size >= HUGE_PAGE / 2) {
        if (size % HUGE_PAGE >= HUGE_PAGE / 2) size += HUGE_PAGE - size % HUGE_PAGE;
        if (posix_memalign(&block, HUGE_PAGE, size)) return NULL;
        madvise(block, size, MADV_HUGEPAGE);
        return block;
    }
#endif
    return malloc(size ? size : 1);
}

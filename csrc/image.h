/* What images need from the operating system. */
#ifndef JSENGINE_IMAGE_H
#define JSENGINE_IMAGE_H
#include <stddef.h>

/* Where the shared library that holds the address was loaded; NULL if none does. */
char *js_library_of(const void *address);
/* Like malloc, for memory that is about to be filled. */
void *js_allocate_to_fill(size_t size);
#endif

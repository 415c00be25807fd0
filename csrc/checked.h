/* What only the checked build has. tools/build/checks.py writes the calls of the first two. */
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noreturn)) void js_fatal(const char *message);

/* `kinds` has a bit for each kind of cell that has the field. */
static inline void *js_require_kind(const void *cell, const uint64_t *kinds, const char *complaint) {
    if (cell != NULL && !(kinds[*(const uint8_t *)cell / 64] >> *(const uint8_t *)cell % 64 & 1)) js_fatal(complaint);
    return (void *)cell;
}

/* The length of a counted tail is the first field after a cell's header. */
static inline size_t js_require_index(const void *cell, size_t index, size_t slack, const char *complaint) {
    if (index >= ((const uint32_t *)cell)[1] + slack) js_fatal(complaint);
    return index;
}

/* Code that lacks a keep_alive then reads nonsense, where it would have found its data still in place. */
static inline void js_poisoning_free(void *block) {
    memset(block ? block : &block, 0xDB, block ? malloc_usable_size(block) : 0);
    __asm__ volatile("" : : "r"(block) : "memory");
    free(block);
}
#define free js_poisoning_free

/* Sequentially consistent access to an integer of 2**shift bytes. */
#ifndef JSENGINE_ATOMICS_H
#define JSENGINE_ATOMICS_H
#include <stdint.h>

static inline uint64_t js_load_word(const void *place, int shift) {
    switch (shift) {
        case 0: return __atomic_load_n((const uint8_t *)place, __ATOMIC_SEQ_CST);
        case 1: return __atomic_load_n((const uint16_t *)place, __ATOMIC_SEQ_CST);
        case 2: return __atomic_load_n((const uint32_t *)place, __ATOMIC_SEQ_CST);
        default: return __atomic_load_n((const uint64_t *)place, __ATOMIC_SEQ_CST);
    }
}

/* Returns what was there. Both operands are cut to the width first. */
static inline uint64_t js_swap_word_if(void *place, int shift, uint64_t expected, uint64_t replacement) {
    switch (shift) {
        case 0: return __sync_val_compare_and_swap((uint8_t *)place, (uint8_t)expected, (uint8_t)replacement);
        case 1: return __sync_val_compare_and_swap((uint16_t *)place, (uint16_t)expected, (uint16_t)replacement);
        case 2: return __sync_val_compare_and_swap((uint32_t *)place, (uint32_t)expected, (uint32_t)replacement);
        default: return __sync_val_compare_and_swap((uint64_t *)place, expected, replacement);
    }
}
#endif

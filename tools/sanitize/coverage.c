/* Counts the distinct pairs of consecutive basic blocks that have run. The fuzzers read the count through ctypes. */
#include <stdint.h>

enum { MAP_BITS = 22 };

static uint8_t seen[1 << MAP_BITS];
static uint64_t previous;
uint64_t jsengine_edges_covered;

__attribute__((visibility("hidden"))) void __sanitizer_cov_trace_pc(void) {
    uint64_t block = (uintptr_t)__builtin_return_address(0) * 0x9E3779B97F4A7C15u >> (64 - MAP_BITS);
    uint8_t *edge = &seen[block ^ previous];
    previous = block >> 1;
    if (!*edge) {
        *edge = 1;
        jsengine_edges_covered++;
    }
}

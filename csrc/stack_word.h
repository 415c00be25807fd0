/* Reads a word of the native stack for the collector. It may lie between variables, which AddressSanitizer forbids. */
#include <stdint.h>

#ifdef __SANITIZE_ADDRESS__
__attribute__((no_sanitize_address))
#endif
static uintptr_t js_stack_word(const uintptr_t *place) { return *place; }

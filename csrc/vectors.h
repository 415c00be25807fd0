/* Vectors of 32 bytes, on which C's operators work lane by lane, and AVX2's operations that have no operator. */
#ifndef JSENGINE_VECTORS_H
#define JSENGINE_VECTORS_H
#include <stdint.h>
#include <string.h>

typedef int8_t js_bytes __attribute__((vector_size(32)));
typedef uint16_t js_units __attribute__((vector_size(32)));
typedef int32_t js_words __attribute__((vector_size(32)));
typedef uint64_t js_longs __attribute__((vector_size(32)));

#define js_less(a, b) ((__typeof__(a))((a) < (b)))
#define js_greater(a, b) ((__typeof__(a))((a) > (b)))
#define js_equal(a, b) ((__typeof__(a))((a) == (b)))
#define js_store_part(place, v, start, size) \
    ({ js_bytes whole = (js_bytes)(v); memcpy((place), (char *)&whole + (start), (size)); })

#ifdef __AVX2__
#include <immintrin.h>
#define JS_VECTOR(type, operation) ((type)(operation))
#else
/* Nothing runs these where js_has_avx2 is false. */
#define JS_VECTOR(type, operation) ((type){0})
#endif

#define JS_HALF(place) _mm_loadu_si128((const __m128i *)(place))
#define js_load(place) JS_VECTOR(js_bytes, _mm256_loadu_si256((const __m256i *)(place)))
#define js_load_longs(place) ((js_longs)js_load(place))
#define js_load_halves(low, high) JS_VECTOR(js_bytes, _mm256_set_m128i(JS_HALF(high), JS_HALF(low)))
#define js_units_of_bytes(place) JS_VECTOR(js_units, _mm256_cvtepu8_epi16(JS_HALF(place)))
#define js_words_of_units(place) JS_VECTOR(js_words, _mm256_cvtepu16_epi32(JS_HALF(place)))
#define js_words_of_bytes(place) JS_VECTOR(js_words, _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(place))))
#define js_low_bytes(v) \
    JS_VECTOR(js_bytes, _mm256_permute4x64_epi64(_mm256_packus_epi16((__m256i)(v), (__m256i)(v)), 8))
#define js_look_up(table, indices) JS_VECTOR(js_bytes, _mm256_shuffle_epi8((__m256i)(table), (__m256i)(indices)))
#define js_select(mask, a, b) JS_VECTOR(__typeof__(a), _mm256_blendv_epi8((__m256i)(b), (__m256i)(a), (__m256i)(mask)))
#define js_byte_signs(v) JS_VECTOR(uint32_t, _mm256_movemask_epi8((__m256i)(v)))
#define js_word_signs(v) JS_VECTOR(uint32_t, _mm256_movemask_ps((__m256)(v)))
#define js_join_bytes(v, weight) JS_VECTOR(js_units, _mm256_maddubs_epi16((__m256i)(v), _mm256_set1_epi16(0x100 | (weight))))
#define js_join_units(v, weight) JS_VECTOR(js_words, _mm256_madd_epi16((__m256i)(v), _mm256_set1_epi32(0x10000 | (weight))))
#define js_high_products(v, factors) JS_VECTOR(js_words, _mm256_mulhi_epu16((__m256i)(v), _mm256_set1_epi32(factors)))
#define js_low_products(v, factors) JS_VECTOR(js_words, _mm256_mullo_epi16((__m256i)(v), _mm256_set1_epi32(factors)))

#ifdef __x86_64__
#include <cpuid.h>
/* The system, too, must know to save the wide registers. */
static inline int js_has_avx2(void) {
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_POPCNT)) return 0;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & 6) == 6 && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}
#else
#define js_has_avx2() 0
#endif
#endif

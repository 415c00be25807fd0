/* Correctly rounded decimal conversions, from the C++ standard library. None depends on the locale. */
#ifndef JSENGINE_DECIMAL_H
#define JSENGINE_DECIMAL_H
#ifdef __cplusplus
extern "C" {
#endif

/* These write d.ddde+xx or ddd.ddd and return the end. Ties round to even. */
char *js_write_shortest(char *out, char *limit, double number);
char *js_write_scientific(char *out, char *limit, double number, int fraction_digits);
char *js_write_fixed(char *out, char *limit, double number, int fraction_digits);
/* Gives `otherwise` if the number is out of range, or is not the whole text. */
double js_read_decimal(const char *start, const char *end, double otherwise);

#ifdef __cplusplus
}
#endif
#endif

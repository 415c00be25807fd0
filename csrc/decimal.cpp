#include "decimal.h"

#include <charconv>

char *js_write_shortest(char *out, char *limit, double number) {
    return std::to_chars(out, limit, number, std::chars_format::scientific).ptr;
}

char *js_write_scientific(char *out, char *limit, double number, int fraction_digits) {
    return std::to_chars(out, limit, number, std::chars_format::scientific, fraction_digits).ptr;
}

char *js_write_fixed(char *out, char *limit, double number, int fraction_digits) {
    return std::to_chars(out, limit, number, std::chars_format::fixed, fraction_digits).ptr;
}

double js_read_decimal(const char *start, const char *end, double otherwise) {
    double number = otherwise;
    return std::from_chars(start, end, number).ptr == end ? number : otherwise;
}

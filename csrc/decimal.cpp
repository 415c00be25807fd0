#include "decimal.h"

#include <charconv>
#ifdef __APPLE__
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <string>
#include <xlocale.h>
#endif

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
#ifdef __APPLE__
    /* Apple's library has no from_chars for doubles. A null locale is the C locale. */
    std::string text(start, end);
    if (text.find_first_not_of("0123456789+-.eE") != text.npos) return otherwise;
    char *rest;
    errno = 0;
    double number = strtod_l(text.c_str(), &rest, nullptr);
    bool is_out_of_range = errno == ERANGE && (number == 0 || std::isinf(number));
    return *rest || is_out_of_range ? otherwise : number;
#else
    double number = otherwise;
    return std::from_chars(start, end, number).ptr == end ? number : otherwise;
#endif
}

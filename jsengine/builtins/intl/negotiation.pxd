"""Choosing a locale from those that a script asks for: https://tc39.es/ecma402/#locale-and-parameter-negotiation"""

from jsengine.base.language_tags cimport LanguageTag
from jsengine.heap.core_cells_gen cimport Array, Value
from jsengine.heap.intl_cells_gen cimport IntlService
from jsengine.objects.isolate cimport Arguments, Isolate

# A local. `shown` becomes the locale that resolvedOptions tells, and `used` the one that ICU is given.
cdef struct Resolution:
    LanguageTag requested
    LanguageTag shown
    LanguageTag used

# Whether a locale, as ICU names it, has that value for a key.
ctypedef bint (*KeywordTest)(const char* locale, const char* value) noexcept nogil
# Makes the service of an Intl constructor from its two arguments. `detail` is the caller's own.
ctypedef IntlService* (*ServiceMaker)(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil

# The canonical tag of a string or a Locale, as a word.
cdef Value canonical_tag(Isolate* vm, Value given) except NULL nogil
# Canonicalizes a tag and gives it as a word.
cdef Value finish_tag(Isolate* vm, LanguageTag* tag) except NULL nogil
cdef Array* canonical_locale_list(Isolate* vm, Value locales) except NULL nogil
# The canonical form of the first of the locales that ICU has data for, or else the context's.
cdef Value choose_locale(Isolate* vm, Value locales) except NULL nogil
cdef int read_locale_matcher(Isolate* vm, Value options) except -1 nogil
cdef Value supported_locales_of(Isolate* vm, Arguments* args) except NULL nogil
# For `toLocaleString` and its like, which need not read any options if they were given none. `detail` tells apart the
# makers: it is a word, or a number for those that depend on the context's zone.
cdef IntlService* service_for_call(
    Isolate* vm, Value locales, Value options, ServiceMaker make, Value detail
) except NULL nogil

# ResolveLocale, in three steps. The first takes what `choose_locale` gave.
cdef void start_resolution(Resolution* resolution, Value locale) noexcept nogil
# The option if it is supported, or else the locale's own keyword if that is, or else undefined. An option that is null
# rules out the keyword.
cdef Value resolve_keyword(
    Isolate* vm, Resolution* resolution, const char* key, Value option, KeywordTest is_supported
) noexcept nogil
cdef Value resolve_numbering_system(Isolate* vm, Resolution* resolution, Value option) noexcept nogil
cdef void finish_resolution(Isolate* vm, Resolution* resolution, Value* locale, Value* icu_locale) noexcept nogil
# All three, where no keyword counts, and where only "nu" does.
cdef void resolve_plain_locale(Isolate* vm, Value* locale, Value* icu_locale) noexcept nogil
cdef void resolve_numbered_locale(Isolate* vm, Value* locale, Value* numbering, Value* icu_locale) noexcept nogil

cdef bint is_numbering_system(const char* locale, const char* value) noexcept nogil
cdef Value default_numbering_system(Isolate* vm, const char* locale) noexcept nogil

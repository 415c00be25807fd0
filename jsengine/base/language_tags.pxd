"""Unicode BCP 47 locale identifiers: https://unicode.org/reports/tr35/#Unicode_locale_identifier

A *list* is ASCII with a hyphen before each subtag, such as "-ca-gregory-nu-latn". All but parsing and writing need ICU.
"""

from jsengine.base.text cimport Text

cdef enum:
    LONGEST_TAG = 255
    # Room for a tag or a part of one, however aliases and options lengthen it; and for ICU's name of a locale.
    LOCALE_SIZE = 768

cdef struct LanguageId:
    char[9] language
    char[5] script
    char[4] region
    char[LOCALE_SIZE] variants

# In lower case, but for the script and region of `base`. The members after `base` are lists.
cdef struct LanguageTag:
    LanguageId base
    # The extension "u".
    char[LOCALE_SIZE] attributes
    char[LOCALE_SIZE] keywords
    # The other extensions in order, each with its singleton; and the private part with its "x".
    char[LOCALE_SIZE] extensions
    char[LOCALE_SIZE] private_use

cdef enum SubtagKind:
    SUBTAG_LANGUAGE
    SUBTAG_SCRIPT
    SUBTAG_REGION
    SUBTAG_VARIANT
    SUBTAG_TYPE

# False if the text is not structurally valid, or is longer than LONGEST_TAG.
cdef bint parse_language_tag(Text text, LanguageTag* tag) noexcept nogil
# Whether a text is a subtag of that kind. Of variants and types, it may be several with hyphens between them.
cdef bint is_subtag(Text text, SubtagKind kind) noexcept nogil
cdef char* subtag_of(LanguageId* base, SubtagKind kind) noexcept nogil
# Replaces one, or all the variants. False if the text is not valid for that.
cdef bint set_subtag(LanguageId* base, SubtagKind kind, Text text) noexcept nogil
cdef char* lower_ascii(char* characters) noexcept nogil
cdef void canonicalize_language_tag(LanguageTag* tag) noexcept nogil
# The writers fill LOCALE_SIZE bytes, and return them.
cdef char* write_language_id(const LanguageId* base, char* out) noexcept nogil
cdef char* write_language_tag(const LanguageTag* tag, char* out) noexcept nogil
# ICU's name for a canonical tag.
cdef char* write_icu_locale(Text tag, char* out) noexcept nogil
# Writes the value of a key such as "ca", which may be empty. False if the tag lacks the key.
cdef bint find_keyword(const LanguageTag* tag, const char* key, char* out) noexcept nogil
# Adds or replaces one. The tag is to be canonicalized afterwards.
cdef void set_keyword(LanguageTag* tag, const char* key, const char* value) noexcept nogil
# Lowers the case of a valid value, and replaces an alias, in place.
cdef char* canonicalize_keyword_value(const char* key, char* value) noexcept nogil
# Adds the likely subtags, or removes them.
cdef void maximize_language_id(LanguageId* base) noexcept nogil
cdef void minimize_language_id(LanguageId* base) noexcept nogil
# The tag, or the longest start of it, that ICU has data for, in place. False if there is none.
cdef bint find_available_locale(char* tag) noexcept nogil

"""ICU's C API does not canonicalize as UTS 35 says, so that is done here, from ICU's tables of aliases."""

from libc.stdint cimport uint16_t, uint32_t
from libc.stdio cimport snprintf
from libc.stdlib cimport bsearch, qsort
from libc.string cimport memcpy, memmove, strcat, strchr, strcmp, strcpy, strlen, strncmp, strrchr, strstr

from jsengine.base.icu cimport U_ZERO_ERROR, only_if, publish_once, read_resource
from jsengine.base.icu_gen cimport (
    uenum_close, uenum_next, uloc_addLikelySubtags, uloc_forLanguageTag, uloc_minimizeSubtags, uloc_openAvailableByType,
    uloc_toUnicodeLocaleType,
)
from jsengine.base.number_text cimport NOT_A_DIGIT, digit_value
from jsengine.base.platform cimport atomic_load_pointer
from jsengine.base.reserve cimport vital_zeroed
from jsengine.base.text cimport Text, ascii_text, text_at

cdef enum:
    SUBTAG_SIZE = 9
    PATH_SIZE = 96
    MOST_REPLACEMENTS = 8
    MOST_LOCALES = 1536
    AVAILABLE_NAME_SIZE = 24
    ULOC_AVAILABLE_WITH_LEGACY_ALIASES = 2

# `current` is the next subtag in lower case. It is empty at the end, and "!" if it cannot be one.
cdef struct TagReader:
    Text text
    uint32_t position
    char[SUBTAG_SIZE] current
    int length
    int letters

cdef struct AvailableLocales:
    size_t count
    char[MOST_LOCALES][AVAILABLE_NAME_SIZE] tags

# Whether the subtag after that hyphen starts an item of a list.
ctypedef bint (*ItemTest)(const char* hyphen) noexcept nogil

cdef void* available_locales


cdef inline bint is_ascii_digit(int character) noexcept nogil:
    return c'0' <= character <= c'9'


cdef char* lower_ascii(char* characters) noexcept nogil:
    cdef size_t index
    for index in range(strlen(characters)):
        if c'A' <= characters[index] <= c'Z':
            characters[index] |= 0x20
    return characters


# Parsing

cdef void advance(TagReader* reader) noexcept nogil:
    cdef uint16_t unit
    cdef bint is_valid = True, is_past_end = reader.position > reader.text.length
    reader.length = reader.letters = 0
    while is_valid and reader.position < reader.text.length and text_at(reader.text, reader.position) != c'-':
        unit = text_at(reader.text, reader.position)
        is_valid = reader.length < SUBTAG_SIZE - 1 and unit < 0x80 and digit_value(unit) != NOT_A_DIGIT
        reader.current[reader.length] = unit | 0x20
        reader.length += is_valid
        reader.letters += not is_ascii_digit(unit)
        reader.position += 1
    reader.current[reader.length] = 0
    reader.position += 1
    if not is_valid or (reader.length == 0 and not is_past_end):
        strcpy(reader.current, "!")
        reader.length = reader.letters = 0


cdef void start_reading(TagReader* reader, Text text) noexcept nogil:
    reader.text, reader.position = text, 0
    advance(reader)


cdef bint is_at(TagReader* reader, SubtagKind kind) noexcept nogil:
    cdef int length = reader.length
    if kind == SUBTAG_LANGUAGE:
        return reader.letters == length and length >= 2 and length != 4
    if kind == SUBTAG_SCRIPT:
        return reader.letters == length == 4
    if kind == SUBTAG_REGION:
        return reader.letters == length == 2 or (length == 3 and reader.letters == 0)
    if kind == SUBTAG_VARIANT:
        return length >= 5 or (length == 4 and is_ascii_digit(reader.current[0]))
    return length >= 3


cdef void take(TagReader* reader, char* subtags) noexcept nogil:
    strcat(strcat(subtags, "-"), reader.current)
    advance(reader)


cdef bint take_all(TagReader* reader, char* subtags, int shortest) noexcept nogil:
    cdef bint has_any = reader.length >= shortest
    while reader.length >= shortest:
        take(reader, subtags)
    return has_any


cdef bint take_one(TagReader* reader, SubtagKind kind, char* out) noexcept nogil:
    out[0] = 0
    if is_at(reader, kind):
        strcpy(out, reader.current)
        if kind == SUBTAG_SCRIPT or (kind == SUBTAG_REGION and reader.letters):
            out[0] &= ~0x20
            out[1] &= ~0x20 if kind == SUBTAG_REGION else ~0
        advance(reader)
    return out[0] != 0


cdef inline size_t subtag_length(const char* hyphen) noexcept nogil:
    cdef const char* end = strchr(hyphen + 1, c'-')
    return end - hyphen - 1 if end != NULL else strlen(hyphen + 1)


cdef char* find_subtag(const char* subtags, const char* wanted) noexcept nogil:
    """The hyphen before it, or NULL."""
    while subtags[0]:
        if subtag_length(subtags) == strlen(wanted) and strncmp(subtags + 1, wanted, strlen(wanted)) == 0:
            return <char*>subtags
        subtags += subtag_length(subtags) + 1
    return NULL


cdef bint take_variants(TagReader* reader, LanguageId* base) noexcept nogil:
    base.variants[0] = 0
    while is_at(reader, SUBTAG_VARIANT):
        if find_subtag(base.variants, reader.current):
            return False
        take(reader, base.variants)
    return True


cdef bint read_language_id(TagReader* reader, LanguageId* base) noexcept nogil:
    if not take_one(reader, SUBTAG_LANGUAGE, base.language):
        return False
    take_one(reader, SUBTAG_SCRIPT, base.script)
    take_one(reader, SUBTAG_REGION, base.region)
    return take_variants(reader, base)


cdef bint read_unicode_extension(TagReader* reader, LanguageTag* tag) noexcept nogil:
    take_all(reader, tag.attributes, 3)
    while reader.length == 2 and not is_ascii_digit(reader.current[1]):
        take(reader, tag.keywords)
        take_all(reader, tag.keywords, 3)
    return tag.attributes[0] or tag.keywords[0]


cdef bint read_transformed_extension(TagReader* reader, char* subtags) noexcept nogil:
    cdef LanguageId source
    cdef char[LOCALE_SIZE] written
    cdef size_t length_before = strlen(subtags)
    if is_at(reader, SUBTAG_LANGUAGE):
        if not read_language_id(reader, &source):
            return False
        strcat(strcat(subtags, "-"), lower_ascii(write_language_id(&source, written)))
    while reader.length == 2 and reader.letters == 1 and is_ascii_digit(reader.current[1]):
        take(reader, subtags)
        if not take_all(reader, subtags, 3):
            return False
    return strlen(subtags) > length_before


cdef bint read_extension(TagReader* reader, LanguageTag* tag) noexcept nogil:
    cdef char singleton = reader.current[0]
    if singleton == c'u':
        advance(reader)
        return not tag.attributes[0] and not tag.keywords[0] and read_unicode_extension(reader, tag)
    if singleton == c'x':
        take(reader, tag.private_use)
        return take_all(reader, tag.private_use, 1)
    if find_subtag(tag.extensions, reader.current):
        return False
    take(reader, tag.extensions)
    if singleton == c't':
        return read_transformed_extension(reader, tag.extensions)
    return take_all(reader, tag.extensions, 2)


cdef bint parse_language_tag(Text text, LanguageTag* tag) noexcept nogil:
    # https://tc39.es/ecma402/#sec-isstructurallyvalidlanguagetag
    cdef TagReader reader
    tag.attributes[0] = tag.keywords[0] = tag.extensions[0] = tag.private_use[0] = 0
    start_reading(&reader, text)
    if text.length > LONGEST_TAG or not read_language_id(&reader, &tag.base):
        return False
    while reader.length == 1:
        if not read_extension(&reader, tag):
            return False
    return reader.current[0] == 0


cdef bint is_subtag(Text text, SubtagKind kind) noexcept nogil:
    cdef TagReader reader
    start_reading(&reader, text)
    while text.length <= LONGEST_TAG and is_at(&reader, kind):
        advance(&reader)
        if reader.current[0] == 0 or kind not in (SUBTAG_VARIANT, SUBTAG_TYPE):
            return reader.current[0] == 0
    return False


cdef char* subtag_of(LanguageId* base, SubtagKind kind) noexcept nogil:
    if kind == SUBTAG_LANGUAGE:
        return base.language
    if kind == SUBTAG_SCRIPT:
        return base.script
    return &base.region[0] if kind == SUBTAG_REGION else &base.variants[0]


cdef bint set_subtag(LanguageId* base, SubtagKind kind, Text text) noexcept nogil:
    cdef TagReader reader
    if not is_subtag(text, kind):
        return False
    start_reading(&reader, text)
    if kind == SUBTAG_VARIANT:
        return take_variants(&reader, base)
    return take_one(&reader, kind, subtag_of(base, kind))


# Writing

cdef char* write_language_id(const LanguageId* base, char* out) noexcept nogil:
    strcpy(out, base.language)
    if base.script[0]:
        strcat(strcat(out, "-"), base.script)
    if base.region[0]:
        strcat(strcat(out, "-"), base.region)
    return strcat(out, base.variants)


cdef char* write_language_tag(const LanguageTag* tag, char* out) noexcept nogil:
    cdef char[LOCALE_SIZE] base
    cdef const char* later = tag.extensions
    while later[0] and not (subtag_length(later) == 1 and later[1] > c'u'):
        later += subtag_length(later) + 1
    snprintf(
        out, LOCALE_SIZE, "%s%.*s%s%s%s%s%s", write_language_id(&tag.base, base), <int>(later - &tag.extensions[0]),
        tag.extensions, only_if(tag.attributes[0] or tag.keywords[0], "-u"), tag.attributes,
        tag.keywords, later, tag.private_use,
    )
    return out


cdef char* write_icu_locale(Text tag, char* out) noexcept nogil:
    cdef char[LOCALE_SIZE] characters
    cdef int status = U_ZERO_ERROR
    snprintf(characters, sizeof(characters), "%.*s", tag.length, tag.data)
    uloc_forLanguageTag(characters, out, LOCALE_SIZE - 1, NULL, &status)
    return out if status <= U_ZERO_ERROR else strcpy(out, "")


# Lists

cdef bint starts_any(const char* hyphen) noexcept nogil:
    return True


cdef bint starts_keyword(const char* hyphen) noexcept nogil:
    return subtag_length(hyphen) == 2


cdef bint starts_field(const char* hyphen) noexcept nogil:
    return subtag_length(hyphen) == 2 and is_ascii_digit(hyphen[2])


cdef bint starts_extension(const char* hyphen) noexcept nogil:
    return subtag_length(hyphen) == 1


cdef char* next_item(const char* item, ItemTest starts_item) noexcept nogil:
    item += subtag_length(item) + 1
    while item[0] and not starts_item(item):
        item += subtag_length(item) + 1
    return <char*>item


cdef void splice(char* start, char* end, const char* replacement) noexcept nogil:
    memmove(start + strlen(replacement), end, strlen(end) + 1)
    memcpy(start, replacement, strlen(replacement))


cdef int compare_first_subtags(const char* left, const char* right) noexcept nogil:
    cdef int order = strncmp(left, right, min(subtag_length(left), subtag_length(right)) + 1)
    return order if order else <int>subtag_length(left) - <int>subtag_length(right)


cdef void sort_items(char* subtags, ItemTest starts_item) noexcept nogil:
    """By their first subtags. Of items that start alike, the first stays."""
    cdef char[LOCALE_SIZE] unsorted, copy
    cdef char* item = strcpy(unsorted, subtags)
    cdef char* place
    subtags[0] = 0
    while item[0]:
        snprintf(copy, sizeof(copy), "%.*s", <int>(next_item(item, starts_item) - item), item)
        item += strlen(copy)
        place = subtags
        while place[0] and compare_first_subtags(place, copy) < 0:
            place = next_item(place, starts_item)
        if not place[0] or compare_first_subtags(place, copy):
            splice(place, place, copy)


cdef bint find_keyword(const LanguageTag* tag, const char* key, char* out) noexcept nogil:
    cdef char* item = find_subtag(tag.keywords, key)
    out[0] = 0
    if item != NULL and next_item(item, starts_keyword) > item + 3:
        snprintf(out, LOCALE_SIZE, "%.*s", <int>(next_item(item, starts_keyword) - item - 4), item + 4)
    return item != NULL


cdef void set_keyword(LanguageTag* tag, const char* key, const char* value) noexcept nogil:
    cdef char[LOCALE_SIZE] others
    strcpy(others, tag.keywords)
    snprintf(tag.keywords, LOCALE_SIZE, "-%s%s%s%s", key, only_if(value[0], "-"), value, others)
    sort_items(tag.keywords, starts_keyword)


# Aliases: https://unicode.org/reports/tr35/#LocaleId_Canonicalization

cdef bint read_alias(const char* table, const char* name, char* out) noexcept nogil:
    cdef char[PATH_SIZE] path
    snprintf(path, sizeof(path), "alias/%s/%s/replacement", table, name)
    return name[0] and read_resource("metadata", path, out, LOCALE_SIZE)


cdef char* hyphenate(char* name) noexcept nogil:
    while strchr(name, c'_'):
        strchr(name, c'_')[0] = c'-'
    return name


cdef bint apply_language_alias(LanguageId* base, const char* language, bint by_region, char* variant) noexcept nogil:
    cdef char[LOCALE_SIZE] name, found
    cdef LanguageTag replacement
    strcpy(name, language)
    if by_region:
        strcat(strcat(name, "_"), base.region)
    if variant != NULL:
        snprintf(name + strlen(name), SUBTAG_SIZE + 1, "_%.*s", <int>subtag_length(variant), variant + 1)
    if not read_alias("language", name, found) or not parse_language_tag(ascii_text(hyphenate(found)), &replacement):
        return False
    if strcmp(replacement.base.language, "und"):
        strcpy(base.language, replacement.base.language)
    if not base.script[0]:
        strcpy(base.script, replacement.base.script)
    if by_region or not base.region[0]:
        strcpy(base.region, replacement.base.region)
    if variant != NULL:
        splice(variant, next_item(variant, starts_any), replacement.base.variants)
    return True


cdef bint replace_language(LanguageId* base) noexcept nogil:
    cdef char* variant = base.variants
    while variant[0]:
        if apply_language_alias(base, base.language, False, variant):
            return True
        if apply_language_alias(base, "und", False, variant):
            return True
        variant = next_item(variant, starts_any)
    if base.region[0] and apply_language_alias(base, base.language, True, NULL):
        return True
    return apply_language_alias(base, base.language, False, NULL)


cdef bint replace_region(LanguageId* base) noexcept nogil:
    """A country that has split becomes the part where the language is most at home, or else the first."""
    cdef char[LOCALE_SIZE] choices
    cdef LanguageId likely = base[0]
    if not read_alias("territory", base.region, choices):
        return False
    likely.region[0] = 0
    maximize_language_id(&likely)
    if strchr(choices, c' '):
        snprintf(base.region, 3, "%s", (strstr(choices, likely.region) if likely.region[0] else NULL) or &choices[0])
    else:
        snprintf(base.region, sizeof(base.region), "%s", choices)
    return True


cdef bint replace_script_or_variant(LanguageId* base) noexcept nogil:
    cdef char[LOCALE_SIZE] found
    cdef char[SUBTAG_SIZE] name
    cdef char* variant = base.variants
    if read_alias("script", base.script, found):
        snprintf(base.script, sizeof(base.script), "%s", found)
        return True
    found[0] = c'-'
    while variant[0]:
        snprintf(name, sizeof(name), "%.*s", <int>subtag_length(variant), variant + 1)
        if read_alias("variant", name, &found[1]):
            splice(variant, next_item(variant, starts_any), lower_ascii(found))
            # The one alias that stands for two variants.
            variant = find_subtag(base.variants, "hepburn") if strcmp(name, "heploc") == 0 else NULL
            if variant != NULL:
                splice(variant, next_item(variant, starts_any), "")
            return True
        variant = next_item(variant, starts_any)
    return False


cdef void canonicalize_language_id(LanguageId* base) noexcept nogil:
    for _ in range(<int>MOST_REPLACEMENTS):
        if not (replace_language(base) or replace_region(base) or replace_script_or_variant(base)):
            break
    sort_items(base.variants, starts_any)


cdef char* canonicalize_keyword_value(const char* key, char* value) noexcept nogil:
    cdef char[LOCALE_SIZE] found
    cdef char[PATH_SIZE] path
    cdef const char* known
    lower_ascii(value)
    if strcmp(key, "rg") == 0 or strcmp(key, "sd") == 0:
        if read_alias("subdivision", value, found):
            if strchr(found, c' '):
                strchr(found, c' ')[0] = 0
            strcat(lower_ascii(strcpy(value, found)), "zzzz" if strlen(found) == 2 else "")
        return value
    snprintf(path, sizeof(path), "bcpTypeAlias/%s/%s", key, value)
    if value[0] and read_resource("keyTypeData", path, found, sizeof(found)):
        return strcpy(value, found)
    known = uloc_toUnicodeLocaleType(key, value) if value[0] else NULL
    return lower_ascii(strcpy(value, known)) if known != NULL and known != value else value


cdef void canonicalize_values(char* subtags, ItemTest starts_item) noexcept nogil:
    cdef char[LOCALE_SIZE] value
    cdef char[3] key
    sort_items(subtags, starts_item)
    while subtags[0]:
        snprintf(key, sizeof(key), "%.2s", subtags + 1)
        snprintf(value, sizeof(value), "%.*s", <int>(next_item(subtags, starts_item) - subtags - 3), subtags + 3)
        if value[0]:
            canonicalize_keyword_value(key, &value[1])
            if starts_item == starts_keyword and strcmp(value, "-true") == 0:
                value[0] = 0
            splice(subtags + 3, next_item(subtags, starts_item), value)
        subtags = next_item(subtags, starts_item)


cdef void canonicalize_transformed_extension(char* extension) noexcept nogil:
    cdef char[LOCALE_SIZE] fields, written
    cdef LanguageTag source
    cdef char* start = extension + 2
    cdef char* end = next_item(extension, starts_extension)
    cdef char* first_field = min(next_item(extension, starts_field), end)
    snprintf(fields, sizeof(fields), "%.*s", <int>(end - first_field), first_field)
    canonicalize_values(fields, starts_field)
    splice(first_field, end, fields)
    if first_field > start and parse_language_tag(Text(start + 1, first_field - start - 1, False), &source):
        canonicalize_language_id(&source.base)
        splice(start + 1, first_field, lower_ascii(write_language_id(&source.base, written)))


cdef void canonicalize_language_tag(LanguageTag* tag) noexcept nogil:
    # https://tc39.es/ecma402/#sec-canonicalizeunicodelocaleid
    canonicalize_language_id(&tag.base)
    sort_items(tag.attributes, starts_any)
    canonicalize_values(tag.keywords, starts_keyword)
    sort_items(tag.extensions, starts_extension)
    if find_subtag(tag.extensions, "t"):
        canonicalize_transformed_extension(find_subtag(tag.extensions, "t"))


# Likely subtags

cdef void adjust_subtags(LanguageId* base, bint adds) noexcept nogil:
    cdef char[PATH_SIZE] name, adjusted
    cdef LanguageTag result
    cdef int status = U_ZERO_ERROR
    snprintf(
        name, sizeof(name), "%s%s%s%s%s", base.language, only_if(base.script[0], "_"), base.script,
        only_if(base.region[0], "_"), base.region,
    )
    if adds:
        uloc_addLikelySubtags(name, adjusted, PATH_SIZE - 1, &status)
    else:
        uloc_minimizeSubtags(name, adjusted, PATH_SIZE - 1, &status)
    if status <= U_ZERO_ERROR and parse_language_tag(ascii_text(hyphenate(adjusted)), &result):
        strcpy(result.base.variants, base.variants)
        base[0] = result.base


cdef void maximize_language_id(LanguageId* base) noexcept nogil:
    adjust_subtags(base, True)


cdef void minimize_language_id(LanguageId* base) noexcept nogil:
    adjust_subtags(base, True)
    adjust_subtags(base, False)


# Available locales

cdef int compare_tags(const void* left, const void* right) noexcept nogil:
    return strcmp(<const char*>left, <const char*>right)


cdef void add_available(AvailableLocales* available, const LanguageId* base) noexcept nogil:
    cdef char[LOCALE_SIZE] written
    if available.count < MOST_LOCALES and strlen(write_language_id(base, written)) < AVAILABLE_NAME_SIZE:
        strcpy(available.tags[available.count], written)
        available.count += 1


cdef AvailableLocales* list_available_locales() noexcept nogil:
    cdef AvailableLocales* available = <AvailableLocales*>vital_zeroed(sizeof(AvailableLocales))
    cdef char[PATH_SIZE] written
    cdef LanguageTag tag
    cdef int status = U_ZERO_ERROR
    cdef void* names = uloc_openAvailableByType(ULOC_AVAILABLE_WITH_LEGACY_ALIASES, &status)
    cdef const char* name = uenum_next(names, NULL, &status)
    while name != NULL:
        if parse_language_tag(ascii_text(hyphenate(strcpy(written, name))), &tag):
            add_available(available, &tag.base)
            if tag.base.script[0] and tag.base.region[0]:
                tag.base.script[0] = 0
                add_available(available, &tag.base)
        name = uenum_next(names, NULL, &status)
    uenum_close(names)
    qsort(available.tags, available.count, AVAILABLE_NAME_SIZE, compare_tags)
    return available


cdef bint find_available_locale(char* tag) noexcept nogil:
    # https://tc39.es/ecma402/#sec-lookupmatchinglocalebyprefix
    cdef AvailableLocales* available = <AvailableLocales*>atomic_load_pointer(&available_locales)
    if available == NULL:
        available = <AvailableLocales*>publish_once(&available_locales, list_available_locales())
    while not bsearch(tag, available.tags, available.count, AVAILABLE_NAME_SIZE, compare_tags):
        if not strrchr(tag, c'-'):
            return False
        strrchr(tag, c'-')[0] = 0
    return True

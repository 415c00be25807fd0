"""https://tc39.es/ecma402/#segmenter-objects

ICU sees a long text through a window, so that each call of it is short and needs little memory. A segment counts only
if it ends well inside the window; otherwise the window moves, and grows if it must.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t
from libc.stdlib cimport free, malloc

from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    ubrk_clone, ubrk_close, ubrk_following, ubrk_getRuleStatus, ubrk_open, ubrk_preceding, ubrk_setText,
)
from jsengine.base.language_tags cimport LOCALE_SIZE
from jsengine.base.text cimport Text, is_trail_surrogate, text_at, text_copy, text_slice
from jsengine.builtins.control.iterator_prototype cimport define_iterator_prototype
from jsengine.builtins.define cimport define_intrinsic_object, define_method, require_this
from jsengine.builtins.intl.environment cimport check_icu, require_icu
from jsengine.builtins.intl.instances cimport construct_service, define_service, describe_service, this_service
from jsengine.builtins.intl.negotiation cimport choose_locale, read_locale_matcher, resolve_plain_locale
from jsengine.builtins.intl.parts cimport Span
from jsengine.builtins.intl.service cimport handle_of, keep_handle, new_service, obtain_service
from jsengine.builtins.intl.words cimport read_word, require_options, spell
from jsengine.builtins.text.string_support cimport string_argument
from jsengine.heap.core_cells_gen cimport Key, Object, Shape, String, Value
from jsengine.heap.heap cimport ensure_room
from jsengine.heap.intl_cells_gen cimport (
    IntlObject, IntlService, KIND_SEGMENTER, KIND_SEGMENTS, KIND_SEGMENT_ITERATOR, SegmentIterator, Segments,
)
from jsengine.heap.value cimport HOLE, UNDEFINED, as_double, from_bool, from_int, has_kind
from jsengine.objects.intrinsics_gen cimport (
    INTL_SEGMENTER_CONSTRUCTOR, INTL_SEGMENTER_PROTOTYPE, INTL_SEGMENTS_PROTOTYPE, INTL_SEGMENT_ITERATOR_PROTOTYPE,
    INTL_SEGMENT_SHAPE, INTL_WORD_SHAPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, poll_isolate, set_intrinsic, store
from jsengine.objects.names_gen cimport (
    NAME_granularity, NAME_grapheme, NAME_index, NAME_input, NAME_isWordLike, NAME_segment, NAME_word,
)
from jsengine.objects.object cimport new_object, new_object_from_values
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.shape cimport shape_with
from jsengine.objects.string cimport substring, text_of
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.conversions cimport to_integer_or_infinity

cdef enum:
    BREAKER
    WINDOW

cdef enum:
    BREAKER_BYTES = 2048
    WINDOW_LENGTH = 1 << 14
    # How far ICU's rules and dictionaries are taken to look beyond a boundary.
    WINDOW_MARGIN = 1 << 10
    # The copy of the text, and what ICU needs to look it up in a dictionary.
    BYTES_PER_UNIT = 16
    UBRK_CHARACTER = 0
    UBRK_SENTENCE = 3
    UBRK_WORD = 1
    UBRK_WORD_NONE_LIMIT = 100
    REGIONAL_INDICATOR_LEAD = 0xD83C

cdef struct SegmenterSettings:
    Value locale
    Value granularity
    Value icu_locale

cdef struct Window:
    Span span
    uint16_t[0] units

cdef struct Segment:
    Span span
    bint is_word_like


cdef int resolve_segmenter_settings(Isolate* vm, void* asked) except -1 nogil:
    resolve_plain_locale(vm, &(<SegmenterSettings*>asked).locale, &(<SegmenterSettings*>asked).icu_locale)
    return 0


cdef IntlService* make_segmenter_service(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.segmenter
    cdef SegmenterSettings settings = SegmenterSettings(choose_locale(vm, locales), UNDEFINED, UNDEFINED)
    read_locale_matcher(vm, require_options(vm, options))
    settings.granularity = read_word(vm, options, NAME_granularity, "grapheme word sentence", NAME_grapheme)
    return obtain_service(vm, KIND_SEGMENTER, &settings, sizeof(settings), resolve_segmenter_settings)


# Finding segments

cdef inline Key granularity_of(Segments* segments) noexcept nogil:
    return <Key>(<SegmenterSettings*>segments.segmenter.settings).granularity


cdef void* breaker_of(Isolate* vm, IntlService* segmenter) except NULL nogil:
    cdef SegmenterSettings* settings = <SegmenterSettings*>segmenter.settings
    cdef char[LOCALE_SIZE] locale
    cdef int status = U_ZERO_ERROR, type = UBRK_WORD if settings.granularity == <Value>NAME_word else UBRK_SENTENCE
    cdef void* breaker = handle_of(segmenter, BREAKER)
    if breaker != NULL:
        return breaker
    require_icu(vm)
    type = UBRK_CHARACTER if settings.granularity == <Value>NAME_grapheme else type
    breaker = ubrk_open(type, spell(settings.icu_locale, locale), NULL, 0, &status)
    return keep_handle(vm, segmenter, BREAKER, breaker, &status, ubrk_close, BREAKER_BYTES)


cdef void free_window(void* window) noexcept nogil:
    free(window)


cdef Window* open_window(Isolate* vm, Segments* segments, int64_t start, int64_t end) except NULL nogil:
    cdef Text text = text_of(segments.subject)
    cdef Span span = Span(max(start, 0), min(end, <int64_t>text.length))
    cdef size_t length = span.end - span.start
    cdef int status = U_ZERO_ERROR
    cdef IntlService* holder = new_service(vm)
    poll_isolate(vm, length)
    if length > WINDOW_LENGTH:
        ensure_room(&vm.heap, length * BYTES_PER_UNIT)
    cdef void* breaker = ubrk_clone(breaker_of(vm, segments.segmenter), &status)
    keep_handle(vm, holder, BREAKER, breaker, &status, ubrk_close, BREAKER_BYTES)
    cdef Window* window = <Window*>malloc(sizeof(Window) + length * sizeof(uint16_t))
    keep_handle(vm, holder, WINDOW, window, &status, free_window, length * BYTES_PER_UNIT)
    window.span = span
    text_copy(window.units, True, text_slice(text, span.start, span.end))
    ubrk_setText(breaker, window.units, length, &status)
    check_icu(vm, status)
    store(vm, segments, &segments.breaker, holder)
    return window


cdef bint find_in_window(Segments* segments, int32_t index, bint is_boundary, Segment* found) noexcept nogil:
    cdef Window* window = <Window*>handle_of(segments.breaker, WINDOW) if segments.breaker != NULL else NULL
    if window == NULL or not window.span.start <= index < window.span.end:
        return False
    cdef void* breaker = handle_of(segments.breaker, BREAKER)
    cdef int32_t origin = window.span.start
    found.span.end = origin + ubrk_following(breaker, index - origin)
    found.is_word_like = ubrk_getRuleStatus(breaker) >= UBRK_WORD_NONE_LIMIT
    found.span.start = index if is_boundary else origin + ubrk_preceding(breaker, found.span.end - origin)
    if not is_boundary and origin > 0 and found.span.start < origin + WINDOW_MARGIN:
        return False
    return window.span.end == <int32_t>segments.subject.length or found.span.end <= window.span.end - WINDOW_MARGIN


cdef int64_t start_of_window(Isolate* vm, Text text, int64_t start) except -1 nogil:
    """Not in a run of flags, whose halves pair off from its beginning."""
    while start > 0 and (is_trail_surrogate(text_at(text, start)) or text_at(text, start) == REGIONAL_INDICATOR_LEAD):
        poll_isolate(vm, 1)
        start -= 1
    return max(start, 0)


cdef int find_segment(
    Isolate* vm, Segments* segments, int32_t index, bint is_boundary, Segment* found
) except -1 nogil:
    # https://tc39.es/ecma402/#sec-findboundary
    cdef Text text = text_of(segments.subject)
    cdef int64_t reach = WINDOW_LENGTH
    if is_boundary and granularity_of(segments) == NAME_grapheme and is_lone_character(text, index):
        found.span = Span(index, index + 1)
        return 0
    while not find_in_window(segments, index, is_boundary, found):
        open_window(vm, segments, index if is_boundary else start_of_window(vm, text, index - reach), index + reach)
        reach *= 2
    return 0


cdef inline bint is_lone_character(Text text, uint32_t index) noexcept nogil:
    """Nothing below the combining marks joins another, but for CR and LF."""
    cdef uint16_t following = text_at(text, index + 1) if index + 1 < text.length else 0
    return text_at(text, index) < 0x300 and text_at(text, index) != c'\r' and following < 0x300


cdef Value segment_data(Isolate* vm, Segments* segments, Segment found) noexcept nogil:
    # https://tc39.es/ecma402/#sec-createsegmentdataobject
    cdef Value[4] values = [
        <Value>substring(vm, segments.subject, found.span.start, found.span.end), from_int(found.span.start),
        <Value>segments.subject, from_bool(found.is_word_like),
    ]
    cdef int shape = INTL_WORD_SHAPE if granularity_of(segments) == NAME_word else INTL_SEGMENT_SHAPE
    return <Value>new_object_from_values(vm, <Shape*>intrinsic(vm, shape), values)


# The objects

cdef Value segmenter_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return construct_service(vm, args, KIND_SEGMENTER, INTL_SEGMENTER_PROTOTYPE, make_segmenter_service)


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.segmenter.prototype.resolvedoptions
    return <Value>describe_service(vm, this_service(vm, args, KIND_SEGMENTER), "locale granularity")


cdef Value segment(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-intl.segmenter.prototype.segment
    cdef IntlService* segmenter = (<IntlObject*>require_this(vm, args, KIND_SEGMENTER)).service
    cdef String* subject = string_argument(vm, args, 0)
    cdef Segments* segments = <Segments*>new_object(vm, KIND_SEGMENTS, intrinsic(vm, INTL_SEGMENTS_PROTOTYPE))
    segments.segmenter, segments.subject = segmenter, subject
    return <Value>segments


cdef Value containing(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-%intlsegmentsprototype%.containing
    cdef Segments* segments = <Segments*>require_this(vm, args, KIND_SEGMENTS)
    cdef double index = as_double(to_integer_or_infinity(vm, argument(args, 0)))
    cdef Segment found
    if not 0 <= index < segments.subject.length:
        return UNDEFINED
    find_segment(vm, segments, <int32_t>index, False, &found)
    return segment_data(vm, segments, found)


cdef Value iterate_segments(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-%intlsegmentsprototype%-%symbol.iterator%
    cdef Segments* segments = <Segments*>require_this(vm, args, KIND_SEGMENTS)
    cdef Object* iterator = new_object(vm, KIND_SEGMENT_ITERATOR, intrinsic(vm, INTL_SEGMENT_ITERATOR_PROTOTYPE))
    (<SegmentIterator*>iterator).segments = segments
    return <Value>iterator


cdef Value step_segment_iterator(Isolate* vm, Value receiver) except NULL nogil:
    # https://tc39.es/ecma402/#sec-%intlsegmentiteratorprototype%.next
    if not has_kind(receiver, KIND_SEGMENT_ITERATOR):
        return throw_type_error(vm, "Method next called on incompatible receiver %v", receiver)
    cdef SegmentIterator* iterator = <SegmentIterator*>receiver
    cdef Segment found
    if iterator.position == iterator.segments.subject.length:
        return HOLE
    find_segment(vm, iterator.segments, iterator.position, True, &found)
    iterator.position = found.span.end
    return segment_data(vm, iterator.segments, found)


cdef void install_segmenter(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_SEGMENTER_CONSTRUCTOR, "Segmenter", segmenter_constructor, resolved_options
    )
    define_method(vm, prototype, "segment", segment, 1)
    prototype = define_intrinsic_object(vm, INTL_SEGMENTS_PROTOTYPE, NULL)
    define_method(vm, prototype, "containing", containing, 1)
    define_method(vm, prototype, "[iterator]", iterate_segments, 0)
    define_iterator_prototype(vm, INTL_SEGMENT_ITERATOR_PROTOTYPE, "Segmenter String Iterator", step_segment_iterator)
    cdef Shape* shape = shape_with(vm, vm.realm.object_shape, NAME_segment, DEFAULT_ATTRIBUTES)
    shape = shape_with(vm, shape_with(vm, shape, NAME_index, DEFAULT_ATTRIBUTES), NAME_input, DEFAULT_ATTRIBUTES)
    set_intrinsic(vm, INTL_SEGMENT_SHAPE, shape)
    set_intrinsic(vm, INTL_WORD_SHAPE, shape_with(vm, shape, NAME_isWordLike, DEFAULT_ATTRIBUTES))

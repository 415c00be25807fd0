"""What all calendars share: https://tc39.es/proposal-intl-era-monthcode/#sec-calendar-abstract-ops"""

from libc.stdint cimport int64_t

from jsengine.base.text cimport Text
from jsengine.builtins.temporal.calendar_years cimport (
    BUDDHIST_CALENDAR, CHINESE_CALENDAR, COPTIC_CALENDAR, CalendarDate, CalendarYear, ETHIOAA_CALENDAR,
    ETHIOPIC_CALENDAR, FURTHEST_CALENDAR_YEAR, GREGORY_CALENDAR, HEBREW_CALENDAR, INDIAN_CALENDAR,
    ISLAMIC_CIVIL_CALENDAR, ISLAMIC_TBLA_CALENDAR, ISLAMIC_UMALQURA_CALENDAR, JAPANESE_CALENDAR, PERSIAN_CALENDAR,
    ROC_CALENDAR, TEMPORAL_CALENDAR_COUNT, day_in_year, describe_date, describe_year, month_length, move_to_month,
    year_length,
)
from jsengine.builtins.temporal.parsing cimport spells, spells_in_any_case
from jsengine.builtins.temporal.units cimport LAST_EPOCH_DAY, NO_DAY, TemporalUnit, WEEK_UNIT, YEAR_UNIT
from jsengine.heap.value cimport from_int64
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.errors cimport throw_range_error

cdef enum:
    ERA_COUNT = 25
    # A start, written as the digits of a year, month and day.
    FROM_YEAR_ONE = 10101
    FROM_ANY_YEAR = -1000000000
    # A month and day are stood for by their latest date up to the end of 1972, else by their earliest after that.
    FIRST_REFERENCE_DAY = -25567  # 1900-01-01
    BEST_REFERENCE_DAY = 1095  # 1972-12-31
    LAST_REFERENCE_DAY = 24105  # 2035-12-31
    ADAR_I_CODE = 11

# Its year n is the calendar's year `year_zero + direction * n`.
cdef struct Era:
    int calendar
    const char* name
    const char* alias
    int year_zero
    int direction
    int start

cdef const char** IDENTIFIERS = [
    "iso8601", "gregory", "japanese", "buddhist", "roc", "indian", "persian", "coptic", "ethiopic", "ethioaa",
    "islamic-civil", "islamic-tbla", "islamic-umalqura", "hebrew", "chinese", "dangi",
]
# https://tc39.es/proposal-intl-era-monthcode/#table-eras, each calendar's latest first.
cdef Era* ERAS = [
    Era(GREGORY_CALENDAR, "ce", "ad", 0, 1, FROM_YEAR_ONE),
    Era(GREGORY_CALENDAR, "bce", "bc", 1, -1, FROM_ANY_YEAR),
    Era(JAPANESE_CALENDAR, "reiwa", NULL, 2018, 1, 20190501),
    Era(JAPANESE_CALENDAR, "heisei", NULL, 1988, 1, 19890108),
    Era(JAPANESE_CALENDAR, "showa", NULL, 1925, 1, 19261225),
    Era(JAPANESE_CALENDAR, "taisho", NULL, 1911, 1, 19120730),
    Era(JAPANESE_CALENDAR, "meiji", NULL, 1867, 1, 18730101),
    Era(JAPANESE_CALENDAR, "ce", "ad", 0, 1, FROM_YEAR_ONE),
    Era(JAPANESE_CALENDAR, "bce", "bc", 1, -1, FROM_ANY_YEAR),
    Era(BUDDHIST_CALENDAR, "be", NULL, 0, 1, FROM_ANY_YEAR),
    Era(ROC_CALENDAR, "roc", NULL, 0, 1, FROM_YEAR_ONE),
    Era(ROC_CALENDAR, "broc", NULL, 1, -1, FROM_ANY_YEAR),
    Era(INDIAN_CALENDAR, "shaka", NULL, 0, 1, FROM_ANY_YEAR),
    Era(PERSIAN_CALENDAR, "ap", NULL, 0, 1, FROM_ANY_YEAR),
    Era(COPTIC_CALENDAR, "am", NULL, 0, 1, FROM_ANY_YEAR),
    Era(ETHIOPIC_CALENDAR, "am", NULL, 0, 1, FROM_YEAR_ONE),
    Era(ETHIOPIC_CALENDAR, "aa", NULL, -5500, 1, FROM_ANY_YEAR),
    Era(ETHIOAA_CALENDAR, "aa", NULL, 0, 1, FROM_ANY_YEAR),
    Era(ISLAMIC_CIVIL_CALENDAR, "ah", NULL, 0, 1, FROM_YEAR_ONE),
    Era(ISLAMIC_CIVIL_CALENDAR, "bh", NULL, 1, -1, FROM_ANY_YEAR),
    Era(ISLAMIC_TBLA_CALENDAR, "ah", NULL, 0, 1, FROM_YEAR_ONE),
    Era(ISLAMIC_TBLA_CALENDAR, "bh", NULL, 1, -1, FROM_ANY_YEAR),
    Era(ISLAMIC_UMALQURA_CALENDAR, "ah", NULL, 0, 1, FROM_YEAR_ONE),
    Era(ISLAMIC_UMALQURA_CALENDAR, "bh", NULL, 1, -1, FROM_ANY_YEAR),
    Era(HEBREW_CALENDAR, "am", NULL, 0, 1, FROM_ANY_YEAR),
]


cdef const char* calendar_identifier(int calendar) noexcept nogil:
    return IDENTIFIERS[calendar]


cdef int find_calendar(Text name) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-canonicalizecalendar
    cdef int calendar
    for calendar in range(TEMPORAL_CALENDAR_COUNT):
        if spells_in_any_case(name, IDENTIFIERS[calendar]):
            return calendar
    if spells_in_any_case(name, "islamicc"):
        return ISLAMIC_CIVIL_CALENDAR
    return ETHIOAA_CALENDAR if spells_in_any_case(name, "ethiopic-amete-alem") else -1


# Eras

cdef const char* era_of_date(CalendarDate* date, int64_t* era_year) noexcept nogil:
    cdef int64_t digits = (date.year.number * 100 + date.month) * 100 + date.day
    cdef Era* era = ERAS
    while era.calendar != date.year.calendar or (era.start != FROM_ANY_YEAR and digits < era.start):
        era += 1
    era_year[0] = (date.year.number - era.year_zero) * era.direction
    return era.name


cdef bint year_from_era(int calendar, Text name, int64_t era_year, int64_t* year) noexcept nogil:
    # https://tc39.es/proposal-intl-era-monthcode/#sec-temporal-calendardatearithmeticyearforerayear
    cdef Era* era
    cdef int index
    for index in range(ERA_COUNT):
        era = &ERAS[index]
        if era.calendar == calendar and (spells(name, era.name) or (era.alias != NULL and spells(name, era.alias))):
            year[0] = era.year_zero + era.direction * era_year
            return True
    return False


# Month codes

cdef int month_code_of(CalendarYear* year, int month) noexcept nogil:
    if year.leap_month == 0 or month < year.leap_month:
        return 2 * month
    return 2 * (month - 1) + (month == year.leap_month)


cdef bint is_valid_month_code(int calendar, int code) noexcept nogil:
    # https://tc39.es/proposal-intl-era-monthcode/#sec-temporal-isvalidmonthcodeforcalendar
    if code % 2 and calendar < CHINESE_CALENDAR:
        return calendar == HEBREW_CALENDAR and code == ADAR_I_CODE
    return 1 <= code // 2 <= (13 if COPTIC_CALENDAR <= calendar <= ETHIOAA_CALENDAR else 12)


cdef int month_from_code(CalendarYear* year, int code) noexcept nogil:
    # https://tc39.es/proposal-intl-era-monthcode/#sec-temporal-constrainmonthcode
    cdef int number = code // 2
    if code % 2 and (year.leap_month == number + 1 or year.calendar == HEBREW_CALENDAR):
        return number + 1
    return number + (0 < year.leap_month <= number)


# Arithmetic

cdef int describe_valid_year(Isolate* vm, int calendar, int64_t number, CalendarYear* year) except -1 nogil:
    if not -FURTHEST_CALENDAR_YEAR <= number <= FURTHEST_CALENDAR_YEAR:
        throw_range_error(vm, "The year is outside the range of Temporal")
    describe_year(calendar, number, year)
    return 0


cdef int64_t check_date_range(Isolate* vm, int64_t day) except NO_DAY nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-isodatewithinlimits
    if not -LAST_EPOCH_DAY - 1 <= day <= LAST_EPOCH_DAY:
        throw_range_error(vm, "The date is outside the range of Temporal")
    return day


cdef int constrain_field(Isolate* vm, int64_t number, int most, bint rejects, const char* what) except -1 nogil:
    if 0 <= number <= most:
        return <int>number
    if rejects:
        throw_range_error(vm, "%v is out of range for the %s", from_int64(number), what)
    return 0 if number < 0 else most


cdef int64_t calendar_date_add(
    Isolate* vm, int calendar, int64_t start, DateDuration duration, bint rejects
) except NO_DAY nogil:
    # https://tc39.es/proposal-intl-era-monthcode/#sup-temporal-nonisodateadd, which holds for the ISO calendar too.
    if duration.years == 0 and duration.months == 0:
        return check_date_range(vm, start + 7 * duration.weeks + duration.days)
    cdef CalendarDate date
    cdef CalendarYear* year = &date.year
    describe_date(calendar, start, &date)
    cdef int code = month_code_of(year, date.month), month = date.month
    if duration.years:
        describe_valid_year(vm, calendar, year.number + duration.years, year)
        month = month_from_code(year, code)
        if rejects and month_code_of(year, month) != code:
            throw_range_error(vm, "The year %v has no such leap month", from_int64(year.number))
    if not -26 * FURTHEST_CALENDAR_YEAR <= duration.months <= 26 * FURTHEST_CALENDAR_YEAR:
        throw_range_error(vm, "The date is outside the range of Temporal")
    month = move_to_month(year, year.first_month + month - 1 + duration.months)
    cdef int day = constrain_field(vm, date.day, month_length(year, month), rejects, "day")
    return check_date_range(vm, day_in_year(year, month, day) + 7 * duration.weeks + duration.days)


cdef inline bint surpasses(int sign, int month, int day, int target_month, int target_day) noexcept nogil:
    # https://tc39.es/proposal-temporal/#sec-temporal-comparesurpasses, within one year.
    return sign * (month - target_month if month != target_month else day - target_day) > 0


cdef DateDuration calendar_date_until(int calendar, int64_t start, int64_t end, TemporalUnit largest) noexcept nogil:
    # https://tc39.es/proposal-intl-era-monthcode/#sup-temporal-nonisodateuntil, without its counting.
    if largest == WEEK_UNIT:
        return DateDuration(0, 0, (end - start) // 7, (end - start) % 7)
    if largest > WEEK_UNIT or start == end:
        return DateDuration(0, 0, 0, end - start)
    cdef CalendarDate one, two
    describe_date(calendar, start, &one)
    describe_date(calendar, end, &two)
    cdef int sign = 1 if end > start else -1
    cdef int code = month_code_of(&one.year, one.month), month = one.month
    cdef int64_t years = 0
    if largest == YEAR_UNIT and one.year.number != two.year.number:
        years = two.year.number - one.year.number
        if (
            surpasses(sign, code, one.day, month_code_of(&two.year, two.month), two.day)
            or surpasses(sign, month_from_code(&two.year, code), one.day, two.month, two.day)
        ):
            years -= sign
        describe_year(calendar, one.year.number + years, &one.year)
        month = month_from_code(&one.year, code)
    cdef int64_t last_month = two.year.first_month + two.month - 1 - sign * (sign * (one.day - two.day) > 0)
    cdef int64_t months = last_month - (one.year.first_month + month - 1)
    month = move_to_month(&two.year, last_month)
    cdef int day = min(one.day, month_length(&two.year, month))
    return DateDuration(years, months, 0, end - day_in_year(&two.year, month, day))


cdef bint find_reference_day(int calendar, int code, int day, int direction, int64_t* found) noexcept nogil:
    cdef CalendarDate date
    cdef CalendarYear* year = &date.year
    cdef int month
    describe_date(calendar, BEST_REFERENCE_DAY, &date)
    while year.first_day + year_length(year) > FIRST_REFERENCE_DAY and year.first_day <= LAST_REFERENCE_DAY:
        month = month_from_code(year, code)
        if month_code_of(year, month) == code and day <= month_length(year, month):
            found[0] = day_in_year(year, month, day)
            if FIRST_REFERENCE_DAY <= found[0] <= (BEST_REFERENCE_DAY if direction < 0 else LAST_REFERENCE_DAY):
                return True
        describe_year(calendar, year.number + direction, year)
    return False


cdef int64_t month_day_reference(Isolate* vm, int calendar, int code, int64_t wanted, bint rejects) except NO_DAY nogil:
    # https://tc39.es/proposal-intl-era-monthcode/#sup-temporal-nonisomonthdaytoisoreferencedate
    cdef int day = constrain_field(vm, wanted, 30 if calendar >= COPTIC_CALENDAR else 31, rejects, "day")
    cdef int64_t found
    while not find_reference_day(calendar, code, day, -1, &found):
        if find_reference_day(calendar, code, day, 1, &found):
            break
        if rejects:
            throw_range_error(vm, "The month has no day %d in any recent year", <void*><size_t>day)
        if calendar >= CHINESE_CALENDAR and code % 2:
            code -= 1
        else:
            day -= 1
    return found

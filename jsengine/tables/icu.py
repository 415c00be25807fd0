"""The functions of ICU's stable C API that the engine calls, from which the build makes `base/icu_gen.pxd`.

ICU's headers are not needed: its objects are `void*`, its enums `int`, a UChar is `uint16_t` and a UBool `int8_t`.
Each is documented at https://unicode-org.github.io/icu-docs/apidoc/released/icu4c/, under the header named here.
"""

# Shorthands for the parameters that come in pairs, and for the UErrorCode.
SHORTHANDS = {
    "TEXT": "const uint16_t*, int32_t",
    "TEXT_OUT": "uint16_t*, int32_t",
    "CHARS_OUT": "char*, int32_t",
    "LOCALE": "const char*",
    "STATUS": "int*",
}

# In the library icuuc.
COMMON = """
# utypes.h, uenum.h, ures.h
const char* u_errorName(int)
const char* uenum_next(void*, int32_t*, STATUS)
void uenum_close(void*)
void* ures_openDirect(const char*, LOCALE, STATUS)
void* ures_getByKey(void*, const char*, void*, STATUS)
const uint16_t* ures_getString(void*, int32_t*, STATUS)
void ures_close(void*)

# uloc.h, uldnames.h, ucurr.h
void* uloc_openAvailableByType(int, STATUS)
int32_t uloc_forLanguageTag(const char*, CHARS_OUT, int32_t*, STATUS)
int32_t uloc_addLikelySubtags(LOCALE, CHARS_OUT, STATUS)
int32_t uloc_minimizeSubtags(LOCALE, CHARS_OUT, STATUS)
const char* uloc_toUnicodeLocaleType(const char*, const char*)
const char* uloc_toLegacyType(const char*, const char*)
int32_t uloc_setKeywordValue(const char*, const char*, CHARS_OUT, STATUS)
int8_t uloc_isRightToLeft(LOCALE)
void* uldn_openForContext(LOCALE, int*, int32_t, STATUS)
int32_t uldn_localeDisplayName(void*, LOCALE, TEXT_OUT, STATUS)
int32_t uldn_regionDisplayName(void*, const char*, TEXT_OUT, STATUS)
int32_t uldn_scriptDisplayName(void*, const char*, TEXT_OUT, STATUS)
int32_t uldn_keyValueDisplayName(void*, const char*, const char*, TEXT_OUT, STATUS)
void uldn_close(void*)
const uint16_t* ucurr_getName(const uint16_t*, LOCALE, int, int8_t*, int32_t*, STATUS)
int32_t ucurr_getDefaultFractionDigits(const uint16_t*, STATUS)
void* ucurr_openISOCurrencies(uint32_t, STATUS)

# uchar.h, uset.h, ustring.h, ubrk.h
int32_t u_getIntPropertyValue(int32_t, int)
int32_t uset_getItemCount(void*)
int32_t uset_getItem(void*, int32_t, int32_t*, int32_t*, TEXT_OUT, STATUS)
void uset_close(void*)
int32_t u_strToLower(TEXT_OUT, TEXT, LOCALE, STATUS)
int32_t u_strToUpper(TEXT_OUT, TEXT, LOCALE, STATUS)
void* ubrk_open(int, LOCALE, TEXT, STATUS)
void* ubrk_clone(void*, STATUS)
void ubrk_setText(void*, TEXT, STATUS)
int32_t ubrk_following(void*, int32_t)
int32_t ubrk_preceding(void*, int32_t)
int32_t ubrk_getRuleStatus(void*)
void ubrk_close(void*)
"""

# In the library icui18n.
INTERNATIONAL = """
# ucal.h
void* ucal_open(TEXT, LOCALE, int, STATUS)
void ucal_close(void*)
void ucal_setMillis(void*, double, STATUS)
int32_t ucal_get(void*, int, STATUS)
int32_t ucal_getAttribute(void*, int)
void ucal_setGregorianChange(void*, double, STATUS)
int ucal_getDayOfWeekType(void*, int, STATUS)
void* ucal_getKeywordValuesForLocale(const char*, LOCALE, int8_t, STATUS)
void* ucal_openTimeZoneIDEnumeration(int, const char*, const int32_t*, STATUS)
int32_t ucal_getHostTimeZone(TEXT_OUT, STATUS)
int32_t ucal_getIanaTimeZoneID(TEXT, TEXT_OUT, STATUS)
int8_t ucal_getTimeZoneTransitionDate(void*, int, double*, STATUS)
int32_t ucal_getTimeZoneDisplayName(void*, int, LOCALE, TEXT_OUT, STATUS)

# ucol.h
void* ucol_open(LOCALE, STATUS)
void ucol_setAttribute(void*, int, int, STATUS)
int ucol_getAttribute(void*, int, STATUS)
int ucol_strcoll(void*, TEXT, TEXT)
int ucol_strcollIter(void*, void*, void*, STATUS)
int32_t ucol_getSortKey(void*, TEXT, uint8_t*, int32_t)
void* ucol_getTailoredSet(void*, STATUS)
void* ucol_getKeywordValues(const char*, STATUS)
void* ucol_getKeywordValuesForLocale(const char*, LOCALE, int8_t, STATUS)
void ucol_close(void*)

# uformattedvalue.h, ufieldpositer.h
const uint16_t* ufmtval_getString(void*, int32_t*, STATUS)
int8_t ufmtval_nextPosition(void*, void*, STATUS)
void* ucfpos_open(STATUS)
int32_t ucfpos_getCategory(void*, STATUS)
int32_t ucfpos_getField(void*, STATUS)
void ucfpos_getIndexes(void*, int32_t*, int32_t*, STATUS)
void ucfpos_close(void*)
void* ufieldpositer_open(STATUS)
int32_t ufieldpositer_next(void*, int32_t*, int32_t*)
void ufieldpositer_close(void*)

# unumberformatter.h, unumberrangeformatter.h, unumsys.h, unum.h
void* unumf_openForSkeletonAndLocale(TEXT, LOCALE, STATUS)
void* unumf_openResult(STATUS)
void unumf_formatInt(void*, int64_t, void*, STATUS)
void unumf_formatDouble(void*, double, void*, STATUS)
void unumf_formatDecimal(void*, const char*, int32_t, void*, STATUS)
void* unumf_resultAsValue(void*, STATUS)
void unumf_closeResult(void*)
void unumf_close(void*)
void* unumrf_openForSkeletonWithCollapseAndIdentityFallback(TEXT, int, int, LOCALE, void*, STATUS)
void* unumrf_openResult(STATUS)
void unumrf_formatDoubleRange(void*, double, double, void*, STATUS)
void unumrf_formatDecimalRange(void*, const char*, int32_t, const char*, int32_t, void*, STATUS)
void* unumrf_resultAsValue(void*, STATUS)
void unumrf_closeResult(void*)
void unumrf_close(void*)
void* unumsys_open(LOCALE, STATUS)
void* unumsys_openByName(const char*, STATUS)
void* unumsys_openAvailableNames(STATUS)
const char* unumsys_getName(void*)
int8_t unumsys_isAlgorithmic(void*)
void unumsys_close(void*)
void* unum_open(int, TEXT, LOCALE, void*, STATUS)
void unum_setAttribute(void*, int, int32_t)

# upluralrules.h, ulistformatter.h, ureldatefmt.h
void* uplrules_openForType(LOCALE, int, STATUS)
int32_t uplrules_selectFormatted(void*, void*, TEXT_OUT, STATUS)
int32_t uplrules_selectForRange(void*, void*, TEXT_OUT, STATUS)
void* uplrules_getKeywords(void*, STATUS)
void uplrules_close(void*)
void* ulistfmt_openForType(LOCALE, int, int, STATUS)
void* ulistfmt_openResult(STATUS)
void ulistfmt_formatStringsToResult(void*, const uint16_t**, const int32_t*, int32_t, void*, STATUS)
void* ulistfmt_resultAsValue(void*, STATUS)
void ulistfmt_closeResult(void*)
void ulistfmt_close(void*)
void* ureldatefmt_open(LOCALE, void*, int, int, STATUS)
void* ureldatefmt_openResult(STATUS)
void ureldatefmt_formatToResult(void*, double, int, void*, STATUS)
void ureldatefmt_formatNumericToResult(void*, double, int, void*, STATUS)
void* ureldatefmt_resultAsValue(void*, STATUS)
void ureldatefmt_closeResult(void*)
void ureldatefmt_close(void*)

# udat.h, udatpg.h, udateintervalformat.h
void* udat_open(int, int, LOCALE, TEXT, TEXT, STATUS)
int32_t udat_toPattern(void*, int8_t, TEXT_OUT, STATUS)
int32_t udat_formatCalendarForFields(void*, void*, TEXT_OUT, void*, STATUS)
void udat_close(void*)
void* udatpg_open(LOCALE, STATUS)
int32_t udatpg_getBestPatternWithOptions(void*, TEXT, int, TEXT_OUT, STATUS)
int32_t udatpg_getSkeleton(void*, TEXT, TEXT_OUT, STATUS)
int udatpg_getDefaultHourCycle(void*, STATUS)
int32_t udatpg_getFieldDisplayName(void*, int, int, TEXT_OUT, STATUS)
void udatpg_close(void*)
void* udtitvfmt_open(LOCALE, TEXT, TEXT, STATUS)
void* udtitvfmt_openResult(STATUS)
void udtitvfmt_formatCalendarToResult(void*, void*, void*, void*, STATUS)
void* udtitvfmt_resultAsValue(void*, STATUS)
void udtitvfmt_closeResult(void*)
void udtitvfmt_close(void*)
"""

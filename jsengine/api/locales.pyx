# jsengine: python
"""The keywords `locale` and `timezone`, and finding ICU's libraries, which come with the package icu4py."""

from libc.stdint cimport int32_t
from libc.stdlib cimport getenv

from jsengine.base.icu cimport icu_is_loaded, load_icu
from jsengine.base.language_tags cimport (
    LOCALE_SIZE, LanguageTag, canonicalize_language_tag, find_available_locale, parse_language_tag, write_language_id,
    write_language_tag,
)
from jsengine.base.reserve cimport system_can_spare
from jsengine.base.text cimport Text
from jsengine.base.zones cimport (
    NamedZone, ZONE_NAME_SIZE, find_named_zone, parse_zone_offset, process_zone_is_utc, write_process_zone,
    write_zone_offset,
)

cimport cython

import os

from jsengine.api.errors import refusal_error
from jsengine.api.files import package_folder

cdef enum:
    LIBRARY_BYTES = 48 << 20

# By the value of TZ. Finding the zone can mean comparing /etc/localtime with every zone file.
cdef dict process_zones = {}


def load_libraries():
    if icu_is_loaded():
        return
    folder = package_folder("icu4py")
    if folder is None:
        raise ImportError("Intl and time zones need the package icu4py, which is missing: pip install icu4py")
    # Where the wheels for Linux and Windows keep them, and those for macOS.
    folder = f"{folder}.libs" if os.path.isdir(f"{folder}.libs") else os.path.join(folder, ".dylibs")
    data, _ = find_library(folder, ("libicudata", "icudt"))
    common, version = find_library(folder, ("libicuuc", "icuuc"))
    international, _ = find_library(folder, ("libicui18n", "icuin"))
    cdef const char* missing = NULL
    with cython.critical_section(process_zones):
        if not icu_is_loaded():
            missing = load_icu(data, common, international, version)
    if missing != NULL and not system_can_spare(LIBRARY_BYTES):
        raise refusal_error()
    if missing != NULL:
        raise ImportError(f"The ICU of the package icu4py cannot be used: {os.fsdecode(missing)} does not load")


cdef tuple find_library(str folder, tuple stems):
    """Its path and major version, from a name like libicuuc-55b0ea0a.so.78.3, libicuuc.78.3.dylib or icuuc78-1f.dll."""
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if name.startswith(stems):
            pieces = name.removeprefix(stems[1]).replace("-", ".").split(".")
            version = next(piece for piece in pieces if piece.isdigit() and len(piece) <= 3)
            return os.fsencode(os.path.join(folder, name)), int(version)
    raise ImportError(f"ICU is not in {folder}: install a wheel of icu4py, which carries it")


def checked_locale(locale):
    """The canonical form of a BCP 47 tag that ICU has data for."""
    cdef LanguageTag tag
    cdef char[LOCALE_SIZE] written
    if not isinstance(locale, str):
        raise TypeError(f"locale must be a BCP 47 tag such as 'en-GB', not {type(locale).__name__}")
    load_libraries()
    encoded = locale.encode("ascii", "replace")
    if not parse_language_tag(Text(<char*>encoded, len(encoded), False), &tag):
        raise ValueError(f"locale must be a BCP 47 tag such as 'en-GB', not {locale!r}")
    canonicalize_language_tag(&tag)
    if not find_available_locale(write_language_id(&tag.base, written)):
        raise ValueError(f"Unknown locale {locale!r}")
    return write_language_tag(&tag, written).decode("ascii")


def checked_time_zone(timezone):
    """The IANA name, or the offset, of a name, an offset, a ZoneInfo or a datetime.timezone."""
    cdef char[ZONE_NAME_SIZE] written
    cdef int32_t offset
    name = timezone if isinstance(timezone, str) else name_of_tzinfo(timezone)
    encoded = name.encode("ascii", "replace")
    cdef Text text = Text(<char*>encoded, len(encoded), False)
    if name == "UTC":
        return "UTC"
    if parse_zone_offset(text, &offset):
        return write_zone_offset(offset, written).decode("ascii")
    load_libraries()
    cdef NamedZone* zone = find_named_zone(text)
    if zone == NULL:
        raise ValueError(f"Unknown time zone {name!r}; timezone takes an IANA name such as 'Europe/Paris'")
    return zone.name.decode("ascii")


cdef str name_of_tzinfo(object timezone):
    import datetime

    if isinstance(timezone, datetime.timezone):
        return datetime.time(tzinfo=timezone).strftime("%z") if timezone.utcoffset(None) else "UTC"
    name = getattr(timezone, "key", None)
    if not isinstance(name, str):
        raise TypeError(f"timezone must be an IANA name or a ZoneInfo that has a key, not {timezone!r}")
    return name


def process_time_zone():
    """The process's zone as it is now, in a form that `timezone` takes."""
    cdef char[ZONE_NAME_SIZE] written
    variable = <bytes>getenv("TZ") if getenv("TZ") != NULL else None
    if variable not in process_zones:
        if process_zone_is_utc():
            process_zones[variable] = "UTC"
        else:
            load_libraries()
            process_zones[variable] = write_process_zone(written).decode("ascii")
    return process_zones[variable]

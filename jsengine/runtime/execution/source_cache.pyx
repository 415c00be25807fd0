"""ROOT_COMPILED_SOURCES is a WeakVector of entries, in sets of a few. Before that it counts the compilations."""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memchr

from jsengine.base.text cimport Text, text_equals, text_hash, text_slice
from jsengine.bytecode.format cimport FunctionTemplate, template_source
from jsengine.heap.core_cells_gen cimport Code, External, Value, WeakVector
from jsengine.heap.value cimport HOLE, UNDEFINED, as_int, from_int, is_int
from jsengine.objects.function cimport new_code
from jsengine.objects.intrinsics_gen cimport ROOT_COMPILED_SOURCES
from jsengine.objects.isolate cimport Isolate, get_root, set_root, store
from jsengine.objects.vector cimport new_weak_vector
from jsengine.syntax.source cimport Source

cdef enum:
    SETS = 32
    WAYS = 4
    # A context that runs only a few short texts is spared the table.
    COMPILATIONS_WITHOUT_CACHE = 8
    # A text of more than three times this length is hashed by its ends and its middle.
    SAMPLE_LENGTH = 512
    UNITS_PER_TURN = 256

# The unit's `data` is the template. `code` is the hole if it must not run again.
cdef struct SourceEntry:
    Value unit
    Value tag
    Value detail
    Value caller
    Value code
    Value realm


cdef Value tag_of(const SourceKey* key) noexcept nogil:
    """A hash, whose low bits are the use."""
    cdef uint32_t length = key.text.length, hash = key.detail + length, middle = length // 2
    if length <= 3 * SAMPLE_LENGTH:
        hash += text_hash(key.text)
    else:
        hash += text_hash(text_slice(key.text, 0, SAMPLE_LENGTH))
        hash += text_hash(text_slice(key.text, middle, middle + SAMPLE_LENGTH))
        hash += text_hash(text_slice(key.text, length - SAMPLE_LENGTH, length))
    return from_int(<int32_t>(hash << 2 | key.use))


cdef inline SourceEntry* set_of(WeakVector* cache, Value tag) noexcept nogil:
    return <SourceEntry*>cache.items + (<uint32_t>as_int(tag) >> 2) % SETS * WAYS


cdef inline Value caller_of(const SourceKey* key) noexcept nogil:
    return <Value>key.caller if key.caller != NULL else UNDEFINED


cdef bint is_entry_for(Isolate* vm, SourceEntry* entry, const SourceKey* key) noexcept nogil:
    if entry.unit == HOLE or entry.detail != from_int(key.detail) or entry.caller != caller_of(key):
        return False
    cdef Source* source = template_source(<FunctionTemplate*>(<External*>entry.unit).data)
    vm.heap.limits.countdown -= key.text.length // UNITS_PER_TURN
    return text_equals(source.filename, key.filename) and text_equals(source.text, key.text)


cdef void keep_code(Isolate* vm, WeakVector* cache, SourceEntry* entry, Code* code) noexcept nogil:
    # A Code keeps the objects of its tagged templates, and each evaluation must have its own.
    cdef Source* source = template_source(<FunctionTemplate*>code.template)
    store(vm, cache, &entry.code, HOLE if memchr(source.bytes, c'`', source.text.length) else <Value>code)
    store(vm, cache, &entry.realm, vm.realm)


cdef Code* recall_code(Isolate* vm, const SourceKey* key) noexcept nogil:
    cdef WeakVector* cache = <WeakVector*>get_root(vm, ROOT_COMPILED_SOURCES)
    if cache == NULL or is_int(<Value>cache):
        return NULL
    cdef Value tag = tag_of(key)
    cdef SourceEntry* entry = set_of(cache, tag)
    cdef Code* code
    for _ in range(WAYS):
        if entry.tag == tag and is_entry_for(vm, entry, key):
            if entry.code != HOLE and entry.realm == <Value>vm.realm:
                return <Code*>entry.code
            code = new_code(vm, <FunctionTemplate*>(<External*>entry.unit).data, <External*>entry.unit)
            keep_code(vm, cache, entry, code)
            return code
        entry += 1
    return NULL


cdef WeakVector* cache_for(Isolate* vm, Text text) noexcept nogil:
    """NULL if it is too early for one."""
    cdef Value root = <Value>get_root(vm, ROOT_COMPILED_SOURCES)
    if root == NULL or is_int(root):
        root = from_int(as_int(root) + 1 if root != NULL else 1)
        if as_int(root) > COMPILATIONS_WITHOUT_CACHE or text.length > 3 * SAMPLE_LENGTH:
            root = <Value>new_weak_vector(vm, <size_t>SETS * WAYS * sizeof(SourceEntry) // sizeof(Value))
        set_root(vm, ROOT_COMPILED_SOURCES, root)
    return NULL if is_int(root) else <WeakVector*>root


cdef Code* remember_code(Isolate* vm, const SourceKey* key, Code* code) noexcept nogil:
    cdef WeakVector* cache = cache_for(vm, key.text)
    if cache == NULL:
        return code
    cdef Value tag = tag_of(key)
    cdef SourceEntry* ways = set_of(cache, tag)
    cdef SourceEntry* entry = &ways[cache.used % WAYS]
    cdef int way
    cache.used += 1
    for way in range(WAYS):
        if ways[way].unit == HOLE:
            entry = &ways[way]
    entry.tag, entry.detail = tag, from_int(key.detail)
    store(vm, cache, &entry.unit, code.unit)
    store(vm, cache, &entry.caller, caller_of(key))
    keep_code(vm, cache, entry, code)
    return code

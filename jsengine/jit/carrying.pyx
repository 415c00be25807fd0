"""Movable code reads each address from a word of its own, a *link*. Packed, that word is an offset from what it points
into, which a copy looks up again. All the units of a copy share their memory.
"""

from libc.stdint cimport INT32_MAX, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from jsengine.backend.jobs cimport (
    CompileJob, JOB_COMPILED, compile_job_state, deliver_job, release_compile_job, submit_quick_job,
)
from jsengine.backend.low.ir cimport LOW_ADDRESS_BIT
from jsengine.backend.low.quick cimport has_quick_back_end, instruction_set
from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport invariant
from jsengine.base.reserve cimport vital_zeroed
from jsengine.base.system cimport library_of
from jsengine.builtins.numbers.math cimport MATH_TANH, unary_math_function
from jsengine.heap.compiled_cells_gen cimport CompiledUnit, HotSpot
from jsengine.heap.core_cells_gen cimport (
    Array, Bytes, Code, External, Function, KIND_CODE, Realm, Value, Vector, WeakVector,
)
from jsengine.heap.value cimport HOLE, UNDEFINED, as_int, from_int
from jsengine.heap.walk cimport old_cell_around
from jsengine.image.blocks cimport engine_library
from jsengine.jit.exit_format cimport UnitDetails
from jsengine.jit.pipeline cimport run_quick_job
from jsengine.jit.policy cimport (
    install_unit, keep_used_cells, memory_of_job, name_suspects, new_compiled_unit, remembered_units, wait_for_job,
)
from jsengine.jit.request cimport RequestHeader, make_request
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.function cimport new_closure
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.vector cimport copy_values, new_bytes, new_vector, new_weak_vector

cdef enum:
    UNIT_ALIGNMENT = 64
    JOBS_AT_ONCE = 16
    # The code of a copy takes at most this share of its memory limit.
    SHARE_OF_LIMIT = 8

# The items of the Vector that holds it all.
cdef enum:
    PACKED_INSTRUCTION_SET, PACKED_UNITS, PACKED_TARGETS, PACKED_CODE, PACKED_DETAILS, PACKED_LINKS, PACKED_PLACES
    PACKED_ITEMS

# The items of a WeakVector, for each unit that is to be packed.
cdef struct Model:
    HotSpot* spot
    Function* function
    Realm* realm

cdef enum Base:
    IN_LIBRARY, IN_CELL, IN_BYTECODE, IN_MATH_LIBRARY

# Those into a cell or its bytecode are in the order of their targets.
cdef struct Link:
    uint32_t offset
    uint32_t base

cdef struct UnitPlace:
    uint32_t code
    uint32_t code_size
    uint32_t details

cdef struct Packing:
    Isolate* vm
    char* library
    Array* units
    Array* targets
    Buffer code
    Buffer details
    Buffer links
    Buffer places


cdef Code* code_around(Vector* table, uint16_t* position) noexcept nogil:
    cdef Code* code
    cdef size_t index
    for index in range(table.capacity):
        code = <Code*>table.items[index]
        if code.kind == KIND_CODE and code.feedback != NULL and <size_t>(position - code.units) <= code.hints.size:
            return code
    return NULL


cdef int pack_link(Packing* work, Vector* table, uint32_t offset) except -1 nogil:
    cdef char** word = <char**>(work.code.data + offset)
    word[0] = <char*>(<uint64_t>word[0] & ~(<uint64_t>1 << <int>LOW_ADDRESS_BIT))
    cdef Link link = Link(offset, IN_CELL)
    cdef void* target = old_cell_around(&work.vm.heap, word[0])
    cdef char* start = <char*>target
    cdef int variant
    if target == NULL:
        target = code_around(table, <uint16_t*>word[0])
        link.base, start = IN_BYTECODE, <char*>(<Code*>target).units if target != NULL else NULL
    if target != NULL:
        array_push(work.vm, work.targets, <Value>target)
    else:
        link.base, start = IN_LIBRARY, work.library
        for variant in range(MATH_TANH + 1):
            if word[0] == <char*>unary_math_function(variant):
                link.base, start = IN_MATH_LIBRARY, word[0] - variant
    invariant(link.base != IN_LIBRARY or library_of(word[0]) == start, "jsengine: code has an address that cannot move")
    word[0] -= <size_t>start
    return buffer_append(&work.links, &link, sizeof(link))


cdef int pack_unit(Packing* work, CompiledUnit* unit, CompileJob* job) except -1 nogil:
    cdef UnitDetails* details = <UnitDetails*>job.details
    cdef uint64_t* links = <uint64_t*>(job.details + job.details_size) - details.link_count
    # The pool ends the code, and the link to the deoptimizer the pool.
    cdef UnitPlace place = UnitPlace(work.code.size, links[details.link_count - 1] + sizeof(void*), work.details.size)
    cdef size_t index
    buffer_append(&work.code, job.code.start, place.code_size)
    memset(buffer_extend(&work.code, -place.code_size % UNIT_ALIGNMENT), 0, -place.code_size % UNIT_ALIGNMENT)
    buffer_append(&work.details, details, <char*>links - job.details)
    buffer_append(&work.places, &place, sizeof(place))
    for index in range(details.link_count):
        pack_link(work, unit.table, place.code + links[index])
    keep_used_cells(unit.table, details)
    unit.isolate = NULL
    return array_push(work.vm, work.units, <Value>unit)


cdef CompileJob* compile_movable(Isolate* vm, CompiledUnit* unit, Model* model) noexcept nogil:
    cdef Function* function = model.function
    cdef size_t size
    if <Value>function == HOLE or function.code.closure_count > 1:
        # The code serves any closure, and must not keep what one has captured.
        function = new_closure(vm, model.spot.code, NULL)
        function.realm = model.realm
    cdef char* request = make_request(vm, unit, function, False, &size)
    (<RequestHeader*>request).is_movable = True
    return submit_quick_job(run_quick_job, request, size)


cdef int pack_some(Packing* work, Model* models, size_t model_count) except -1 nogil:
    cdef (CompileJob*)[<int>JOBS_AT_ONCE] jobs
    cdef (CompiledUnit*)[<int>JOBS_AT_ONCE] units
    cdef size_t index, count = 0
    for index in range(model_count):
        if <Value>models[index].spot != HOLE and <Value>models[index].realm != HOLE:
            units[count] = new_compiled_unit(work.vm, models[index].spot)
            jobs[count] = compile_movable(work.vm, units[count], &models[index])
            count += 1
    try:
        for index in range(count):
            wait_for_job(jobs[index])
            if compile_job_state(jobs[index]) == JOB_COMPILED and has_room(work, jobs[index]):
                pack_unit(work, units[index], jobs[index])
    finally:
        for index in range(count):
            release_compile_job(jobs[index])
    return 0


cdef bint has_room(Packing* work, CompileJob* job) noexcept nogil:
    cdef Limits* limits = &work.vm.heap.limits
    cdef size_t size = work.code.size + work.details.size + job.code.size + job.details_size
    return size < min((limits.memory_limit - min(limits.memory_used, limits.memory_limit)) // SHARE_OF_LIMIT, INT32_MAX)


cdef Value bytes_of(Isolate* vm, Buffer* buffer) except NULL nogil:
    cdef Bytes* made = new_bytes(vm, buffer.size)
    memcpy(made.data, buffer.data, buffer.size)
    return <Value>made


cdef Value packed_cells(Packing* work) except NULL nogil:
    cdef Isolate* vm = work.vm
    cdef Value[7] items = [
        from_int(instruction_set()), <Value>work.units, <Value>work.targets, bytes_of(vm, &work.code),
        bytes_of(vm, &work.details), bytes_of(vm, &work.links), bytes_of(vm, &work.places),
    ]
    cdef Vector* packed = new_vector(vm, PACKED_ITEMS, UNDEFINED)
    copy_values(vm, packed, packed.items, items, PACKED_ITEMS)
    return <Value>packed


cdef WeakVector* give_up_optimized_code(Isolate* vm) noexcept nogil:
    cdef WeakVector* units = remembered_units(vm)
    if units == NULL:
        return NULL
    cdef WeakVector* models = new_weak_vector(vm, units.used * sizeof(Model) // sizeof(Value))
    cdef CompiledUnit* unit
    cdef Model model
    cdef size_t index
    for index in range(units.used):
        unit = <CompiledUnit*>units.items[index]
        if <Value>unit != HOLE and unit.spot.unit == unit:
            name_suspects(unit)
            model = Model(unit.spot, <Function*>unit.table.items[0], (<Function*>unit.table.items[0]).realm)
            copy_values(vm, models, models.items + models.used, <Value*>&model, sizeof(Model) // sizeof(Value))
            models.used += sizeof(Model) // sizeof(Value)
    hooks.shed_optimized_code(vm, True)
    return models


cdef Value pack_optimized_code(Isolate* vm, WeakVector* listed) except NULL nogil:
    if listed == NULL or not has_quick_back_end():
        return UNDEFINED
    cdef Model* models = <Model*>listed.items
    cdef size_t taken, left = listed.used * sizeof(Value) // sizeof(Model)
    cdef Packing work
    work.vm, work.library, work.units, work.targets = vm, engine_library(), new_array(vm), new_array(vm)
    buffer_init(&work.code, &vm.heap.limits)
    buffer_init(&work.details, &vm.heap.limits)
    buffer_init(&work.links, &vm.heap.limits)
    buffer_init(&work.places, &vm.heap.limits)
    try:
        while left:
            taken = min(left, <size_t>JOBS_AT_ONCE)
            left -= taken
            pack_some(&work, models + left, taken)
        return packed_cells(&work) if work.units.count else UNDEFINED
    finally:
        buffer_free(&work.code)
        buffer_free(&work.details)
        buffer_free(&work.links)
        buffer_free(&work.places)


cdef void resolve_links(Bytes* code, Bytes* links, Value* target) noexcept nogil:
    cdef char* library = engine_library()
    cdef Link* link = <Link*>links.data
    cdef char** word
    while link < <Link*>(links.data + links.size):
        word = <char**>(code.data + link.offset)
        if link.base == IN_MATH_LIBRARY:
            word[0] = <char*>unary_math_function(<size_t>word[0])
        elif link.base == IN_LIBRARY:
            word[0] += <size_t>library
        else:
            word[0] += <size_t>target[0] if link.base == IN_CELL else <size_t>(<Code*>target[0]).units
            target += 1
        link += 1


cdef void unpack_optimized_code(Isolate* vm, Value packed) noexcept nogil:
    if packed == UNDEFINED or not vm.jit:
        return
    cdef Value* items = (<Vector*>packed).items
    cdef Bytes* code = <Bytes*>items[<int>PACKED_CODE]
    cdef Bytes* details = <Bytes*>items[<int>PACKED_DETAILS]
    cdef Limits* limits = &vm.heap.limits
    if as_int(items[<int>PACKED_INSTRUCTION_SET]) != instruction_set():
        return
    if limits.memory_used + code.size > limits.memory_limit // 2:
        return
    resolve_links(code, <Bytes*>items[<int>PACKED_LINKS], (<Array*>items[<int>PACKED_TARGETS]).items)
    cdef CompileJob* job = <CompileJob*>vital_zeroed(sizeof(CompileJob))
    job.references = 1
    if deliver_job(job, <char*>code.data, code.size, "", 0) != JOB_COMPILED:
        release_compile_job(job)
        return
    cdef External* memory = memory_of_job(vm, job)
    cdef Array* units = <Array*>items[<int>PACKED_UNITS]
    cdef UnitPlace* places = <UnitPlace*>(<Bytes*>items[<int>PACKED_PLACES]).data
    cdef CompiledUnit* unit
    cdef size_t index
    for index in range(units.count):
        unit = <CompiledUnit*>units.items[index]
        store(vm, unit, &unit.memory, memory)
        store(vm, unit, &unit.packed_details, details)
        unit.isolate, unit.entry = vm, job.code.start + places[index].code
        unit.details = <uint64_t*>(details.data + places[index].details)
        install_unit(vm, unit, places[index].code_size, 0)

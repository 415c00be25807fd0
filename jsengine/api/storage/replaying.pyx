# jsengine: python
"""What the engine itself must do so that a snapshot's scripts can run twice alike: its clock, its random numbers and
its list of globals."""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.api.entry cimport ContextState, Operation, Turn, call_python, new_turn, perform
from jsengine.api.exposure.bindings cimport redirect_function
from jsengine.api.exposure.links cimport find_wrapper
from jsengine.api.storage.images cimport switch_host_globals
from jsengine.api.values.handles cimport Handle, opaque_handle
from jsengine.api.values.inbound cimport js_key
from jsengine.api.values.outbound cimport python_key, python_text
from jsengine.builtins.intl.environment cimport forget_environment
from jsengine.builtins.numbers.math cimport seed_random
from jsengine.bytecode.format cimport FunctionTemplate, template_source
from jsengine.heap.core_cells_gen cimport Array, Callable, KIND_OBJECT, Key, NativeFunction, Object, Value
from jsengine.heap.promises_cells_gen cimport Timer, TimerQueue
from jsengine.heap.value cimport UNDEFINED, from_double, is_string
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport ROOT_CLOCK
from jsengine.objects.isolate cimport Arguments, Isolate, get_root, handle_value, set_root
from jsengine.objects.names_gen cimport NAME_value
from jsengine.objects.object cimport new_object
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, define_own_property, delete_property, get_own_property, own_keys,
)
from jsengine.runtime.operations.properties cimport has_own_property

cdef enum:
    MILLISECONDS = 1000

cdef str HOST_SCRIPT_PREFIX = "jsengine:"


cdef object without_limit(ContextState context, Operation operation, object subject):
    cdef Turn turn = new_turn(context, INFINITY)
    return perform(context, operation, subject, NULL, &turn)


# The clock

cdef str reader_name(Isolate* vm):
    """The host's scripts change between builds, so their readings must not shift those of the others."""
    if vm.frame == NULL:
        return "Date"
    filename = python_text(template_source(<FunctionTemplate*>vm.frame.code.template).filename)
    return filename if filename.startswith(HOST_SCRIPT_PREFIX) else "Date"


cdef Value ask_for_time(ContextState context, Isolate* vm, void* unused) except NULL:
    return from_double(round(context._options.outside.wall_seconds(reader_name(vm)) * <int>MILLISECONDS))


cdef Value stand_in_clock(Isolate* vm, Arguments* args) except NULL nogil:
    return call_python(vm, ask_for_time, NULL)


cdef object start(ContextState context, Isolate* vm, object seed, void* unused):
    cdef uint64_t[2] words
    memcpy(words, <const char*>seed, sizeof(words))
    seed_random(context.realm, words)
    if get_root(vm, ROOT_CLOCK) == NULL:
        set_root(vm, ROOT_CLOCK, new_native_function(vm, stand_in_clock, NAME_value, 0, 0))
        (<NativeFunction*>get_root(vm, ROOT_CLOCK)).variant = 0
    # It counts the contexts of the isolate that are in a stage.
    (<NativeFunction*>get_root(vm, ROOT_CLOCK)).variant += 1


cdef object end(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef NativeFunction* clock = <NativeFunction*>get_root(vm, ROOT_CLOCK)
    context.realm.random_era = 0
    clock.variant -= 1
    if clock.variant == 0:
        set_root(vm, ROOT_CLOCK, NULL)


def start_stage(ContextState context not None, bytes seed not None):
    """Until `end_stage`, the time comes from the context's `outside`, and Math.random from these 16 bytes."""
    if len(seed) != 2 * sizeof(uint64_t):
        raise ValueError("A seed has 16 bytes")
    without_limit(context, start, seed)


def end_stage(ContextState context not None):
    without_limit(context, end, None)


cdef object compare_timers(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef TimerQueue* queue = context.timers.queue
    cdef Timer* immediate = queue.immediates.first if queue != NULL else NULL
    count = 0
    while immediate != NULL:
        immediate, count = immediate.next, count + 1
    return count > 0 and count == queue.pending


def has_only_immediates(ContextState context not None):
    """Whether some are pending, and no timer is, whose turn the clock would decide."""
    return without_limit(context, compare_timers, None)


# Globals

cdef object read_names(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef Array* keys = own_keys(vm, context.realm.global_object)
    cdef uint32_t index
    return [python_key(vm, <Key>keys.items[index]) for index in range(keys.count) if is_string(keys.items[index])]


cdef object hide_globals(ContextState context, Isolate* vm, object known, void* unused):
    cdef Object* hidden = new_object(vm, KIND_OBJECT, NULL)
    cdef Descriptor descriptor
    cdef Key key
    for name in read_names(context, vm, None, NULL):
        if name not in known:
            key = js_key(context, vm, name)
            get_own_property(vm, context.realm.global_object, key, &descriptor)
            if delete_property(vm, context.realm.global_object, key):
                define_own_property(vm, hidden, key, &descriptor)
    return opaque_handle(context, vm, <Value>hidden)


cdef object show_globals(ContextState context, Isolate* vm, object handle, void* unused):
    cdef Object* hidden = <Object*>handle_value(vm, (<Handle>handle).handle)
    cdef Array* keys = own_keys(vm, hidden)
    cdef Descriptor descriptor
    cdef uint32_t index
    for index in range(keys.count):
        if not has_own_property(vm, context.realm.global_object, <Key>keys.items[index]):
            get_own_property(vm, hidden, <Key>keys.items[index], &descriptor)
            define_own_property(vm, context.realm.global_object, <Key>keys.items[index], &descriptor)


def list_globals(ContextState context not None):
    return without_limit(context, read_names, None)


def hide_other_globals(ContextState context not None, frozenset known not None):
    """Returns what `reveal_globals` takes."""
    return without_limit(context, hide_globals, known)


def reveal_globals(ContextState context not None, Handle hidden not None):
    """Puts them back, but for those whose names the scripts have taken."""
    without_limit(context, show_globals, hidden)


# Changing a context's options

cdef object switch_host(ContextState context, Isolate* vm, object names, void* unused):
    forget_environment(vm)
    switch_host_globals(context, vm, names[0], names[1])


cdef object find_wrappers(ContextState context, Isolate* vm, object functions, void* unused):
    cdef Value wrapper
    found = []
    for name, function in functions.items():
        wrapper = find_wrapper(context, vm, function)
        if wrapper != UNDEFINED:
            found.append((name, opaque_handle(context, vm, wrapper)))
    return found


cdef object redirect_wrapper(ContextState context, Isolate* vm, object pair, void* unused):
    redirect_function(<Callable*>handle_value(vm, (<Handle>pair[0]).handle), pair[1])


def change_host(ContextState context not None, old_global_names, new_global_names):
    without_limit(context, switch_host, (old_global_names, new_global_names))


def wrappers_of(ContextState context not None, dict functions not None):
    """The name and a handle of each of those that scripts have been given."""
    return without_limit(context, find_wrappers, functions)


def redirect(Handle wrapper not None, function):
    """Has it call another function, of the same signature."""
    without_limit(wrapper.context, redirect_wrapper, (wrapper, function))

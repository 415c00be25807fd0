# jsengine: python
"""Compiled scripts and heap images, as Python holds them.

The functions that the host lends to its own scripts are saved by name. In a restored heap each asks its context's
services for the Python function when it is first called, so a context starts no service that it does not use.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport malloc

from jsengine.api.contexts cimport enter_new_realm, goal_in, offer_host_global, seconds_of, withdraw_host_global
from jsengine.api.cpython cimport PyBytes_FromStringAndSize, PyMemoryView_GET_BUFFER
from jsengine.api.entry cimport ContextState, Turn, call_python, new_turn, perform, start_running, stop_running
from jsengine.api.exposure.links cimport find_wrapper, queue_dead_link
from jsengine.api.values.inbound cimport js_key, js_string, js_text, js_value
from jsengine.api.values.outbound cimport python_key, python_string, python_text, python_value
from jsengine.base.text cimport Text
from jsengine.builtins.intl.environment cimport forget_environment
from jsengine.bytecode.compile cimport COMPILE_SCRIPT, CompileGoal
from jsengine.bytecode.format cimport FunctionTemplate, template_memory, template_source
from jsengine.heap.collector cimport collect_all
from jsengine.heap.core_cells_gen cimport (
    Array, Cell, Code, KIND_ARRAY_BUFFER, KIND_NATIVE_FUNCTION, NativeFunction, Realm, String, Value, WeakVector,
)
from jsengine.heap.heap cimport ensure_room
from jsengine.heap.value cimport UNDEFINED, is_string
from jsengine.image.blocks cimport (
    ImageHeader, Reference, SOURCES_BLOCK, block_contents, listed_count, referenced_block, referenced_offset,
)
from jsengine.image.checksum cimport checksum_of
from jsengine.image.draft cimport ImageDraft, finish_draft, finished_size, free_draft, start_draft
from jsengine.image.heap_writer cimport write_heap
from jsengine.image.loader cimport LoadedImage, image_source, image_template, load_image, restore_heap, unload_image
from jsengine.image.source_writer cimport list_source, list_template
from jsengine.jit.carrying cimport give_up_optimized_code, pack_optimized_code, unpack_optimized_code
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.function cimport new_code
from jsengine.objects.intrinsics_gen cimport (
    ROOT_ASYNC_WAITS, ROOT_COMPILED_SOURCES, ROOT_NUMBER_STRINGS, ROOT_REGEXP_CACHE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, get_root, handle_value, new_handle, set_root, store
from jsengine.runtime.behaviours.internal_methods cimport is_extensible
from jsengine.runtime.execution.evaluate cimport compile_code, run_global_code
from jsengine.runtime.operations.calls cimport call_function
from jsengine.runtime.operations.properties cimport has_own_property
from jsengine.syntax.source cimport Source, SourceHome, release_source_home, source_release, source_retain
from jsengine.wasm.revival cimport revive_wasm

cimport cython

# The host's scripts hold native functions of this module, which work only once it has been imported.
import jsengine.api.primitives  # no-cython-lint
from jsengine.api.errors import MemoryLimitError, refusal_error


cdef extern from "Python.h":
    char* PyBytes_AS_STRING(object data)
    int PyBuffer_FillInfo(Py_buffer* view, object owner, void* data, Py_ssize_t size, bint frozen, int flags) except -1

# The items of the Array that an image saves. Pairs of a name and what the context retains under it follow.
cdef enum:
    SAVED_REALM
    SAVED_GLOBAL_NAMES
    SAVED_CODE
    FIRST_SAVED_PAIR

cdef enum:
    # A lent function's one capture: its name, and then the function that it stands for.
    LENT_CAPTURE = 0


@cython.final
cdef class Storage:
    """Uninitialized memory for an image, with the buffer protocol. The image's sources keep it alive too."""

    cdef SourceHome* home
    cdef Py_ssize_t size

    def __cinit__(self, Py_ssize_t size):
        self.size = size
        self.home = <SourceHome*>malloc(sizeof(SourceHome) + size)
        if self.home == NULL:
            raise MemoryError
        self.home.references = 1

    def __dealloc__(self):
        if self.home != NULL:
            release_source_home(self.home)

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.home.contents, self.size, False, flags)


def checksum(data):
    """XXH64 of a contiguous buffer."""
    view = memoryview(data)
    cdef Py_buffer* buffer = PyMemoryView_GET_BUFFER(view)
    cdef uint64_t result
    with nogil:
        result = checksum_of(buffer.buf, buffer.len)
    return result


# Scripts

@cython.final
cdef class ScriptText:
    """A reference to a source."""

    cdef Source* source

    def __dealloc__(self):
        source_release(self.source)

    @property
    def text(self):
        return python_text(self.source.text)

    @property
    def filename(self):
        return python_text(self.source.filename)

    @property
    def is_typescript(self):
        return self.source.is_typescript


cdef ScriptText hold_source(Source* source):
    cdef ScriptText held = ScriptText.__new__(ScriptText)
    source_retain(source)
    held.source = source
    return held


@cython.final
@cython.no_gc
cdef class CompiledScript:
    """The template of a classic script, which its source owns."""

    cdef readonly ScriptText source
    cdef FunctionTemplate* template

    def run(self, ContextState context not None, time_limit):
        cdef Turn turn
        if time_limit is ...:
            return perform(context, run_script, self, NULL, NULL)
        turn = new_turn(context, seconds_of(time_limit))
        return perform(context, run_script, self, NULL, &turn)


cdef CompiledScript hold_template(FunctionTemplate* template):
    cdef CompiledScript script = CompiledScript.__new__(CompiledScript)
    script.source = hold_source(template_source(template))
    script.template = template
    return script


cdef Code* compile_detachably(Isolate* vm, Text text, Text filename, CompileGoal goal) except NULL nogil:
    start_running(vm)
    try:
        return compile_code(vm, text, filename, goal)
    finally:
        stop_running(vm)


cdef object compile_text(ContextState context, Isolate* vm, object source, void* detail):
    filename, typescript = <tuple>detail
    cdef Text text = js_text(vm, source)
    cdef Code* code = compile_detachably(vm, text, js_text(vm, filename), goal_in(COMPILE_SCRIPT, typescript))
    return hold_template(<FunctionTemplate*>code.template)


def compile_script(ContextState context, str source, str filename, bint typescript):
    """The result does not depend on the context, which only lends its limits and its errors."""
    detail = filename, typescript
    return perform(context, compile_text, source, <void*>detail, NULL)


cdef Value run_template(Isolate* vm, FunctionTemplate* template) except NULL nogil:
    start_running(vm)
    try:
        ensure_room(&vm.heap, template_memory(template))
        return run_global_code(vm, new_code(vm, template, NULL))
    finally:
        stop_running(vm)


cdef object run_script(ContextState context, Isolate* vm, object script, void* unused):
    return python_value(context, vm, run_template(vm, (<CompiledScript>script).template))


# Functions that the host lends

cdef Value find_lent_function(ContextState context, Isolate* vm, void* name) except NULL:
    return js_value(context, vm, context._services().lent_function(python_string(vm, <String*>name)), "function", 0)


cdef Value call_lent_function(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Value* target = &(<NativeFunction*>args.callee).captures[<int>LENT_CAPTURE]
    if is_string(target[0]):
        store(vm, args.callee, target, call_python(vm, find_lent_function, target[0]))
    return call_function(vm, target[0], args.this, args.values, args.count)


cdef int name_lent_functions(ContextState context, Isolate* vm, dict functions) except -1:
    cdef Value wrapper
    for name, function in functions.items():
        wrapper = find_wrapper(context, vm, function)
        if wrapper != UNDEFINED:
            store(vm, wrapper, &(<NativeFunction*>wrapper).captures[<int>LENT_CAPTURE], js_string(vm, name))
            (<NativeFunction*>wrapper).entry = <void*>call_lent_function
    return 0


# Writing

cdef bint draft_sources(ImageDraft* draft, tuple sources) except -1:
    for source in sources:
        if not list_source(draft, (<ScriptText?>source).source):
            return False
    return True


cdef str describe_refused(Isolate* vm, Cell* cell):
    from jsengine.tables.layouts import kinds

    if cell.kind == KIND_NATIVE_FUNCTION:
        # Only the host's own services can have given scripts a Python function by now.
        name = python_key(vm, (<NativeFunction*>cell).name)
        return f"a hash, cipher or compression stream that is under way: the function {name!r} is Python's"
    if cell.kind == KIND_ARRAY_BUFFER:
        return "an ArrayBuffer whose memory belongs to something else"
    name = next(layout.name for number, layout in kinds().values() if number == cell.kind)
    return "a suspended call of WebAssembly" if name == "WasmSuspension" else f"a {name}"


cdef bytes write_image(tuple sources, FunctionTemplate* template, Isolate* vm, Value contents):
    """Either `template` or `vm` is NULL."""
    cdef ImageDraft draft
    cdef Cell* refused = NULL
    cdef bint is_written = False
    try:
        if start_draft(&draft) and draft_sources(&draft, sources):
            if vm == NULL:
                is_written = list_template(&draft, template)
            else:
                is_written = write_heap(&draft, vm, contents, queue_dead_link, &refused)
        if is_written:
            image = PyBytes_FromStringAndSize(NULL, finished_size(&draft))
            finish_draft(&draft, PyBytes_AS_STRING(image))
            return image
    finally:
        free_draft(&draft)
    if refused != NULL:
        raise TypeError(f"A snapshot cannot hold {describe_refused(vm, refused)}")
    raise MemoryError("There is too little memory or stack to write the image")


def script_image(CompiledScript script not None):
    return write_image((script.source,), script.template, NULL, NULL)


cdef object save_context(ContextState context, Isolate* vm, object sources, void* detail):
    global_names, lent_functions = <tuple>detail
    cdef Array* waits = <Array*>get_root(vm, ROOT_ASYNC_WAITS)
    if waits != NULL and waits.count:
        raise TypeError("A snapshot cannot hold a pending Atomics.waitAsync")
    name_lent_functions(context, vm, lent_functions)
    cdef Array* contents = new_array(vm)
    array_push(vm, contents, <Value>context.realm)
    array_push(vm, contents, <Value>js_string(vm, " ".join(global_names)))
    array_push(vm, contents, UNDEFINED)
    for name, handle in context.retained.items():
        array_push(vm, contents, <Value>js_string(vm, <str?>name))
        array_push(vm, contents, handle_value(vm, handle))
    forget_environment(vm)
    # These caches would only make the image larger.
    set_root(vm, ROOT_NUMBER_STRINGS, NULL)
    set_root(vm, ROOT_REGEXP_CACHE, NULL)
    set_root(vm, ROOT_COMPILED_SOURCES, NULL)
    cdef WeakVector* optimized = give_up_optimized_code(vm)
    collect_all(&vm.heap)
    cdef Value code = pack_optimized_code(vm, optimized)
    store(vm, contents.vector, &contents.items[<int>SAVED_CODE], code)
    return write_image(sources, NULL, vm, <Value>contents)


def context_image(ContextState context, tuple sources, global_names, dict lent_functions):
    """The image of an idle context that has its isolate to itself, and of the texts of the scripts that it ran."""
    cdef Turn turn = new_turn(context, INFINITY)
    detail = global_names, lent_functions
    return perform(context, save_context, sources, <void*>detail, &turn)


cdef inline const void* stored_record(const ImageHeader* header, const void* reference) noexcept:
    return block_contents(header, referenced_block(<Reference>reference)) + referenced_offset(<Reference>reference)


def locate_scripts(bytes image):
    """For each script, the offset of its text in the image, the bytes that it takes, and whether it is UTF-16."""
    cdef const ImageHeader* header = <const ImageHeader*>PyBytes_AS_STRING(image)
    cdef const void** sources = <const void**>block_contents(header, SOURCES_BLOCK)
    cdef Text text
    places = []
    for index in range(listed_count(header, SOURCES_BLOCK)):
        text = (<const Source*>stored_record(header, sources[index])).text
        offset = <const char*>stored_record(header, text.data) - <const char*>header
        places.append((offset, <size_t>text.length << text.wide, text.wide))
    return places


# Loading

@cython.final
@cython.no_gc_clear
cdef class Image:
    """An image of this build, at a whole word of the storage, whose bytes it changes. Any thread may use it."""

    cdef Storage storage
    cdef LoadedImage loaded

    def __cinit__(self, Storage storage not None, size_t offset):
        cdef bint is_loaded
        self.storage = storage
        with nogil:
            is_loaded = load_image(&self.loaded, storage.home, offset)
        if not is_loaded:
            raise MemoryError

    def __dealloc__(self):
        unload_image(&self.loaded)

    def script(self):
        """Of an image with no heap."""
        return hold_template(image_template(&self.loaded))

    def sources(self):
        count = listed_count(self.loaded.header, SOURCES_BLOCK)
        return tuple([hold_source(image_source(&self.loaded, index)) for index in range(count)])

    def restore(self, ContextState context, global_names):
        """Gives a context, the first of its isolate, its realm."""
        cdef Turn turn = Turn(INFINITY, INFINITY)
        needed, limit = self.loaded.header.heap_bytes, context.core.memory_limit
        if needed > limit:
            raise MemoryLimitError(f"The snapshot needs {needed:,} bytes, more than the memory limit of {limit:,}")
        perform(context, restore_context, self, <void*>global_names, &turn)


cdef int switch_host_globals(ContextState context, Isolate* vm, object old_names, object new_names) except -1:
    for name in sorted(set(old_names).symmetric_difference(new_names)):
        if name in old_names:
            withdraw_host_global(vm, js_key(context, vm, name))
        elif is_extensible(vm, vm.realm.global_object) and not has_own_property(
            vm, vm.realm.global_object, js_key(context, vm, name)
        ):
            offer_host_global(vm, js_key(context, vm, name))
    return 0


cdef object restore_context(ContextState context, Isolate* vm, object image, void* global_names):
    cdef const LoadedImage* loaded = &(<Image>image).loaded
    cdef Array* contents
    cdef size_t index
    with nogil:
        contents = <Array*>restore_heap(loaded, vm)
    if contents == NULL:
        raise refusal_error()
    enter_new_realm(context, vm, <Realm*>contents.items[<int>SAVED_REALM])
    revive_wasm(vm)
    unpack_optimized_code(vm, contents.items[<int>SAVED_CODE])
    for index in range(<size_t>FIRST_SAVED_PAIR, contents.count, 2):
        context.retained[python_string(vm, <String*>contents.items[index])] = new_handle(vm, contents.items[index + 1])
    # The context's own options say which globals the host offers.
    saved = python_string(vm, <String*>contents.items[<int>SAVED_GLOBAL_NAMES]).split()
    switch_host_globals(context, vm, saved, <object>global_names)

# jsengine: python
"""The part of Context that has to be fast: running scripts, calling by name, and global bindings.

Everything else that a context offers comes from the host, whose globals start as accessors that replace themselves.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from jsengine.api.calls cimport (
    Pending, RESULT_COPY, RESULT_HANDLE, ResultForm, new_pending, result_of, running_call, watch_promise,
)
from jsengine.api.cpython cimport PySequence_Fast_ITEMS
from jsengine.api.entry cimport (
    ContextState, IsolateCore, Operation, Turn, call_python, drain_jobs, embedder_of, new_turn, perform, start_running,
    stop_running,
)
from jsengine.api.exposure.bindings cimport wrap_exposed
from jsengine.api.values.handles cimport Handle, PythonArguments, call_with_arguments, object_handle
from jsengine.api.values.inbound cimport js_key, js_string, js_text, js_value
from jsengine.api.values.outbound cimport python_copy, python_key, python_string, python_value
from jsengine.base.text cimport Text, text_at, text_slice
from jsengine.builtins.intl.environment cimport HOST_LOADS_ICU, HOST_LOCALE, HostSetting, set_setting_reader
from jsengine.builtins.realm cimport new_realm
from jsengine.bytecode.compile cimport COMPILE_AWAITING_SCRIPT, COMPILE_SCRIPT, CompileGoal
from jsengine.heap.core_cells_gen cimport (
    Callable, KIND_NATIVE_FUNCTION, Key, NativeFunction, Object, Realm, String, Value,
)
from jsengine.heap.host_cells_gen cimport KIND_HOST_INSTANCE
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport HOLE, UNDEFINED, has_kind, is_object
from jsengine.jit.tiering cimport install_optimizer
from jsengine.objects.atoms cimport text_key
from jsengine.objects.function cimport new_native_function
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Arguments, Isolate, handle_value, new_handle
from jsengine.objects.names_gen cimport NAME_onerror, NAME_onunhandledrejection, NAME_self
from jsengine.objects.object cimport add_property, is_callable, new_accessor
from jsengine.objects.property_table cimport CONFIGURABLE, HIDDEN_ATTRIBUTES, IS_ACCESSOR
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, data_descriptor, define_own_property, delete_property, get_own_property,
)
from jsengine.runtime.errors cimport throw_reference_error, throw_type_error
from jsengine.runtime.execution.evaluate cimport compile_code, run_global_code
from jsengine.runtime.execution.globals cimport find_global_lexical, get_global, set_global
from jsengine.runtime.execution.jobs cimport put_promise_jobs_first
from jsengine.runtime.execution.promise cimport PROMISE_PENDING, to_promise
from jsengine.runtime.execution.work cimport is_thenable
from jsengine.runtime.modules.modules cimport run_module
from jsengine.runtime.operations.properties cimport (
    copy_data_properties, get_value_property, has_own_property, set_property,
)

cimport cython

import os

cdef object MISSING = object()
cdef str DEFAULT_FILENAME = "<script>"

cdef struct ModuleRequest:
    String* specifier
    String* referrer
    String* type


cdef int define_global(Isolate* vm, Object* holder, Key name, Value value) except -1 nogil:
    cdef Descriptor descriptor = data_descriptor(value, HIDDEN_ATTRIBUTES)
    return define_own_property(vm, holder, name, &descriptor)


cdef Value create_host_global(ContextState context, Isolate* vm, void* name) except NULL:
    if vm.realm.embedder == NULL:
        return UNDEFINED
    return js_value(context, vm, context._services().create_global(context, python_key(vm, <Key>name)), "global", 0)


cdef Value access_host_global(Isolate* vm, Arguments* args) except NULL nogil:
    """Both the getter and the setter."""
    cdef Key name = (<NativeFunction*>args.callee).name
    cdef Object* holder = vm.realm.global_object
    cdef Descriptor current
    if args.count:
        # Their script is what calls these two.
        if name == NAME_onerror or name == NAME_onunhandledrejection:
            call_python(vm, create_host_global, name)
        define_global(vm, <Object*>args.this if is_object(args.this) else holder, name, args.values[0])
        return UNDEFINED
    cdef Value value = call_python(vm, create_host_global, name)
    if get_own_property(vm, holder, name, &current) and current.getter == <Value>args.callee:
        define_global(vm, holder, name, value)
    return value


cdef int offer_host_global(Isolate* vm, Key name) except -1 nogil:
    """The name must be new."""
    cdef Value accessor = <Value>new_native_function(vm, access_host_global, name, 0, 0)
    cdef Value pair = <Value>new_accessor(vm, accessor, accessor)
    add_property(vm, vm.realm.global_object, name, pair, IS_ACCESSOR | CONFIGURABLE)
    return 0


cdef int withdraw_host_global(Isolate* vm, Key name) except -1 nogil:
    cdef Descriptor current
    if get_own_property(vm, vm.realm.global_object, name, &current) and current.getter != NULL:
        if is_object(current.getter) and (<Callable*>current.getter).entry == <void*>access_host_global:
            delete_property(vm, vm.realm.global_object, name)
    return 0


cdef void enter_new_realm(ContextState context, Isolate* vm, Realm* realm) noexcept:
    vm.realm = context.realm = realm
    realm.embedder = <void*>context
    context.realm_handle = new_handle(vm, <Value>realm)


cdef object create_realm(ContextState context, Isolate* vm, object global_names, void* unused):
    enter_new_realm(context, vm, new_realm(vm))
    for name in global_names:
        offer_host_global(vm, js_key(context, vm, name))
    define_global(vm, context.realm.global_object, NAME_self, <Value>context.realm.global_object)


cdef Value evaluate_detachably(Isolate* vm, Text text, Text filename, CompileGoal goal) except NULL nogil:
    start_running(vm)
    try:
        return run_global_code(vm, compile_code(vm, text, filename, goal))
    finally:
        stop_running(vm)


cdef Value evaluate_text(Isolate* vm, object source, object filename, CompileGoal goal) except NULL:
    cdef Text text = js_text(vm, source)
    return evaluate_detachably(vm, text, js_text(vm, filename), goal)


cdef object evaluate(ContextState context, Isolate* vm, object source, void* filename):
    return python_value(context, vm, evaluate_text(vm, source, <object>filename, COMPILE_SCRIPT))


cdef object evaluate_typescript(ContextState context, Isolate* vm, object source, void* filename):
    return python_value(context, vm, evaluate_text(vm, source, <object>filename, goal_in(COMPILE_SCRIPT, True)))


cdef object evaluate_for_effect(ContextState context, Isolate* vm, object source, void* filename):
    evaluate_text(vm, source, <object>filename, COMPILE_SCRIPT)


cdef Pending wait_for(ContextState context, Isolate* vm, Promise* promise, ResultForm form):
    cdef Pending pending = new_pending(context, running_call(vm), embedder_of(vm).deadline)
    pending.is_nested = context.depth > 1
    pending.form = form
    watch_promise(pending, vm, promise)
    return pending


cdef object await_result(ContextState context, Isolate* vm, Promise* promise, ResultForm form, object module):
    """The result if promise jobs alone can settle it, or else a Pending."""
    promise.handled = True
    if embedder_of(vm).depth == 1:
        drain_jobs(context, vm)
    if promise.state != PROMISE_PENDING:
        return result_of(context, vm, promise, form, module)
    cdef Pending pending = wait_for(context, vm, promise, form)
    pending.module = module
    return pending


cdef Value find_callee(Isolate* vm, object name, Value* this) except NULL:
    cdef Text path = js_text(vm, name)
    cdef Value callee = NULL
    cdef uint32_t start = 0, end
    cdef Key key
    this[0] = UNDEFINED
    for end in range(path.length + 1):
        if end == path.length or text_at(path, end) == c'.':
            key = text_key(vm, text_slice(path, start, end))
            if start == 0:
                callee = get_global(vm, key)
                if callee == HOLE:
                    throw_reference_error(vm, "%k is not defined", key)
            else:
                this[0] = callee
                callee = get_value_property(vm, callee, key)
            start = end + 1
    if not is_callable(callee):
        throw_type_error(vm, "%t is not a function", js_string(vm, name))
    return callee


cdef object call_by_name(ContextState context, Isolate* vm, object name, void* arguments):
    cdef Value this
    cdef Value callee = find_callee(vm, name, &this)
    cdef PythonArguments given = PythonArguments(PySequence_Fast_ITEMS(<object>arguments), len(<tuple>arguments))
    return awaited_copy(context, vm, call_with_arguments(context, vm, callee, this, &given))


cdef object awaited_copy(ContextState context, Isolate* vm, Value value):
    if is_object(value) and is_thenable(vm, value):
        return await_result(context, vm, to_promise(vm, value), RESULT_COPY, None)
    return python_copy(context, vm, value, "result", 0)


cdef Promise* run_module_detachably(Isolate* vm, Module* module) except NULL nogil:
    start_running(vm)
    try:
        return run_module(vm, module)
    finally:
        stop_running(vm)


cdef object load_and_run(ContextState context, Isolate* vm, object load, void* unused):
    cdef Handle module = load()
    cdef Promise* promise = run_module_detachably(vm, <Module*>handle_value(vm, module.handle))
    put_promise_jobs_first(vm)
    return await_result(context, vm, promise, RESULT_HANDLE, module)


cdef object read_global(ContextState context, Isolate* vm, object name, void* unused):
    cdef Value value = get_global(vm, js_key(context, vm, name))
    return MISSING if value == HOLE else python_value(context, vm, value)


cdef object write_global(ContextState context, Isolate* vm, object name, void* item):
    cdef Key key = js_key(context, vm, name)
    cdef Value value = js_value(context, vm, <object>item, f"global {name}", 0)
    assign_global(vm, key, value)
    if (has_kind(value, KIND_NATIVE_FUNCTION) or has_kind(value, KIND_HOST_INSTANCE)) and isinstance(name, str):
        context._note_exposed(name)


cdef int assign_global(Isolate* vm, Key key, Value value) except -1 nogil:
    if find_global_lexical(vm, key) != NULL:
        return set_global(vm, key, value, True)
    return set_property(vm, vm.realm.global_object, key, value)


cdef object has_global(ContextState context, Isolate* vm, object name, void* unused):
    cdef Key key = js_key(context, vm, name)
    return find_global_lexical(vm, key) != NULL or has_own_property(vm, vm.realm.global_object, key)


cdef object delete_global(ContextState context, Isolate* vm, object name, void* unused):
    cdef Key key = js_key(context, vm, name)
    if not has_global(context, vm, name, NULL):
        raise KeyError(name)
    if find_global_lexical(vm, key) != NULL or not delete_property(vm, vm.realm.global_object, key):
        throw_type_error(vm, "Cannot delete the declared variable '%k'; assign to it instead", key)


cdef object global_object(ContextState context, Isolate* vm, object unused, void* nothing):
    return object_handle(context, vm, context.realm.global_object)


cdef object bind_exposed(ContextState context, Isolate* vm, object name, void* detail):
    exposed, exposure = <tuple>detail
    cdef Value value = wrap_exposed(context, vm, exposed, name, exposure)
    assign_global(vm, js_key(context, vm, name), value)


cdef object checked_filename(object source, object filename):
    if not isinstance(source, str):
        raise TypeError(f"Source text must be str, not {type(source).__name__}; load() runs a file")
    return filename if isinstance(filename, str) else os.fsdecode(filename)


cdef int check_function_name(object name) except -1:
    if not isinstance(name, str):
        raise TypeError(f"call() takes the name of a function, not a {type(name).__name__}")
    return 0


cdef inline object perform_within(ContextState context, Operation operation, subject, void* detail, limit):
    if limit is ...:
        return perform(context, operation, subject, detail, NULL)
    cdef Turn turn = new_turn(context, seconds_of(limit))
    return perform(context, operation, subject, detail, &turn)


cdef inline object run_source(ContextState context, Operation operation, object source, object filename, object limit):
    filename = checked_filename(source, filename)
    return perform_within(context, operation, source, <void*>filename, limit)


cdef double limit_in_seconds(object limit, str name) except -1:
    if limit is None:
        return INFINITY
    if isinstance(limit, bool) or not isinstance(limit, (int, float)):
        raise TypeError(f"{name} must be a number of seconds or None, not {type(limit).__name__}")
    if not limit > 0:
        raise ValueError(f"{name} must be positive, not {limit!r}")
    return limit


cdef double seconds_of(object time_limit) except -1:
    return limit_in_seconds(time_limit, "time_limit")


cdef object flights = None


cdef inline object load_flights():
    global flights
    if flights is None:
        from jsengine.api import flights as loaded

        flights = loaded
    return flights


@cython.no_gc_clear
cdef class ContextCore(ContextState):
    """The compiled base of Context."""

    def __init__(self, IsolateCore isolate not None, time_limit, cpu_limit, global_names, image=None):
        if self.core is not None:
            raise TypeError("A context is initialized only once")
        self.time_limit = seconds_of(time_limit)
        self.cpu_limit = limit_in_seconds(cpu_limit, "cpu_limit")
        self.retained = {}
        self.core = isolate
        cdef Turn turn = new_turn(self, INFINITY)
        with cython.critical_section(isolate):
            isolate.serial += 1
            self.serial = isolate.serial
        if image is None:
            perform(self, create_realm, global_names, NULL, &turn)
        else:
            image.restore(self, global_names)

    def eval(self, source, *, filename=DEFAULT_FILENAME, time_limit=..., bint typescript=False):
        """Runs a classic script and its promise jobs, and returns its completion value; objects come as handles.

        `time_limit` replaces the context's for this call.
        """
        return run_source(self, evaluate_typescript if typescript else evaluate, source, filename, time_limit)

    def call(self, name, /, *arguments, time_limit=...):
        """Calls the function with that global or dotted name, and returns a copy of its result.

        If that is a promise, runs the event loop until it settles. `time_limit` replaces the context's.
        """
        check_function_name(name)
        result = perform_within(self, call_by_name, name, <void*>arguments, time_limit)
        return self._services().loop.wait(result) if type(result) is Pending else result

    @property
    def globals(self):
        """The global object."""
        return perform(self, global_object, None, NULL, NULL)

    def __getitem__(self, name):
        value = perform(self, read_global, name, NULL, NULL)
        if value is MISSING:
            raise KeyError(name)
        return value

    def __setitem__(self, name, value):
        perform(self, write_global, name, <void*>value, NULL)

    def __delitem__(self, name):
        perform(self, delete_global, name, NULL, NULL)

    def __contains__(self, name):
        return perform(self, has_global, name, NULL, NULL)

    def _run(self, source, filename):
        run_source(self, evaluate_for_effect, source, filename, ...)

    def _run_module(self, load):
        """The namespace of the module whose handle `load()` gives, once that has been evaluated."""
        result = perform(self, load_and_run, load, NULL, NULL)
        return self._services().loop.wait(result) if type(result) is Pending else result

    def _start_eval(self, source, filename, time_limit, bint typescript):
        goal = goal_in(COMPILE_AWAITING_SCRIPT, typescript)
        return load_flights().start_script(self, source, checked_filename(source, filename), goal, time_limit)

    def _start_call(self, name, tuple arguments, time_limit):
        check_function_name(name)
        return load_flights().start_call(self, name, arguments, time_limit)

    def _start_module(self, load):
        return load_flights().start_module(self, load)

    def _expose(self, str name, exposed, exposure):
        detail = exposed, exposure
        perform(self, bind_exposed, name, <void*>detail, NULL)


cdef object python_name(Isolate* vm, String* name):
    return None if name == NULL else python_string(vm, name)


cdef Value ask_for_module(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef ModuleRequest* request = <ModuleRequest*>detail
    names = python_name(vm, request.specifier), python_name(vm, request.referrer), python_name(vm, request.type)
    return js_value(context, vm, context._services().load_module(context, *names), "module", 0)


cdef Module* load_module(Isolate* vm, String* specifier, String* referrer, String* type) except NULL nogil:
    cdef ModuleRequest request = ModuleRequest(specifier, referrer, type)
    if vm.realm.embedder == NULL:
        throw_type_error(vm, "Cannot import '%t' in a context that is closed, or that node:vm made", specifier)
    return <Module*>call_python(vm, ask_for_module, &request)


cdef Value describe_module(ContextState context, Isolate* vm, void* name) except NULL:
    return js_value(context, vm, context._services().import_meta(context, python_name(vm, <String*>name)), "meta", 0)


cdef int fill_import_meta(Isolate* vm, String* name, Object* meta) except -1 nogil:
    return copy_data_properties(vm, meta, call_python(vm, describe_module, name), NULL, 0)


cdef Value ask_for_setting(ContextState context, Isolate* vm, void* setting) except NULL:
    if <size_t>setting == HOST_LOADS_ICU:
        from jsengine.api.locales import load_libraries

        load_libraries()
        return UNDEFINED
    options = context._options
    return <Value>js_string(vm, options.locale if <size_t>setting == HOST_LOCALE else options.zone_in_effect())


cdef Value read_setting(Isolate* vm, HostSetting setting) except NULL nogil:
    return call_python(vm, ask_for_setting, <void*><size_t>setting)


set_setting_reader(read_setting)
hooks.load_module = load_module
hooks.fill_import_meta = fill_import_meta
install_optimizer()

# jsengine: python
"""The host hooks that test262 needs and that no embedding offers.

This is not public API. A script that has these hooks can make realms and detach buffers.
"""

from jsengine.api.entry cimport ContextState, perform
from jsengine.api.values.inbound cimport js_value
from jsengine.api.values.outbound cimport python_value
from jsengine.base.text cimport ascii_text
from jsengine.builtins.define cimport define_method, define_value
from jsengine.builtins.realm cimport new_realm
from jsengine.heap.collector cimport collect_all
from jsengine.heap.core_cells_gen cimport (
    ArrayBuffer, Cell, KIND_ARRAY_BUFFER, KIND_SHARED_ARRAY_BUFFER, Object, Realm, String, Value,
)
from jsengine.heap.value cimport UNDEFINED, is_cell
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.object cimport new_plain_object
from jsengine.objects.property_table cimport CONFIGURABLE, WRITABLE
from jsengine.objects.string cimport text_of
from jsengine.runtime.data.array_buffer cimport (
    SharedMemory, detach_array_buffer, new_shared_array_buffer, release_shared_memory, retain_shared_memory,
    shared_memory_of,
)
from jsengine.runtime.data.waiters cimport set_can_block
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.execution.evaluate cimport evaluate_script
from jsengine.runtime.operations.conversions cimport to_string


cdef Value evaluate_hook(Isolate* vm, Arguments* args) except NULL nogil:
    cdef String* source = to_string(vm, argument(args, 0))
    return evaluate_script(vm, text_of(source), ascii_text("evalScript"))


cdef Value create_realm_hook(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Realm* current = vm.realm
    new_realm(vm)
    cdef Object* hooks = define_hooks(vm)
    vm.realm = current
    return <Value>hooks


cdef Value detach_hook(Isolate* vm, Arguments* args) except NULL nogil:
    detach_array_buffer(vm, require_buffer(vm, argument(args, 0), KIND_ARRAY_BUFFER))
    return UNDEFINED


cdef Value collect_hook(Isolate* vm, Arguments* args) except NULL nogil:
    collect_all(&vm.heap)
    return UNDEFINED


cdef ArrayBuffer* require_buffer(Isolate* vm, Value value, int kind) except NULL nogil:
    if not is_cell(value) or (<Cell*>value).kind != kind:
        throw_type_error(vm, "%v is not the right kind of buffer", value)
    return <ArrayBuffer*>value


cdef Object* define_hooks(Isolate* vm) noexcept nogil:
    cdef Object* hooks = new_plain_object(vm)
    define_method(vm, hooks, "evalScript", evaluate_hook, 1)
    define_method(vm, hooks, "createRealm", create_realm_hook, 0)
    define_method(vm, hooks, "detachArrayBuffer", detach_hook, 1)
    define_method(vm, hooks, "gc", collect_hook, 0)
    define_value(vm, hooks, "global", vm.realm.global_object, WRITABLE | CONFIGURABLE)
    define_value(vm, <Object*>vm.realm.global_object, "$262", hooks, WRITABLE | CONFIGURABLE)
    return hooks


cdef object install(ContextState context, Isolate* vm, object can_block, void* detail):
    define_hooks(vm)
    set_can_block(vm, can_block)


def install_hooks(ContextState context not None, bint can_block=True):
    """Defines the global `$262`, without its `agent`."""
    perform(context, install, can_block, NULL, NULL)


cdef object retain_block(ContextState context, Isolate* vm, object buffer, void* place):
    cdef Value value = js_value(context, vm, buffer, "buffer", 0)
    cdef SharedMemory* memory = shared_memory_of(require_buffer(vm, value, KIND_SHARED_ARRAY_BUFFER))
    retain_shared_memory(memory)
    (<SharedMemory**>place)[0] = memory


cdef object open_block(ContextState context, Isolate* vm, object subject, void* memory):
    return python_value(context, vm, <Value>new_shared_array_buffer(vm, <SharedMemory*>memory))


cdef class SharedBlock:
    """The memory of a SharedArrayBuffer, on its way to another isolate."""

    cdef SharedMemory* memory

    def __cinit__(self, ContextState context not None, buffer):
        perform(context, retain_block, buffer, &self.memory, NULL)

    def __dealloc__(self):
        if self.memory != NULL:
            release_shared_memory(self.memory)

    def open(self, ContextState context not None):
        """A SharedArrayBuffer of that context over the same memory."""
        return perform(context, open_block, None, self.memory, NULL)

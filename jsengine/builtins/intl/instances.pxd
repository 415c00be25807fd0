"""What the constructors of Intl and their instances have in common."""

from jsengine.builtins.intl.negotiation cimport ServiceMaker
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.intl_cells_gen cimport IntlObject, IntlService
from jsengine.objects.isolate cimport Arguments, Entry, Isolate

cdef void install_instances(Isolate* vm) noexcept nogil
# Defines the constructor that is the intrinsic `number`, with `supportedLocalesOf`; and its prototype, which is the
# next intrinsic and is returned.
cdef Object* define_service(Isolate* vm, int number, const char* name, Entry construct, Entry resolved) noexcept nogil
# All that a constructor does, given the intrinsic of its prototype.
cdef Value construct_service(Isolate* vm, Arguments* args, int kind, int prototype, ServiceMaker make) except NULL nogil
# The service of the receiver, with ICU loaded.
cdef IntlService* this_service(Isolate* vm, Arguments* args, int kind) except NULL nogil
# The resolvedOptions of a service whose settings have these names, as far as they go.
cdef Object* describe_service(Isolate* vm, IntlService* service, const char* names) except NULL nogil
# The function that `format` or `compare` gives for an instance, and the instance's service when that is called.
cdef Value bind_once(Isolate* vm, IntlObject* instance, Entry entry, int length) noexcept nogil
cdef IntlService* bound_service(Isolate* vm, Arguments* args) except NULL nogil

# NumberFormat and DateTimeFormat may be called on an object that inherits from their prototype, which then stands for
# the instance in `format` and `resolvedOptions`.
cdef Value chain_legacy(Isolate* vm, Arguments* args, Value instance) except NULL nogil
cdef IntlObject* unwrap_legacy(Isolate* vm, Arguments* args, int kind, int constructor) except NULL nogil

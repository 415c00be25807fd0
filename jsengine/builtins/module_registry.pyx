"""The table maps each `type` attribute, or undefined, to a map from names to modules; runtime/modules/ fills it."""

from jsengine.objects.intrinsics_gen cimport MODULE_REGISTRY
from jsengine.objects.isolate cimport Isolate, set_intrinsic
from jsengine.runtime.data.ordered_table cimport new_internal_map


cdef void install_module_registry(Isolate* vm) noexcept nogil:
    set_intrinsic(vm, MODULE_REGISTRY, new_internal_map(vm))

"""ECMAScript modules, as the host and bytecode see them: https://tc39.es/ecma262/#sec-modules

The engine asks `hooks.load_module` for each request. The host resolves the specifier to a name, and answers with
`find_module` or else with a new module. A realm keeps each module under its name and its `type` attribute, which is
NULL where the request has none. No other attribute is supported.
"""

from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.objects.isolate cimport Isolate

# NULL if the realm has none.
cdef Module* find_module(Isolate* vm, String* name, String* type) noexcept nogil
# `template` was compiled with COMPILE_MODULE, from a source that is also called `name`; the caller keeps its reference.
cdef Module* new_source_module(Isolate* vm, String* name, FunctionTemplate* template) except NULL nogil
# See foreign_modules.pxd. The realm does not have it yet.
cdef Module* new_foreign_module(Isolate* vm, String* name, Object* provider, bint exports_properties) except NULL nogil
# CommonJS will run in its turn. Any other runs now, and is added only if that succeeds.
cdef Module* add_foreign_module(Isolate* vm, Module* module, String* type, bint is_commonjs) except NULL nogil
# Loads what it imports, links it and starts evaluating it. Errors of loading and linking are thrown; those of
# evaluation reject the promise, which counts as handled, and which is settled already unless some module awaits.
cdef Promise* run_module(Isolate* vm, Module* module) except NULL nogil
# Of a module that has been linked.
cdef Object* get_module_namespace(Isolate* vm, Module* module) except NULL nogil
# As import() does, starting in a job: a promise for the namespace. `referrer` and `type` may be NULL.
cdef Promise* import_specifier(Isolate* vm, String* specifier, String* referrer, String* type) noexcept nogil

cdef Value helper_import_module(
    Isolate* vm, Value function, Value scope, Value specifier, Value options
) except NULL nogil
cdef Value helper_import_meta(Isolate* vm, Value function, Value scope) except NULL nogil

"""A binding is a Box, which exists from the moment its module does, so linking needs no particular order.

Either all the unlinked modules of a graph become linked or none does, and a failed attempt can be made again.

The exception is CommonJS, whose names are unknown until it runs. An import that may be one of those is provisional: it
gets a Box of its own, which is filled when that module has run, and it is checked before the importer runs.
"""

from libc.stdint cimport int64_t, uint32_t

from jsengine.bytecode.compile cimport (
    MODULE_EXPORT_INDIRECT, MODULE_EXPORT_NAMESPACE, MODULE_EXPORT_STAR, MODULE_IMPORT, MODULE_IMPORT_NAMESPACE,
    ModuleInterface, ModuleInterfaceEntry, ModuleRequestEntry, template_module_interface,
)
from jsengine.bytecode.format cimport FunctionTemplate, template_source
from jsengine.heap.collections_cells_gen cimport Collection
from jsengine.heap.core_cells_gen cimport Array, Box, Scope, String, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.value cimport FALSE, HOLE, NULL_VALUE, UNDEFINED, as_int, from_int, from_int64, is_int, is_nullish
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.box cimport new_box, set_box
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate, check_recursion, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_default, NAME_type
from jsengine.runtime.data.ordered_table cimport (
    TableCursor, TableEntry, advance_cursor, collection_get, collection_put, new_internal_map, start_cursor,
)
from jsengine.runtime.errors cimport throw_syntax_error, throw_type_error
from jsengine.runtime.modules.foreign_modules cimport has_unknown_exports, read_deferred_export, unlisted_export
from jsengine.runtime.modules.module_namespace cimport namespace_box
from jsengine.runtime.operations.calls cimport call1

cdef struct Search:
    # Maps each name to the modules that were asked for it. This and the next are made when first needed.
    Collection* asked
    # Each foreign module that did not have the name, followed by the name.
    Array* misses
    bint runs_getter


cdef const ModuleInterface* interface_of_module(Module* module) noexcept nogil:
    return template_module_interface(<FunctionTemplate*>module.body.code.template)


cdef inline Module* requested_by(Module* module, const ModuleInterfaceEntry* entry) noexcept nogil:
    return <Module*>module.requested.items[entry.request]


cdef inline uint32_t entry_count(Module* module) noexcept nogil:
    return 0 if module.body == NULL else interface_of_module(module).entry_count


cdef bint is_first_visit(Isolate* vm, Collection* visited, Module* module) except -1 nogil:
    # Modules never move, so an address can serve as a key.
    return collection_put(vm, visited, from_int64(<int64_t>module), <Value>module)


cdef Module* request_module(Isolate* vm, String* specifier, String* referrer, String* type) except NULL nogil:
    if hooks.load_module == NULL:
        throw_type_error(vm, "Cannot find module '%t'", specifier)
    return hooks.load_module(vm, specifier, referrer, type)


cdef Module* load_request(Isolate* vm, Module* module, const ModuleRequestEntry* request) except NULL nogil:
    cdef String* type = NULL
    cdef String* key
    cdef uint32_t index
    for index in range(request.attribute_count):
        key = intern_text(vm, request.attributes[index].key)
        if key != <String*>NAME_type:
            throw_syntax_error(vm, "Import attribute '%t' is not supported", key)
        type = intern_text(vm, request.attributes[index].value)
    return request_module(vm, intern_text(vm, request.specifier), module.name, type)


cdef Array* load_graph(Isolate* vm, Module* root) except NULL nogil:
    """Gives its unlinked modules. https://tc39.es/ecma262/#sec-LoadRequestedModules"""
    cdef Collection* visited = new_internal_map(vm)
    cdef Array* unlinked = new_array(vm)
    cdef uint32_t position = 0, index
    cdef Module* module
    cdef Module* dependency
    is_first_visit(vm, visited, root)
    array_push(vm, unlinked, <Value>root)
    while position < unlinked.count:
        module = <Module*>unlinked.items[position]
        position += 1
        for index in range(module.requested.capacity):
            poll_isolate(vm, 1)
            dependency = <Module*>module.requested.items[index]
            if dependency == NULL:
                dependency = load_request(vm, module, &interface_of_module(module).requests[index])
                store(vm, module.requested, &module.requested.items[index], dependency)
            if dependency.status == MODULE_UNLINKED and is_first_visit(vm, visited, dependency):
                array_push(vm, unlinked, <Value>dependency)
    return unlinked


cdef bint is_new_question(Isolate* vm, Search* search, Module* module, String* name) except -1 nogil:
    if search.asked == NULL:
        search.asked = new_internal_map(vm)
    cdef Value modules = collection_get(vm, search.asked, <Value>name)
    if modules == HOLE:
        modules = <Value>new_internal_map(vm)
        collection_put(vm, search.asked, <Value>name, modules)
    return is_first_visit(vm, <Collection*>modules, module)


cdef Value resolve_through_stars(Isolate* vm, Module* module, String* name, Search* search) except NULL nogil:
    cdef const ModuleInterfaceEntry* entry
    cdef Value result = UNDEFINED, found
    cdef bint has_asked = False
    cdef uint32_t index
    poll_isolate(vm, entry_count(module))
    for index in range(entry_count(module)):
        entry = &interface_of_module(module).entries[index]
        if entry.kind != MODULE_EXPORT_STAR:
            continue
        if not has_asked and not is_new_question(vm, search, module, name):
            return UNDEFINED
        has_asked = True
        found = resolve_export(vm, requested_by(module, entry), name, search)
        if found != UNDEFINED:
            if found == NULL_VALUE or (result != UNDEFINED and result != found):
                return NULL_VALUE
            result = found
    return result


cdef Value resolve_foreign_export(
    Isolate* vm, Module* module, String* name, Value found, Search* search
) except NULL nogil:
    if found != HOLE:
        if search.runs_getter and (<Box*>found).value == HOLE and not has_unknown_exports(module):
            read_deferred_export(vm, module, name, <Box*>found)
        return found
    if search.misses == NULL:
        search.misses = new_array(vm)
    array_push(vm, search.misses, <Value>module)
    array_push(vm, search.misses, <Value>name)
    return UNDEFINED


cdef Value resolve_export(Isolate* vm, Module* module, String* name, Search* search) except NULL nogil:
    # https://tc39.es/ecma262/#sec-resolveexport
    check_recursion(vm)
    poll_isolate(vm, 1)
    cdef Value found = collection_get(vm, module.exports, <Value>name)
    if module.body == NULL:
        return resolve_foreign_export(vm, module, name, found, search)
    if found == HOLE:
        if name == <String*>NAME_default or not module.has_star_exports:
            return UNDEFINED
        return resolve_through_stars(vm, module, name, search)
    if not is_int(found):
        return found
    cdef const ModuleInterfaceEntry* entry = &interface_of_module(module).entries[as_int(found)]
    if entry.kind == MODULE_EXPORT_NAMESPACE:
        return <Value>namespace_box(vm, requested_by(module, entry))
    if not is_new_question(vm, search, module, name):
        return UNDEFINED
    return resolve_export(vm, requested_by(module, entry), intern_text(vm, entry.import_name), search)


cdef Value resolve_module_export(Isolate* vm, Module* module, String* name, bint runs_getter) except NULL nogil:
    cdef Search search = Search(NULL, NULL, runs_getter)
    return resolve_export(vm, module, name, &search)


cdef Array* exported_names(Isolate* vm, Module* module, bint* is_complete) except NULL nogil:
    # https://tc39.es/ecma262/#sec-getexportednames
    cdef Collection* visited = new_internal_map(vm)
    cdef Collection* seen = new_internal_map(vm)
    cdef Array* names = new_array(vm)
    cdef TableCursor modules = start_cursor(visited), exports
    cdef TableEntry* item
    cdef uint32_t index
    cdef Value name
    is_complete[0] = True
    is_first_visit(vm, visited, module)
    while advance_cursor(&modules, &item):
        module = <Module*>item.value
        poll_isolate(vm, 1 + entry_count(module))
        if has_unknown_exports(module):
            is_complete[0] = False
        exports = start_cursor(module.exports)
        while advance_cursor(&exports, &item):
            name = item.key
            if collection_put(vm, seen, name, UNDEFINED):
                array_push(vm, names, name)
        for index in range(entry_count(module)):
            if interface_of_module(module).entries[index].kind == MODULE_EXPORT_STAR:
                is_first_visit(vm, visited, requested_by(module, &interface_of_module(module).entries[index]))
    return names


cdef Value find_import(Isolate* vm, Module* module, uint32_t number, bint subscribes) except NULL nogil:
    """As resolve_module_export for an entry, or the hole if a foreign module that has yet to run may have it."""
    cdef const ModuleInterfaceEntry* entry = &interface_of_module(module).entries[number]
    cdef Search search = Search(NULL, NULL, True)
    cdef Value found = resolve_export(vm, requested_by(module, entry), intern_text(vm, entry.import_name), &search)
    cdef Module* foreign
    cdef uint32_t index
    if found != UNDEFINED or search.misses == NULL:
        return found
    for index in range(0, search.misses.count, 2):
        foreign = <Module*>search.misses.items[index]
        if has_unknown_exports(foreign):
            found = HOLE
            if subscribes:
                subscribe(vm, foreign, module, number)
    for index in range(0, search.misses.count, 2):
        if found == UNDEFINED:
            found = unlisted_export(vm, <Module*>search.misses.items[index], <String*>search.misses.items[index + 1])
    return found


cdef int subscribe(Isolate* vm, Module* foreign, Module* importer, uint32_t number) except -1 nogil:
    importer.has_provisional_imports = True
    if foreign.importers == NULL:
        store(vm, foreign, &foreign.importers, new_array(vm))
    array_push(vm, foreign.importers, <Value>importer)
    return array_push(vm, foreign.importers, from_int(number))


cdef int settle_importers(Isolate* vm, Module* foreign) except -1 nogil:
    cdef Array* importers = foreign.importers
    cdef const ModuleInterfaceEntry* entry
    cdef Module* importer
    cdef uint32_t index, number
    cdef Value found
    cdef Box* box
    store(vm, foreign, &foreign.importers, NULL)
    for index in range(0, 0 if importers == NULL else importers.count, 2):
        importer, number = <Module*>importers.items[index], as_int(importers.items[index + 1])
        entry = &interface_of_module(importer).entries[number]
        if entry.kind == MODULE_IMPORT and importer.body.scope.slots[entry.slot] != HOLE:
            found = find_import(vm, importer, number, False)
            box = <Box*>importer.body.scope.slots[entry.slot]
            if found != HOLE and not is_nullish(found) and box.value == HOLE:
                set_box(vm, box, (<Box*>found).value)
    return 0


cdef int check_imports(Isolate* vm, Module* module) except -1 nogil:
    cdef uint32_t number
    for number in range(entry_count(module)):
        if interface_of_module(module).entries[number].kind in (MODULE_IMPORT, MODULE_EXPORT_INDIRECT):
            require_export(vm, module, number, False)
    return 0


cdef Value require_export(Isolate* vm, Module* module, uint32_t number, bint subscribes) except NULL nogil:
    cdef const ModuleInterfaceEntry* entry = &interface_of_module(module).entries[number]
    cdef Value box = find_import(vm, module, number, subscribes)
    if not is_nullish(box):
        return box
    # What TypeScript exports again may be a type, of which nothing is left.
    if box == UNDEFINED and entry.kind == MODULE_EXPORT_INDIRECT:
        if template_source(<FunctionTemplate*>module.body.code.template).is_typescript:
            return HOLE
    cdef String* name = intern_text(vm, entry.import_name)
    cdef String* specifier = intern_text(vm, interface_of_module(module).requests[entry.request].specifier)
    return throw_missing_export(vm, specifier, name, box == NULL_VALUE)


cdef Value throw_missing_export(Isolate* vm, String* specifier, String* name, bint is_ambiguous) except NULL nogil:
    cdef const char* message = "The requested module '%t' does not provide an export named '%t'"
    if is_ambiguous:
        message = "The requested module '%t' contains conflicting star exports for name '%t'"
    return throw_syntax_error(vm, message, specifier, name)


cdef int bind_imports(Isolate* vm, Module* module) except -1 nogil:
    # https://tc39.es/ecma262/#sec-source-text-module-record-initialize-environment
    cdef Scope* scope = module.body.scope
    cdef Value box
    cdef const ModuleInterfaceEntry* entry
    cdef uint32_t index
    for index in range(entry_count(module)):
        entry = &interface_of_module(module).entries[index]
        if entry.kind == MODULE_IMPORT:
            box = require_export(vm, module, index, True)
            store(vm, scope, &scope.slots[entry.slot], <Value>new_box(vm, HOLE, 0) if box == HOLE else box)
        elif entry.kind == MODULE_IMPORT_NAMESPACE:
            store(vm, scope, &scope.slots[entry.slot], namespace_box(vm, requested_by(module, entry)))
        elif entry.kind == MODULE_EXPORT_INDIRECT:
            # Keeping the answer makes a long chain of re-exports cost no more than its length.
            box = require_export(vm, module, index, True)
            if box != HOLE:
                collection_put(vm, module.exports, <Value>intern_text(vm, entry.export_name), box)
    return 0


cdef int link_module(Isolate* vm, Module* module) except -1 nogil:
    # https://tc39.es/ecma262/#sec-moduledeclarationlinking
    if module.status != MODULE_UNLINKED:
        return 0
    cdef Array* modules = load_graph(vm, module)
    cdef uint32_t index
    for index in reversed(range(modules.count)):
        bind_imports(vm, <Module*>modules.items[index])
    for index in range(modules.count):
        module = <Module*>modules.items[index]
        # The host may have linked and run it while loading another.
        if module.status == MODULE_UNLINKED:
            call1(vm, <Value>module.body, UNDEFINED, FALSE)
    for index in range(modules.count):
        module = <Module*>modules.items[index]
        module.status = max(module.status, <int>MODULE_LINKED)
    return 0

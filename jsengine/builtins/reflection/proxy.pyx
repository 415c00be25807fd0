"""The Proxy constructor: https://tc39.es/ecma262/#sec-proxy-objects"""

from jsengine.builtins.define cimport define_constructor, define_method, require_new
from jsengine.heap.core_cells_gen cimport Key, NativeFunction, Object, Proxy, Value
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport PROXY_CONSTRUCTOR
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport NAME_proxy, NAME_revoke
from jsengine.objects.object cimport add_property, new_plain_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.runtime.behaviours.proxy_object cimport new_proxy


cdef Value construct_proxy(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-proxy-target-handler
    require_new(vm, args)
    return <Value>new_proxy(vm, argument(args, 0), argument(args, 1))


cdef Value revoke(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Proxy* proxy = <Proxy*>(<NativeFunction*>args.callee).captures[0]
    proxy.target = NULL
    proxy.handler = NULL
    return UNDEFINED


cdef Value revocable(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-proxy.revocable
    cdef Value proxy = <Value>new_proxy(vm, argument(args, 0), argument(args, 1))
    cdef NativeFunction* revoker = new_native_function(vm, revoke, <Key>EMPTY_STRING, 0, 1)
    revoker.captures[0] = proxy
    cdef Object* result = new_plain_object(vm)
    add_property(vm, result, NAME_proxy, proxy, DEFAULT_ATTRIBUTES)
    add_property(vm, result, NAME_revoke, <Value>revoker, DEFAULT_ATTRIBUTES)
    return <Value>result


cdef void install_proxy(Isolate* vm) noexcept nogil:
    cdef Object* constructor = define_constructor(vm, PROXY_CONSTRUCTOR, "Proxy", construct_proxy, 2, NULL)
    define_method(vm, constructor, "revocable", revocable, 2)

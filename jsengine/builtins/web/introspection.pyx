"""What `inspect`, `util.types`, `assert` and `structuredClone` must see of an object without running any script."""

from libc.stdint cimport uint32_t

from jsengine.builtins.define cimport define_method
from jsengine.bytecode.format cimport FUNCTION_ASYNC, FUNCTION_GENERATOR, FunctionTemplate
from jsengine.heap.arguments_cells_gen cimport KIND_MAPPED_ARGUMENTS
from jsengine.heap.builtins_cells_gen cimport CallSite, KIND_CALL_SITE
from jsengine.heap.collections_cells_gen cimport (
    CollectionIterator, KIND_MAP, KIND_MAP_ITERATOR, KIND_SET, KIND_SET_ITERATOR, KIND_WEAK_MAP, KIND_WEAK_SET,
)
from jsengine.heap.core_cells_gen cimport (
    Array, Function, KIND_ARGUMENTS, KIND_ARRAY, KIND_ARRAY_BUFFER, KIND_ASYNC_GENERATOR, KIND_BIGINT_OBJECT,
    KIND_BOOLEAN_OBJECT, KIND_DATA_VIEW, KIND_ERROR, KIND_FUNCTION, KIND_GENERATOR, KIND_NUMBER_OBJECT, KIND_OBJECT,
    KIND_PROXY, KIND_SHARED_ARRAY_BUFFER, KIND_STRING_OBJECT, KIND_SYMBOL_OBJECT, KIND_TYPED_ARRAY, Key, Object, Proxy,
    Shape, Value, Wrapper,
)
from jsengine.heap.host_cells_gen cimport KIND_HOST_INSTANCE, KIND_HOST_LIST, KIND_HOST_RECORD, KIND_HOST_SET
from jsengine.heap.modules_cells_gen cimport KIND_MODULE_NAMESPACE
from jsengine.heap.numbers_cells_gen cimport KIND_DATE
from jsengine.heap.promises_cells_gen cimport KIND_PROMISE, Promise
from jsengine.heap.text_cells_gen cimport KIND_REGEXP
from jsengine.heap.value cimport NULL_VALUE, UNDEFINED, from_bool, from_int, has_kind, is_object
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.intrinsics_gen cimport MAP_ITERATOR_SHAPE, SET_ITERATOR_SHAPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic
from jsengine.objects.names_gen cimport (
    NAME_Arguments, NAME_Array, NAME_ArrayBuffer, NAME_AsyncFunction, NAME_AsyncGeneratorFunction, NAME_BigInt,
    NAME_Boolean, NAME_DataView, NAME_Date, NAME_Error, NAME_Function, NAME_Generator, NAME_GeneratorFunction,
    NAME_Host, NAME_Map, NAME_MapIterator, NAME_Module, NAME_Number, NAME_Object, NAME_Other, NAME_Promise, NAME_Proxy,
    NAME_RegExp, NAME_Set, NAME_SetIterator, NAME_SharedArrayBuffer, NAME_String, NAME_Symbol, NAME_TypedArray,
    NAME_WeakMap, NAME_WeakSet, PRIVATE_former_prototype,
)
from jsengine.objects.object cimport get_private, new_object_with_shape
from jsengine.objects.string cimport new_string
from jsengine.runtime.behaviours.internal_methods cimport append_named_keys
from jsengine.runtime.data.bulk_iteration cimport COLLECTION_ENTRIES
from jsengine.runtime.execution.promise cimport PROMISE_PENDING
from jsengine.runtime.operations.conversions cimport to_object
from jsengine.runtime.stack_format cimport FrameLocation, captured_frame, locate_frame
from jsengine.runtime.stack_trace cimport CapturedFrame, is_wasm_frame
from jsengine.syntax.source cimport source_line_at


cdef Key kind_name(int kind) noexcept nogil:
    if kind in (KIND_OBJECT, KIND_HOST_RECORD):
        return NAME_Object
    elif kind in (KIND_ARRAY, KIND_HOST_LIST):
        return NAME_Array
    elif kind in (KIND_ARGUMENTS, KIND_MAPPED_ARGUMENTS):
        return NAME_Arguments
    elif kind in (KIND_GENERATOR, KIND_ASYNC_GENERATOR):
        return NAME_Generator
    elif kind == KIND_TYPED_ARRAY:
        return NAME_TypedArray
    elif kind == KIND_ARRAY_BUFFER:
        return NAME_ArrayBuffer
    elif kind == KIND_SHARED_ARRAY_BUFFER:
        return NAME_SharedArrayBuffer
    elif kind == KIND_DATA_VIEW:
        return NAME_DataView
    elif kind == KIND_ERROR:
        return NAME_Error
    elif kind == KIND_DATE:
        return NAME_Date
    elif kind == KIND_REGEXP:
        return NAME_RegExp
    elif kind == KIND_PROMISE:
        return NAME_Promise
    elif kind == KIND_PROXY:
        return NAME_Proxy
    elif kind == KIND_MAP:
        return NAME_Map
    elif kind == KIND_SET:
        return NAME_Set
    elif kind == KIND_MAP_ITERATOR:
        return NAME_MapIterator
    elif kind == KIND_SET_ITERATOR:
        return NAME_SetIterator
    elif kind == KIND_WEAK_MAP:
        return NAME_WeakMap
    elif kind == KIND_WEAK_SET:
        return NAME_WeakSet
    elif kind == KIND_STRING_OBJECT:
        return NAME_String
    elif kind == KIND_NUMBER_OBJECT:
        return NAME_Number
    elif kind == KIND_BOOLEAN_OBJECT:
        return NAME_Boolean
    elif kind == KIND_SYMBOL_OBJECT:
        return NAME_Symbol
    elif kind == KIND_BIGINT_OBJECT:
        return NAME_BigInt
    elif kind == KIND_MODULE_NAMESPACE:
        return NAME_Module
    elif kind in (KIND_HOST_INSTANCE, KIND_HOST_SET):
        return NAME_Host
    return NAME_Other


cdef Value kind_of(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Value target = argument(args, 0)
    return <Value>kind_name((<Object*>target).kind) if is_object(target) else UNDEFINED


cdef Value function_type_of(Isolate* vm, Arguments* args) except NULL nogil:
    """The name of the constructor of such functions, and "Function" for all other values."""
    cdef uint32_t flags = 0
    if has_kind(argument(args, 0), KIND_FUNCTION):
        flags = (<FunctionTemplate*>(<Function*>args.values[0]).code.template).flags
    if flags & FUNCTION_ASYNC:
        return <Value>(NAME_AsyncGeneratorFunction if flags & FUNCTION_GENERATOR else NAME_AsyncFunction)
    return <Value>(NAME_GeneratorFunction if flags & FUNCTION_GENERATOR else NAME_Function)


cdef inline Value object_or_null(Object* target) noexcept nogil:
    return <Value>target if target != NULL else NULL_VALUE


cdef Value copy_of_iterator(Isolate* vm, CollectionIterator* iterator) noexcept nogil:
    cdef int shape = MAP_ITERATOR_SHAPE if iterator.kind == KIND_MAP_ITERATOR else SET_ITERATOR_SHAPE
    cdef CollectionIterator* copy = <CollectionIterator*>new_object_with_shape(vm, <Shape*>intrinsic(vm, shape))
    copy.table = iterator.table
    copy.position = iterator.position
    copy.view = iterator.view
    return <Value>copy


cdef Value internal_slots(Isolate* vm, Arguments* args) except NULL nogil:
    """[state, result] of a promise, [target, handler] of a proxy, [primitive] of a wrapper, [former prototype] of
    an instance that has lost it, or, of the iterator of a Map or Set, [a copy, whether it gives pairs]."""
    cdef Value target = argument(args, 0)
    cdef Array* slots = new_array(vm)
    if has_kind(target, KIND_PROMISE):
        array_push(vm, slots, from_int((<Promise*>target).state))
        if (<Promise*>target).state != PROMISE_PENDING:
            array_push(vm, slots, (<Promise*>target).result)
    elif has_kind(target, KIND_PROXY):
        array_push(vm, slots, object_or_null((<Proxy*>target).target))
        array_push(vm, slots, object_or_null((<Proxy*>target).handler))
    elif has_kind(target, KIND_MAP_ITERATOR) or has_kind(target, KIND_SET_ITERATOR):
        array_push(vm, slots, copy_of_iterator(vm, <CollectionIterator*>target))
        array_push(vm, slots, from_bool((<CollectionIterator*>target).view == COLLECTION_ENTRIES))
    elif is_object(target) and KIND_STRING_OBJECT <= (<Object*>target).kind <= KIND_BIGINT_OBJECT:
        array_push(vm, slots, (<Wrapper*>target).primitive)
    elif has_kind(target, KIND_OBJECT) and get_private(<Object*>target, PRIVATE_former_prototype) != NULL:
        array_push(vm, slots, get_private(<Object*>target, PRIVATE_former_prototype))
    return <Value>slots


cdef Value named_keys(Isolate* vm, Arguments* args) except NULL nogil:
    """The own keys of an array, typed array or String that are no indices, in time that its length does not affect."""
    return <Value>append_named_keys(vm, to_object(vm, argument(args, 0)), new_array(vm))


cdef Value source_line_of(Isolate* vm, Arguments* args) except NULL nogil:
    """The line of source that a CallSite is in."""
    if not has_kind(argument(args, 0), KIND_CALL_SITE):
        return UNDEFINED
    cdef CallSite* site = <CallSite*>args.values[0]
    cdef CapturedFrame* frame = captured_frame(site.frames, site.index)
    if is_wasm_frame(frame):
        return UNDEFINED
    cdef FrameLocation location = locate_frame(frame)
    return <Value>new_string(vm, source_line_at(location.source, location.position))


cdef void define_introspection_functions(Isolate* vm, Object* holder) noexcept nogil:
    define_method(vm, holder, "kindOf", kind_of, 1)
    define_method(vm, holder, "functionTypeOf", function_type_of, 1)
    define_method(vm, holder, "internalSlots", internal_slots, 1)
    define_method(vm, holder, "namedKeys", named_keys, 1)
    define_method(vm, holder, "sourceLineOf", source_line_of, 1)

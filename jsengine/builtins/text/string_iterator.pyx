"""String iterators: https://tc39.es/ecma262/#sec-string-iterator-objects"""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.base.text cimport is_lead_surrogate, text_at, text_code_point_at
from jsengine.builtins.control.iterator_prototype cimport define_iterator_prototype
from jsengine.builtins.text.string_support cimport this_string
from jsengine.heap.core_cells_gen cimport Object, Shape, String, Value
from jsengine.heap.text_cells_gen cimport KIND_STRING_ITERATOR, StringIterator
from jsengine.heap.value cimport HOLE, has_kind
from jsengine.objects.intrinsics_gen cimport STRING_ITERATOR_PROTOTYPE, STRING_ITERATOR_SHAPE
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic, set_intrinsic
from jsengine.objects.object cimport new_object_with_shape
from jsengine.objects.shape cimport root_shape
from jsengine.objects.string cimport flatten, substring, text_of, unit_string
from jsengine.runtime.errors cimport throw_type_error


cdef Value iterate_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator%
    cdef String* subject = this_string(vm, args)
    cdef Shape* shape = <Shape*>intrinsic(vm, STRING_ITERATOR_SHAPE)
    cdef StringIterator* iterator = <StringIterator*>new_object_with_shape(vm, shape)
    iterator.subject = subject
    return <Value>iterator


cdef Value step_string_iterator(Isolate* vm, Value receiver) except NULL nogil:
    if not has_kind(receiver, KIND_STRING_ITERATOR):
        return throw_type_error(vm, "Method next called on incompatible receiver %v", receiver)
    cdef StringIterator* iterator = <StringIterator*>receiver
    cdef String* subject = iterator.subject
    cdef uint32_t start = iterator.position
    if subject == NULL or start == subject.length:
        iterator.subject = NULL
        return HOLE
    cdef uint16_t unit = text_at(text_of(flatten(vm, subject)), start)
    iterator.position += 1
    if is_lead_surrogate(unit) and text_code_point_at(text_of(subject), start) > 0xFFFF:
        iterator.position += 1
        return <Value>substring(vm, subject, start, iterator.position)
    return <Value>unit_string(vm, unit)


cdef void install_string_iterator(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_iterator_prototype(
        vm, STRING_ITERATOR_PROTOTYPE, "String Iterator", step_string_iterator
    )
    set_intrinsic(vm, STRING_ITERATOR_SHAPE, root_shape(vm, prototype, KIND_STRING_ITERATOR, 0))

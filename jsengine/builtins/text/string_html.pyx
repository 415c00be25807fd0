"""Annex B's HTML methods: https://tc39.es/ecma262/#sec-additional-properties-of-the-string.prototype-object"""

from libc.stdint cimport uint32_t

from jsengine.base.text cimport Text, text_at
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.text.string_support cimport append_part, string_argument, this_string
from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.objects.isolate cimport Arguments, Isolate, poll_isolate
from jsengine.objects.string cimport text_of
from jsengine.objects.string_builder cimport StringBuilder, append_ascii, append_unit, finish_string, start_string

cdef struct HtmlMethod:
    const char* name
    const char* tag
    const char* attribute

cdef enum:
    METHOD_COUNT = 13

# A method's variant is its row.
cdef const char** METHOD_TABLE = [
    "anchor", "a", "name",
    "big", "big", NULL,
    "blink", "blink", NULL,
    "bold", "b", NULL,
    "fixed", "tt", NULL,
    "fontcolor", "font", "color",
    "fontsize", "font", "size",
    "italics", "i", NULL,
    "link", "a", "href",
    "small", "small", NULL,
    "strike", "strike", NULL,
    "sub", "sub", NULL,
    "sup", "sup", NULL,
]


cdef int append_attribute(StringBuilder* builder, const char* name, Text value) except -1 nogil:
    cdef uint32_t index
    append_unit(builder, c' ')
    append_ascii(builder, name)
    append_ascii(builder, '="')
    for index in range(value.length):
        poll_isolate(builder.vm, 1)
        if text_at(value, index) == c'"':
            append_ascii(builder, "&quot;")
        else:
            append_unit(builder, text_at(value, index))
    return append_unit(builder, c'"')


cdef Value create_html(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createhtml
    cdef HtmlMethod* method = <HtmlMethod*>METHOD_TABLE + variant_of(args)
    cdef String* content = this_string(vm, args)
    cdef StringBuilder builder
    start_string(&builder, vm)
    append_unit(&builder, c'<')
    append_ascii(&builder, method.tag)
    if method.attribute != NULL:
        append_attribute(&builder, method.attribute, text_of(string_argument(vm, args, 0)))
    append_unit(&builder, c'>')
    append_part(&builder, content, 0, content.length)
    append_ascii(&builder, "</")
    append_ascii(&builder, method.tag)
    append_unit(&builder, c'>')
    return <Value>finish_string(&builder)


cdef void define_string_html_methods(Isolate* vm, Object* prototype) noexcept nogil:
    cdef HtmlMethod* methods = <HtmlMethod*>METHOD_TABLE
    cdef int row
    for row in range(METHOD_COUNT):
        define_method(vm, prototype, methods[row].name, create_html, methods[row].attribute != NULL).variant = row

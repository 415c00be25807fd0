"""Uint8Array as base64 and hexadecimal: https://tc39.es/ecma262/#sec-additional-properties-of-uint8array"""

from libc.string cimport memset

from jsengine.base.number_text cimport CHARACTERS_PER_POLL_UNIT
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.options cimport get_choice, get_option
from jsengine.heap.core_cells_gen cimport ArrayBuffer, KIND_TYPED_ARRAY, Object, String, TypedArray, Value
from jsengine.heap.value cimport from_int64, has_kind, is_string
from jsengine.objects.intrinsics_gen cimport TYPE_ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.names_gen cimport NAME_alphabet, NAME_lastChunkHandling, NAME_omitPadding, NAME_read, NAME_written
from jsengine.objects.object cimport add_property, new_plain_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.string cimport flatten, text_of
from jsengine.runtime.behaviours.typed_array cimport (
    new_buffer_view, new_typed_array, typed_array_data, validate_typed_array,
)
from jsengine.runtime.data.array_buffer cimport FIXED_LENGTH, transfer_array_buffer
from jsengine.runtime.data.byte_codecs cimport (
    Decoder, base64_string, decode_base64, decode_hexadecimal_pairs, hexadecimal_string,
)
from jsengine.runtime.data.typed_elements cimport ELEMENT_UINT8
from jsengine.runtime.errors cimport throw_syntax_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean

cdef enum Encoding:
    BASE64
    HEXADECIMAL

cdef const char** ALPHABET_NAMES = ["base64", "base64url", NULL]
cdef const char** LAST_CHUNK_NAMES = ["loose", "strict", "stop-before-partial", NULL]


# Arguments

cdef TypedArray* this_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    if not has_kind(args.this, KIND_TYPED_ARRAY) or (<TypedArray*>args.this).element_type != ELEMENT_UINT8:
        throw_type_error(vm, "this is not a Uint8Array.")
    return <TypedArray*>args.this


cdef int start_decoder(Isolate* vm, Arguments* args, Decoder* decoder) except -1 nogil:
    if not is_string(argument(args, 0)):
        throw_type_error(vm, "%v is not a string", argument(args, 0))
    memset(decoder, 0, sizeof(Decoder))
    decoder.vm = vm
    decoder.text = text_of(flatten(vm, <String*>argument(args, 0)))
    if variant_of(args) == BASE64:
        decoder.alphabet = get_choice(vm, argument(args, 1), NAME_alphabet, ALPHABET_NAMES, TYPE_ERROR_PROTOTYPE)
        decoder.last_chunk = get_choice(
            vm, argument(args, 1), NAME_lastChunkHandling, LAST_CHUNK_NAMES, TYPE_ERROR_PROTOTYPE
        )
    return 0


# Decoding

cdef int decode_hexadecimal(Decoder* decoder) except -1 nogil:
    # https://tc39.es/ecma262/#sec-fromhex
    if decoder.text.length % 2 or not decode_hexadecimal_pairs(decoder):
        throw_syntax_error(decoder.vm, "Input string must contain hex characters in even length")
    return 0


cdef int decode_into(Decoder* decoder, int encoding, TypedArray* array) except -1 nogil:
    decoder.room = validate_typed_array(decoder.vm, array)
    decoder.out = typed_array_data(array)
    poll_isolate(decoder.vm, decoder.text.length // CHARACTERS_PER_POLL_UNIT)
    return decode_base64(decoder) if encoding == BASE64 else decode_hexadecimal(decoder)


cdef Value from_text(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-uint8array.frombase64 and fromHex
    cdef Decoder decoder
    start_decoder(vm, args, &decoder)
    # One byte to spare, so that the decoder reads to the end of the text.
    cdef size_t length = decoder.text.length
    cdef size_t room = 1 + (length * 3 // 4 if variant_of(args) == BASE64 else length // 2)
    cdef TypedArray* scratch = new_typed_array(vm, ELEMENT_UINT8, room, NULL)
    decode_into(&decoder, variant_of(args), scratch)
    cdef ArrayBuffer* buffer = transfer_array_buffer(vm, scratch.buffer, decoder.written, FIXED_LENGTH)
    return <Value>new_buffer_view(
        vm, KIND_TYPED_ARRAY, scratch.shape.prototype, ELEMENT_UINT8, buffer, 0, decoder.written
    )


cdef Value set_from_text(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-uint8array.prototype.setfrombase64 and setFromHex
    cdef Decoder decoder
    cdef TypedArray* array = this_bytes(vm, args)
    start_decoder(vm, args, &decoder)
    decode_into(&decoder, variant_of(args), array)
    cdef Object* result = new_plain_object(vm)
    add_property(vm, result, NAME_read, from_int64(decoder.read), DEFAULT_ATTRIBUTES)
    add_property(vm, result, NAME_written, from_int64(decoder.written), DEFAULT_ATTRIBUTES)
    return <Value>result


# Encoding

cdef Value to_base64(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64
    cdef TypedArray* array = this_bytes(vm, args)
    cdef int alphabet = get_choice(vm, argument(args, 0), NAME_alphabet, ALPHABET_NAMES, TYPE_ERROR_PROTOTYPE)
    cdef bint omits_padding = to_boolean(get_option(vm, argument(args, 0), NAME_omitPadding))
    cdef size_t length = validate_typed_array(vm, array)
    return <Value>base64_string(vm, typed_array_data(array), length, alphabet, omits_padding)


cdef Value to_hex(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-uint8array.prototype.tohex
    cdef TypedArray* array = this_bytes(vm, args)
    cdef size_t length = validate_typed_array(vm, array)
    return <Value>hexadecimal_string(vm, typed_array_data(array), length)


cdef void define_uint8_array_methods(Isolate* vm, Object* constructor, Object* prototype) noexcept nogil:
    define_method(vm, constructor, "fromBase64", from_text, 1).variant = BASE64
    define_method(vm, constructor, "fromHex", from_text, 1).variant = HEXADECIMAL
    define_method(vm, prototype, "setFromBase64", set_from_text, 1).variant = BASE64
    define_method(vm, prototype, "setFromHex", set_from_text, 1).variant = HEXADECIMAL
    define_method(vm, prototype, "toBase64", to_base64, 0)
    define_method(vm, prototype, "toHex", to_hex, 0)

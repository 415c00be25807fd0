"""What each realm and each isolate keeps.

A realm's intrinsics come in groups, named after the module of builtins/ that makes them. The first use of one, or of
a global that stands for one, calls that module's `install_<module>(vm)`. An intrinsic may be any value or cell: a
shape, say, or a realm's mutable state. `NAME=Global` also makes it a property of the global object.
"""

import re

ERROR_TYPES = ("Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError")
# In the order of ElementType, by which their intrinsics are found.
ELEMENT_TYPES = "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64".split()
# In the order of their kinds, likewise.
TEMPORAL_KINDS = (
    "PLAIN_DATE PLAIN_DATE_TIME PLAIN_YEAR_MONTH PLAIN_MONTH_DAY ZONED_DATE_TIME PLAIN_TIME INSTANT DURATION".split()
)


def classes(*names: str) -> str:
    """A global constructor and a prototype for each name: TYPE_ERROR_CONSTRUCTOR and TYPE_ERROR_PROTOTYPE, say."""
    words = [re.sub(r"(?<=.)(?=[A-Z][a-z])", "_", name).upper() for name in names]
    return " ".join(f"{word}_CONSTRUCTOR={name} {word}_PROTOTYPE" for word, name in zip(words, names, strict=True))


# Installed with the realm. Their prototypes exist, empty, before that.
EAGER_GROUPS = ("fundamental.object_constructor", "fundamental.function_constructor", "indexed.array_constructor")

GROUPS = {
    "realm": "NATIVE_FUNCTION_SHAPE",
    "fundamental.object_constructor": "OBJECT_FUNCTION=Object OBJECT_PROTOTYPE DESCRIPTOR_FIELDS_WATCHPOINT",
    "fundamental.function_constructor": (
        "FUNCTION_FUNCTION=Function FUNCTION_PROTOTYPE THROW_TYPE_ERROR FUNCTION_HAS_INSTANCE FUNCTION_CALL "
        "FUNCTION_APPLY"
    ),
    "indexed.array_constructor": f"{classes('Array')} ARRAY_VALUES ARRAY_TO_STRING ARRAY_SPECIES_WATCHPOINT",
    "indexed.array_iterator": "ARRAY_ITERATOR_PROTOTYPE ARRAY_ITERATOR_SHAPE ARRAY_ITERATOR_NEXT",
    "fundamental.error": f"{classes(*ERROR_TYPES, 'AggregateError', 'SuppressedError')} ERROR_STACK_ACCESSOR",
    "fundamental.call_site": "CALL_SITE_PROTOTYPE",
    "fundamental.symbol": classes("Symbol"),
    "fundamental.boolean": classes("Boolean"),
    "reflection.reflect": "REFLECT_OBJECT=Reflect",
    "reflection.proxy": "PROXY_CONSTRUCTOR=Proxy",
    #
    "global_object.global_eval": "EVAL_FUNCTION=eval",
    "arguments_shapes": "STRICT_ARGUMENTS_SHAPE SLOPPY_ARGUMENTS_SHAPE MAPPED_ARGUMENTS_SHAPE STRICT_CALLEE_ACCESSOR",
    #
    "text.string_constructor": classes("String"),
    "text.regexp_constructor": "REGEXP_CONSTRUCTOR=RegExp REGEXP_PROTOTYPE REGEXP_STATE",
    "text.string_iterator": "STRING_ITERATOR_PROTOTYPE STRING_ITERATOR_SHAPE",
    "text.regexp_iterator": "REGEXP_ITERATOR_PROTOTYPE",
    "global_object.uri": "DECODE_URI=decodeURI DECODE_URI_COMPONENT=decodeURIComponent ENCODE_URI=encodeURI "
    "ENCODE_URI_COMPONENT=encodeURIComponent GLOBAL_ESCAPE=escape GLOBAL_UNESCAPE=unescape",
    #
    "numbers.number": classes("Number"),
    "numbers.bigint": "BIGINT_CONSTRUCTOR=BigInt BIGINT_PROTOTYPE",
    "global_object.number_functions": "PARSE_INT=parseInt PARSE_FLOAT=parseFloat GLOBAL_IS_NAN=isNaN "
    "GLOBAL_IS_FINITE=isFinite",
    "numbers.math": "MATH_OBJECT=Math",
    "numbers.date": classes("Date"),
    "temporal.temporal_namespace": "TEMPORAL_OBJECT=Temporal TEMPORAL_NOW "
    + " ".join(f"TEMPORAL_{name}_{part}" for part in ("CONSTRUCTOR", "PROTOTYPE", "SHAPE") for name in TEMPORAL_KINDS),
    "structured.json": "JSON_OBJECT=JSON JSON_SHAPES",
    "structured.array_buffer": classes("ArrayBuffer", "SharedArrayBuffer"),
    "indexed.typed_array_constructor": "TYPED_ARRAY_CONSTRUCTOR TYPED_ARRAY_PROTOTYPE "
    + classes(*(f"{name}Array" for name in ELEMENT_TYPES)),
    "structured.data_view": classes("DataView"),
    "structured.atomics": "ATOMICS_OBJECT=Atomics",
    #
    "control.iterator_prototype": "ITERATOR_PROTOTYPE ITERATOR_CONSTRUCTOR=Iterator",
    "control.iterator_helper": "ITERATOR_HELPER_PROTOTYPE WRAPPED_ITERATOR_PROTOTYPE",
    "keyed.map": f"{classes('Map')} MAP_SHAPE",
    "keyed.set": f"{classes('Set')} SET_SHAPE",
    "keyed.collection_iterator": "MAP_ITERATOR_PROTOTYPE MAP_ITERATOR_SHAPE SET_ITERATOR_PROTOTYPE SET_ITERATOR_SHAPE",
    "keyed.weak_collections": classes("WeakMap", "WeakSet"),
    "memory.weak_references": classes("WeakRef", "FinalizationRegistry"),
    "control.promise_constructor": f"{classes('Promise')} PROMISE_SHAPE PROMISE_THEN PROMISE_RESOLVE "
    "PROMISE_WATCHPOINT PROMISE_SPECIES PROMISE_UNTOUCHED ASYNC_CALL_SHAPE",
    "control.generator": "GENERATOR_FUNCTION_CONSTRUCTOR GENERATOR_FUNCTION_PROTOTYPE GENERATOR_PROTOTYPE",
    "control.async_function": "ASYNC_FUNCTION_CONSTRUCTOR ASYNC_FUNCTION_PROTOTYPE",
    "control.async_generator": "ASYNC_GENERATOR_FUNCTION_CONSTRUCTOR ASYNC_GENERATOR_FUNCTION_PROTOTYPE "
    "ASYNC_GENERATOR_PROTOTYPE",
    "control.async_iterator": "ASYNC_ITERATOR_PROTOTYPE ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE",
    "control.disposable_stack": classes("DisposableStack", "AsyncDisposableStack"),
    "module_registry": "MODULE_REGISTRY",
    #
    "intl.environment": "ENVIRONMENT",
    "intl.intl_object": "INTL_OBJECT=Intl",
    "intl.instances": "INTL_FALLBACK_SYMBOL",
    **{
        f"intl.{name.lower()}": f"INTL_{name}_CONSTRUCTOR INTL_{name}_PROTOTYPE"
        for name in "COLLATOR DATE_TIME_FORMAT DISPLAY_NAMES DURATION_FORMAT LIST_FORMAT LOCALE NUMBER_FORMAT "
        "PLURAL_RULES RELATIVE_TIME_FORMAT".split()
    },
    "intl.segmenter": "INTL_SEGMENTER_CONSTRUCTOR INTL_SEGMENTER_PROTOTYPE INTL_SEGMENTS_PROTOTYPE "
    "INTL_SEGMENT_ITERATOR_PROTOTYPE INTL_SEGMENT_SHAPE INTL_WORD_SHAPE",
}

# The group of wasm/namespace.pyx, which lies above builtins/ and so registers itself.
WASM_GROUP = "WASM_NAMESPACE=WebAssembly WASM_JS_TAG " + " ".join(
    f"WASM_{name}_CONSTRUCTOR WASM_{name}_PROTOTYPE"
    for name in (
        "MODULE INSTANCE MEMORY TABLE GLOBAL TAG EXCEPTION SUSPENDING COMPILE_ERROR LINK_ERROR RUNTIME_ERROR "
        "SUSPEND_ERROR"
    ).split()
)

# Values that an isolate keeps alive; each is NULL at first.
ROOTS = (
    "ROOT_NUMBER_STRINGS",
    "ROOT_SYMBOL_REGISTRY",
    "ROOT_JOIN_STACK",
    "ROOT_PREPARING_STACK",
    "ROOT_TIME_ZONES",
    "ROOT_RECENT_ZONES",
    "ROOT_INTL_SERVICES",
    "ROOT_ASYNC_WAITS",
    "ROOT_CANNOT_BLOCK",
    "ROOT_CLOCK",
    #
    "ROOT_JOB_QUEUE",
    "ROOT_STOPPED_FRAMES",
    "ROOT_ASYNC_MODULE_COUNT",
    #
    "ROOT_REGEXP_CACHE",
    "ROOT_COMPILED_SOURCES",
    "ROOT_WASM_TYPES",
    "ROOT_WASM_TYPE_COUNT",
    "ROOT_WASM_REVIVALS",
    "ROOT_WASM_SUSPENSION",
)

"""The operations that are too rare or too large for an opcode, which bytecode reaches through CallHelper.

The helper `name` is the function `helper_name` of its module in runtime/. It takes the isolate and one Value for each
parameter, and returns a Value. It never sees the frame: the running function and scope are passed like anything else.
A `list` is a constant Vector, and a `flag` is true or false.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Helper:
    name: str
    module: str
    parameters: tuple[str, ...]
    meaning: str


def helpers_of(module: str, *rows: tuple[str, str, str]) -> list[Helper]:
    return [Helper(name, module, tuple(parameters.split()), meaning) for name, parameters, meaning in rows]


HELPERS = (
    *helpers_of(
        "execution.bindings",
        ("check_globals", "lexical_list function_list variable_list", "throw if these cannot be declared"),
        ("declare_global_lexicals", "list constant_flag", "create uninitialized global let or const bindings"),
        ("declare_global_function", "function name deletable_flag", "CreateGlobalFunctionBinding"),
        ("declare_global_variables", "list deletable_flag", "CreateGlobalVarBinding for each name that allows it"),
        ("initialize_global", "value name", "end the dead zone of a global let or const"),
        ("hoist_global_function", "function name", "assign a block's function to the global var, if it got one"),
        ("has_global", "name", "whether the name resolves in the global environment"),
        ("delete_global", "name", "delete a name that resolves to the global environment"),
        ("global_this", "", "the `this` of a script"),
        ("create_eval_variables", "", "an object for the variables that sloppy evals add to a function"),
        ("declare_eval_variable", "variables name", "add a variable to that object unless it is there"),
        ("to_object", "value", "the binding object of a `with` statement"),
        ("has_binding", "owner name", "HasBinding of an object environment, which honours @@unscopables"),
        ("get_binding", "owner name strict_flag", "GetBindingValue of an object environment"),
        ("set_binding", "value owner name strict_flag", "SetMutableBinding of an object environment; gives value"),
    ),
    *helpers_of(
        "execution.cells",
        ("open_cell", "lexical_list variable_list", "let a cell declare these, whatever has declared them before"),
        ("define_cell_lexical", "value name constant_flag", "make or replace a global let or const; gives value"),
        ("read_cell_import", "namespace name specifier optional_flag", "that export, which must exist unless optional"),
    ),
    *helpers_of(
        "execution.evaluate",
        ("call_eval", "callee receiver arguments function scope site", "a direct eval if callee is %eval%, or a call"),
    ),
    *helpers_of(
        "behaviours.arguments",
        ("create_strict_arguments", "arguments", "an arguments object whose `callee` throws"),
        ("create_sloppy_arguments", "arguments function", "one for a sloppy function that cannot observe the mapping"),
        ("create_mapped_arguments", "arguments function scope slot_list", "one that aliases those slots of scope"),
        ("create_rest", "arguments start is_kept", "the arguments from `start` on; in that array, unless it `is_kept`"),
    ),
    *helpers_of(
        "language.classes",
        ("create_class_prototype", "heritage", "check the heritage, the hole if there is none, and inherit from it"),
        ("link_class", "constructor prototype heritage", "make the three refer to each other"),
        ("define_method", "owner key function method_flags", "define a method, getter or setter; see MethodFlag"),
        ("name_function", "function key", "give an anonymous function the name of a computed key; gives function"),
        ("create_private_name", "description", "a new private name or brand"),
        ("has_private", "owner key", "#key in owner; the key of a static method is the class itself"),
        ("prototype_of", "owner", "the base of `super`, from a home object or a derived constructor"),
        ("get_super_element", "base receiver key", "super[key]"),
        ("set_super_element", "value base receiver key strict_flag", "super[key] = value; gives value"),
        ("derived_result", "value this", "what a derived constructor gives when it returns value"),
    ),
    *helpers_of(
        "language.literals",
        ("template_object", "list", "GetTemplateObject from [cache, cooked, raw, cooked, raw, ...]"),
        ("set_literal_prototype", "owner value", "`__proto__: value` in an object literal"),
        ("copy_properties", "source", "`{...source}`"),
        ("spread_properties", "owner source", "`...source` in an object literal"),
        ("rest_properties", "source excluded", "a copy of source without the keys in the array `excluded`"),
        ("spread_elements", "array iterable", "`...iterable` in an array literal or an argument list"),
        ("check_destructurable", "value", "throw if value is nullish"),
        ("get_iterator", "iterable", "call the @@iterator method and check that it gives an object"),
        ("check_iterator_result", "result", "throw unless result is an object; gives result"),
        ("define_enum_member", "owner name value", "add it, and a number's name; gives the next member's default"),
        ("create_fault", "fault name", "the error that FAULTS lists"),
    ),
    *helpers_of(
        "language.switches",
        ("find_case", "value list", "the number of the first string of [cache, string, ...] that value is, or -1"),
    ),
    *helpers_of(
        "language.regexp_object",
        ("create_regexp", "list", "a RegExp from [pattern, flags, cache]"),
    ),
    *helpers_of(
        "execution.coroutine",
        ("create_generator", "function", "the coroutine that is also the generator or async generator object"),
        ("start_async", "function", "the coroutine of an async function, or of a module that awaits"),
        ("await_value", "coroutine value", "subscribe to value; gives what the suspending frame returns"),
        ("resolve_async", "coroutine value", "resolve the promise of an async function; gives the promise"),
        ("reject_async", "coroutine error", "reject it; gives the promise"),
    ),
    *helpers_of(
        "operations.async_iteration",
        ("get_async_iterator", "iterable", "the iterator object, a sync one wrapped; bytecode reads its `next`"),
    ),
    *helpers_of(
        "operations.disposal",
        ("create_dispose_stack", "", "the resources of one block"),
        ("add_disposable", "stack value async_flag", "AddDisposableResource; gives value"),
        ("record_dispose_error", "stack error", "the block, or an awaited disposal, threw"),
        ("dispose_resources", "stack", "dispose up to a value to await, and give it; at last throw or give the hole"),
    ),
    *helpers_of(
        "modules.modules",
        ("import_module", "function scope specifier options", "import(specifier, options); gives a promise"),
        ("import_meta", "function scope", "import.meta"),
    ),
)

# Errors that the compiler can tell will happen: the intrinsic prototype and the message, in which %t is a name.
FAULTS = {
    "CONSTANT_ASSIGNMENT": ("TYPE_ERROR_PROTOTYPE", "Assignment to constant variable."),
    "NOT_DEFINED": ("REFERENCE_ERROR_PROTOTYPE", "%t is not defined"),
    "INVALID_TARGET": ("REFERENCE_ERROR_PROTOTYPE", "Invalid left-hand side in assignment"),
    "SUPER_CALLED_TWICE": ("REFERENCE_ERROR_PROTOTYPE", "Super constructor may only be called once"),
    "SUPER_DELETED": ("REFERENCE_ERROR_PROTOTYPE", "Unsupported reference to 'super'"),
    "PRIVATE_STATIC_RECEIVER": ("TYPE_ERROR_PROTOTYPE", "Receiver must be the class that declares '%t'"),
    "PRIVATE_METHOD_WRITE": ("TYPE_ERROR_PROTOTYPE", "Private method '%t' is not writable"),
    "PRIVATE_WITHOUT_GETTER": ("TYPE_ERROR_PROTOTYPE", "'%t' was defined without a getter"),
    "PRIVATE_WITHOUT_SETTER": ("TYPE_ERROR_PROTOTYPE", "'%t' was defined without a setter"),
    "ITERATOR_WITHOUT_THROW": ("TYPE_ERROR_PROTOTYPE", "The iterator does not provide a 'throw' method"),
}

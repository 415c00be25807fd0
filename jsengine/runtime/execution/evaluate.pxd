"""Compiling source text in an isolate, and running it.

A SyntaxError from here records where it is in PRIVATE_syntax_filename, PRIVATE_syntax_line and PRIVATE_syntax_column,
and that line in PRIVATE_syntax_text.
"""

from libc.stdint cimport uint32_t

from jsengine.base.text cimport Text
from jsengine.bytecode.compile cimport CompileGoal, Compiled
from jsengine.heap.core_cells_gen cimport Code, Value
from jsengine.objects.isolate cimport Arguments, Isolate
from jsengine.syntax.source cimport Source

# Takes over the template, or throws the syntax error.
cdef Code* adopt_compiled(Isolate* vm, Source* source, Compiled* compiled) except NULL nogil
# Both throw a SyntaxError for bad source. The second runs it as a script, and gives its completion value.
cdef Code* compile_code(Isolate* vm, Text text, Text filename, CompileGoal goal) except NULL nogil
cdef Value evaluate_script(Isolate* vm, Text text, Text filename) except NULL nogil
# Runs a compiled script or indirect eval in the current realm. A Code must not serve two realms, nor be run twice
# if it has tagged templates.
cdef Value run_global_code(Isolate* vm, Code* code) except NULL nogil
cdef Value throw_compile_error(Isolate* vm, Source* source, const Compiled* failure) except NULL nogil
# What `eval` does when it is not called directly.
cdef Value evaluate_indirectly(Isolate* vm, Value text) except NULL nogil
# CreateDynamicFunction; `flags` has FUNCTION_ASYNC and FUNCTION_GENERATOR as they apply.
cdef Value create_dynamic_function(Isolate* vm, Arguments* args, uint32_t flags) except NULL nogil
# The function of CommonJS's five parameters whose body is the text.
cdef Value compile_commonjs_function(Isolate* vm, Text text, Text filename) except NULL nogil

cdef Value helper_call_eval(
    Isolate* vm, Value callee, Value receiver, Value arguments, Value function, Value scope, Value site
) except NULL nogil

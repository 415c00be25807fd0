"""Between one parse and the next: giving variables their slots, and storing and restoring scopes and summaries."""

from libc.stdint cimport uint32_t

from jsengine.syntax.ast cimport FunctionNode, Name, Scope, Variable
from jsengine.syntax.state cimport Parser
from jsengine.syntax.summary cimport FunctionSummary, ScopeInfo, StoredVariable

# Once the outermost scope is closed: resolves what is left against the restored scopes, and lays out the new ones.
cdef int finish_scopes(Parser* parser) except -1 nogil
# Makes the chain that `info` describes the current scope.
cdef int restore_scopes(Parser* parser, const ScopeInfo* info) except -1 nogil
cdef const StoredVariable* find_stored_variable(const ScopeInfo* info, const Name* name) noexcept nogil
cdef Variable* restore_variable(
    Parser* parser, Scope* scope, Name* name, const StoredVariable* stored
) except NULL nogil

# Turns the references and summaries from these on into a summary, and leaves one reference for each free name.
cdef const FunctionSummary* summarize_function(
    Parser* parser, const FunctionNode* function, uint32_t context, uint32_t name_start, uint32_t first_reference,
    size_t first_summary,
) except NULL nogil
# What an earlier parse of the current function learned about the inner function at `start`, or NULL.
cdef const FunctionSummary* find_inner_summary(const Parser* parser, uint32_t start) noexcept nogil
# Has the effect of checking the function again.
cdef int replay_summary(Parser* parser, FunctionNode* function, const FunctionSummary* summary) except -1 nogil

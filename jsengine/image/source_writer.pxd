"""Writing compiled code into an image."""

from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.image.blocks cimport Reference
from jsengine.image.draft cimport ImageDraft
from jsengine.syntax.source cimport Source

# With its source, and all that has been compiled inside it so far. Other threads may be compiling meanwhile.
cdef Reference write_template(ImageDraft* draft, const FunctionTemplate* template) except -1 nogil
# These write one and add it to its fixed block, or return False. A source brings nothing that was compiled from it.
cdef bint list_source(ImageDraft* draft, const Source* source) noexcept nogil
cdef bint list_template(ImageDraft* draft, const FunctionTemplate* template) noexcept nogil

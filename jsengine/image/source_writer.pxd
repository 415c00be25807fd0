"""Writing compiled code into an image."""

from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.image.blocks cimport Reference
from jsengine.image.draft cimport ImageDraft
from jsengine.syntax.source cimport Source

# With its source, and all that has been compiled inside it so far. Other threads may be compiling meanwhile.
cdef Reference write_template(ImageDraft* draft, const FunctionTemplate* template) except -1 nogil
# Its text, and nothing that was compiled from it.
cdef Reference write_source(ImageDraft* draft, const Source* source) except -1 nogil

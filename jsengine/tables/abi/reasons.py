"""Why compiled code stops being used, each reason with the words in which the inspector gives it."""

from jsengine.tables.abi.model import enum

# What fires a watchpoint. It keeps the reason, and hands it to its dependents.
INVALIDATIONS = {
    "FIRED_BY_ASSIGNMENT": "a variable that was taken as constant has been assigned",
    "FIRED_BY_METHOD_CHANGE": "a property of a prototype that was taken as constant has been assigned",
    "FIRED_BY_OBJECT_CHANGE": "an object whose properties were taken as constant has changed, or one of its shape",
    "FIRED_BY_PROTOTYPE_CHANGE": "a prototype has gained, lost or redefined a property, or has another prototype",
    "FIRED_BY_INHERITED_ELEMENTS": "`Array.prototype` or `Object.prototype` has been given elements or a prototype",
}
enum("objects.watchpoint", "Invalidation", *INVALIDATIONS)

enum(
    "jit.exit_format",
    "ExitKind",
    "EXIT_GUESS",  # a check failed, or code was reached that had never run
    "EXIT_THROW",  # an exception has a handler in one of the frames, which had never caught one
    "EXIT_LEAVE",  # the end of what was compiled, such as that of a loop
    "EXIT_UNWIND",  # an exception has no handler in any of them
)

# The check that failed.
EXIT_REASONS = {
    "REASON_WRONG_SHAPE": "an object had another shape",
    "REASON_WRONG_TYPE": "a value had another type",
    "REASON_WRONG_VALUE": "a value was not the one expected",
    "REASON_WRONG_FLAGS": "an array was frozen, or otherwise not plain",
    "REASON_NOT_INT32": "a value was no int32",
    "REASON_NOT_NUMBER": "a value was no number",
    "REASON_INEXACT_RESULT": "a result was outside int32, a fraction or -0",
    "REASON_OUT_OF_BOUNDS": "an index was out of bounds",
    "REASON_HOLE": "an element was missing, or a variable not yet initialized",
    "REASON_PROXY": "a proxy was among an object's prototypes",
    "REASON_NOT_COMPILED": "code was reached that had not been compiled",
    "REASON_ASSUMPTION": "something that was taken as constant had changed",
    "REASON_EXCEPTION": "an exception was thrown",
    "REASON_REPLACED": "better code was ready",
    "REASON_FORCED": "a test forced the exit",
}
enum("jit.exit_format", "ExitReason", *EXIT_REASONS)

# What was wrong with a guess. Where the words are empty, they depend on the instruction.
VERDICTS = {
    "VERDICT_OPEN": "",  # no feedback has changed, so far
    "VERDICT_HINTS": "",
    "VERDICT_FIRST_RUN": "reached code that had not run before it was compiled",
    "VERDICT_FIRST_CATCH": "an exception was thrown to a handler that had never caught one",
    "VERDICT_NEW_TARGET": "",  # a shape, a callee or a box that the site did not have
    "VERDICT_NEW_CLOSURE": "the function was compiled for its only closure, and now has another",
    "VERDICT_ASSUMPTION": "",  # a watchpoint fired, for one of the reasons above
}
enum("inspector.blame", "Verdict", *VERDICTS)

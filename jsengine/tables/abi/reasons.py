"""Why compiled code stops being used, each reason with the words in which the inspector gives it."""

from jsengine.tables.abi.model import enum

# What fires a watchpoint. It keeps the reason, and hands it to its dependents.
INVALIDATIONS = {
    "FIRED_BY_ASSIGNMENT": "a variable that was taken as constant has been assigned",
    "FIRED_BY_METHOD_CHANGE": "a property of a prototype that was taken as constant has been assigned",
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
)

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

"""Why compiled code left for the interpreter, in words. Script text is set off by backticks."""

from jsengine.inspector.instruction_kinds import HINTED_KEYS, HINTED_RECEIVERS, HINTED_TYPES, hinted
from jsengine.inspector.model import Site
from jsengine.tables.abi.reasons import EXIT_REASONS, INVALIDATIONS, VERDICTS

FIRST_RUN = VERDICTS["VERDICT_FIRST_RUN"]
NOVELTIES = {
    "double": "a fraction, or a number outside int32",
    "string": "a string",
    "boolean or nullish": "undefined, null or a boolean",
    "other": "an object, or a mix of types",
    "double key": "a key that is not an int32",
    "string key": "a string key",
    "other key": "a key that is neither a number nor a string",
    "out of bounds": "a hole or an index past the end",
    "array": "an array",
    "typed array": "a typed array",
    "object": "an object that is not an array",
}


def subject(instruction: str, site: Site | None) -> str:
    if site is None:
        return {"IteratorStep": "the iteration", "InstanceOf": "`instanceof`"}.get(instruction, f"`{instruction}`")
    if site.kind == "call":
        return "the call"
    return f"`.{site.name}`" if site.kind in ("load", "store") else f"`{site.name}`"


def explain_hints(instruction: str, site: Site | None, old: int, new: int) -> str:
    old_first, old_receivers, _ = old.to_bytes(3, "little")
    first, receivers, _ = (new & ~old).to_bytes(3, "little")
    is_element = site is not None and site.kind == "element"
    if (is_element or receivers) and not old_first and not old_receivers:
        return FIRST_RUN
    met = hinted(HINTED_RECEIVERS, receivers) + hinted(HINTED_KEYS if is_element else HINTED_TYPES, first)
    # Arithmetic on anything else tends to give a double too, if only NaN.
    met = tuple(each for each in met if each != "double") or met
    novelty = NOVELTIES[met[0]] if met else "another kind of typed array"
    if site is not None and site.kind == "operator":
        expected = " or ".join(hinted(HINTED_TYPES, old_first)) or "int32"
        return f"{subject(instruction, site)} was compiled for {expected} and met {novelty}"
    return f"{subject(instruction, site)} met {novelty}"


def explain_exit(
    reason: int,
    verdict_number: int,
    invalidation: int,
    instruction: str,
    site: Site | None,
    old_hints: int,
    new_hints: int,
) -> str:
    """`reason` is the exit's, the other numbers are those of a Blame, and `site` is the instruction's, if any."""
    verdict = list(VERDICTS)[verdict_number]
    if VERDICTS[verdict]:
        return VERDICTS[verdict]
    if verdict == "VERDICT_ASSUMPTION":
        return list(INVALIDATIONS.values())[invalidation]
    if verdict == "VERDICT_HINTS":
        return explain_hints(instruction, site, old_hints, new_hints)
    if verdict == "VERDICT_NEW_TARGET" and site is not None and site.kind != "call":
        return f"{subject(instruction, site)} met an object of a shape that it had not seen"
    if verdict == "VERDICT_NEW_TARGET":
        return f"{subject(instruction, site)} met a different function"
    return f"at {subject(instruction, site)}, {list(EXIT_REASONS.values())[reason]}"

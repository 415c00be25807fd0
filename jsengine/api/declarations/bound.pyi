from jsengine.api.context import Context
from jsengine.api.exposure.classes import Rules

def bound_things(
    context: Context, names: list[str]
) -> tuple[dict[str, tuple[object, Rules | None]], dict[type, Rules]]: ...

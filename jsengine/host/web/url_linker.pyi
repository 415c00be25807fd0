from collections.abc import Callable

FUNCTION_NAMES: tuple[str, ...]

def link(address_of: Callable[[str], int]) -> None: ...

"""Why a site sees several shapes, in words. Script text is set off by backticks."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from jsengine.inspector.model import Place, Shape, Site

# Further along a line than this, as in a minified bundle, a line's number alone says too little.
LONGEST_LINE = 200
MOST_NAMED = 3
MOST_COMPARED = 12
CACHED_SHAPES = 4


class Cause(NamedTuple):
    """`places` are those that the text names besides the site's own."""

    text: str
    advice: str
    places: tuple[Place, ...] = ()


def listed(words: Iterable[str], most: int = MOST_NAMED) -> str:
    names = list(dict.fromkeys(words))
    if len(names) > most + 1:
        names[most:] = [f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def quoted(names: Iterable[str]) -> str:
    return listed(f"`{name}`" for name in names)


def line_of(place: Place) -> str:
    return f"{place.line}:{place.column}" if place.column > LONGEST_LINE else str(place.line)


class Diagnosis:
    """Looks among one site's shapes for the difference that is easiest to remove."""

    def __init__(self, site: Site, origins: Mapping[int, Place]) -> None:
        self.site = site
        self.origins = origins
        self.shared = [shape for shape in site.shapes if not shape.is_dictionary]
        # Those whose origin is known make the better examples.
        examples = sorted(self.shared, key=lambda shape: shape.id not in origins)[:MOST_COMPARED]
        self.siblings = [pair for pair in combinations(examples, 2) if pair[0].prototype == pair[1].prototype]

    def origin(self, shape: Shape, after: int = 0) -> Place | None:
        """Where the shape got its first property after those that `after` counts."""
        steps = shape.transitions[after + 1 :] or shape.transitions[-1:]
        return next((self.origins[step.id] for step in steps if step.id in self.origins), None)

    def cause(self, text: str, advice: str, origins: Iterable[Place | None] = (), lead: str = " at") -> Cause:
        places = sorted({place for place in origins if place}, key=lambda place: place.position)
        if not places:
            return Cause(text, advice)
        if all(place.source is self.site.place.source for place in places):
            lines = set(map(line_of, places))
            where = f"line{'s' * (len(lines) > 1)} {listed(map(line_of, places))}"
        else:
            where = listed(f"{place.source.name}:{line_of(place)}" for place in places)
        return Cause(f"{text}{lead} {where}", advice, tuple(places))

    def different_order(self) -> Cause | None:
        for first, second in self.siblings:
            common = set(first.keys) & set(second.keys)
            orders = [[key for key in shape.keys if key in common] for shape in (first, second)]
            swapped = next(((one, other) for one, other in zip(*orders, strict=True) if one != other), None)
            if swapped:
                origins = [self.origin(first, first.keys.index(swapped[0]))]
                origins.append(self.origin(second, second.keys.index(swapped[1])))
                text = f"{quoted(sorted(swapped))} are added in different orders"
                return self.cause(text, "Add the properties in one order everywhere.", origins)
        return None

    def different_beginning(self) -> Cause | None:
        for first, second in self.siblings:
            if first.keys == second.keys and first.inline_capacity != second.inline_capacity:
                text = "objects with the same properties start from literals of different sizes"
                advice = "Write every property in the literal, or make the objects in one function."
                return self.cause(text, advice, map(self.origin, (first, second)))
        return None

    def optional_properties(self) -> Cause | None:
        for first, second in self.siblings:
            fewer, more = sorted((first, second), key=lambda shape: len(shape.keys))
            extra = [key for key in more.keys if key not in fewer.keys]
            if extra and fewer.keys and set(fewer.keys) <= set(more.keys):
                family = [shape.keys for shape in self.shared if shape.prototype == more.prototype]
                common = set(fewer.keys).intersection(*family)
                others = [key for keys in family for key in keys if key not in common and key not in extra]
                text = f"only some objects are given {quoted(extra + others)}"
                lead = ", the first at" if others else " at"
                advice = "Give every object all its properties when it is made, even if some are undefined."
                return self.cause(text, advice, [self.origin(more, more.keys.index(extra[0]))], lead)
        return None

    def dictionaries(self) -> Cause | None:
        if len(self.site.shapes) - len(self.shared) < 2:
            return None
        text = "the objects are dictionaries, each with a shape of its own"
        return Cause(text, "Keys that come and go make one, and so do many computed keys. Use a Map for those.")

    def different_classes(self) -> Cause | None:
        prototypes = {shape.prototype: shape.constructor for shape in self.site.shapes}
        if len(prototypes) < 2:
            return None
        name, count = Counter(prototypes.values()).most_common(1)[0]
        if count == len(prototypes):
            text = f"the objects have {count} different prototypes that all belong to `{name}`"
            return Cause(text, "Define the class or prototype once, outside the function that uses it.")
        text = f"the objects are of different classes, {quoted(prototypes.values())}"
        return Cause(text, f"Up to {CACHED_SHAPES} cost little. With more, give each class its own copy of hot code.")

    def different_properties(self) -> Cause | None:
        if len(self.shared) < 2:
            return None
        examples = self.shared[:2]
        text = f"the objects have different properties, such as {quoted(shape.summary(4) for shape in examples)}"
        advice = "Give objects that meet here the same properties in the same order."
        return self.cause(text, advice, map(self.origin, examples), ", made at")

    def find(self) -> Cause:
        tests: Sequence[Callable[[], Cause | None]] = (
            *(self.different_order, self.different_beginning, self.optional_properties),
            *(self.dictionaries, self.different_classes, self.different_properties),
        )
        # When prototypes account for most of the shapes, mending anything else would not help.
        if len({shape.prototype for shape in self.site.shapes}) > max(CACHED_SHAPES, len(self.site.shapes) // 2):
            tests = [self.different_classes]
        unknown = Cause("it met a proxy, the global object or too many shapes, since forgotten", "")
        return next(filter(None, (test() for test in tests)), unknown)


def describe_variety(site: Site) -> str:
    count = len(site.shapes)
    if site.state != "megamorphic":
        return f"saw {count} shapes"
    return f"saw at least {count} shapes" if count > CACHED_SHAPES else "gave up on its cache"


def explain_site(site: Site, origins: Mapping[int, Place], shares_name: bool) -> Cause:
    """With `shares_name`, other megamorphic sites use the same property, and their shapes cannot be told apart."""
    cause = Diagnosis(site, origins).find()
    others = f" and other uses of `.{site.name}`" if shares_name and len(site.shapes) > CACHED_SHAPES else ""
    return cause._replace(text=f"line {line_of(site.place)}{others} {describe_variety(site)}: {cause.text}")

"""The stencils of compiled patterns, as LLVM IR. Only the build runs this.

Each exists for both widths of subject. They hand on the processor registers of `CARRIED`. Positions count code units,
while the holes that locate a unit, a register or a table count bytes.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from jsengine.backend.stencils import ATTRIBUTES
from jsengine.tables.abi import facts

VALUE_HOLES = ("X", "Y", "Z", "TABLE")
LABEL_HOLES = ("TARGET", "ADDRESS.far")
CARRIED = {
    "state": "ptr",
    "registers": "ptr",
    "tables": "ptr",
    "top": "ptr",
    "subject": "ptr",
    "length": "i64",
    "position": "i64",
    "bound": "i64",  # how far the current loop over a set may shorten or lengthen
    "limit": "i64",  # where the current scan ends
    "unit": "i64",  # what was last loaded or returned
}
ENTRY_BYTES = facts.size("StackEntry")
ENTRY_POSITION, ENTRY_EXTRA = facts.offset("StackEntry.position"), facts.offset("StackEntry.extra")
# An entry's address is used as that of this field.
assert facts.offset("StackEntry.resume") == 0
NARROW_CLASSES, WIDE_CLASSES = 256, 32
# As in scans.pyx.
LANES, KEY_COUNT, MAX_PROBES, PROBE_TABLE_BYTES = 16, 128, 3, 32
FILTER_DEPTH = 8
PROBE_METHODS = ("masks", "ascii", "classes")
BYTES = f"<{LANES} x i8>"
RARELY = "!prof !0"
HERE = "%here = trunc i64 %position to i32"
LOOKUPS = {"x86_64": "llvm.x86.ssse3.pshuf.b.128", "aarch64": "llvm.aarch64.neon.tbl1.v16i8"}


def hole(name: str, type_name: str = "i64") -> str:
    return f"ptrtoint (ptr @{name} to {type_name})"


def at(name: str, base: str, offset: int | str) -> str:
    return f"{name} = getelementptr i8, ptr {base}, i64 {offset}"


def load(name: str, type_name: str, base: str, offset: int | str) -> str:
    return f"{at(f'{name}.at', base, offset)}\n{name} = load {type_name}, ptr {name}.at, align 1"


def store(name: str, value: str, base: str, offset: int | str) -> str:
    return f"{at(name, base, offset)}\nstore {value}, ptr {name}"


def field(name: str) -> int:
    return facts.offset(f"MatchState.{name}")


def arguments(changes: dict[str, str]) -> str:
    return ", ".join(f"{type_name} {changes.get(name, f'%{name}')}" for name, type_name in CARRIED.items())


def go(target: str = "@NEXT", **changes: str) -> str:
    name = f"%after.{target[1:]}"
    return f"{name} = musttail call preserve_nonecc i32 {target}({arguments(changes)})\nret i32 {name}"


def branch(condition: str, is_wanted: bool = True, hint: str = "", **changes: str) -> str:
    ways = "label %away, label %onward" if is_wanted else "label %onward, label %away"
    return f"br i1 {condition}, {ways}{hint}\naway:\n{go('@TARGET', **changes)}\nonward:\n{go(**changes)}"


def table_byte(name: str, index: str) -> str:
    return f"{at(f'{name}.row', '%tables', index)}\n{load(name, 'i8', f'{name}.row', hole('TABLE'))}"


def register(name: str) -> str:
    return load(name, "i32", "%registers", hole("X"))


def set_register(value: str) -> str:
    return store("%slot", f"i32 {value}", "%registers", hole("X"))


def push(resume: str, position: str, extra: str) -> list[str]:
    """Goes to the target if that has filled the stack."""
    return [
        f"{HERE}\n%far = trunc i64 %bound to i32",
        f"store ptr {resume}, ptr %top",
        store("%second", f"i32 {position}", "%top", ENTRY_POSITION),
        store("%third", f"i32 {extra}", "%top", ENTRY_EXTRA),
        at("%higher", "%top", ENTRY_BYTES),
        load("%end", "ptr", "%state", field("end")),
        "%full = icmp eq ptr %higher, %end",
        branch("%full", hint=f", {RARELY}", top="%higher"),
    ]


def stack_stencils() -> Iterator[tuple[str, list[str]]]:
    # Or x86 would store the address as a constant of 32 bits.
    resume = '%resume = call ptr asm "", "=r,0"(ptr @ADDRESS.far)'
    yield "push", [resume, *push("%resume", "%here", "0")]
    yield "push_with_bound", [resume, *push("%resume", "%here", "%far")]
    # X locates the register, and Y is its number.
    yield "push_register", [register("%old"), *push("null", "%old", hole("Y", "i32"))]
    yield "keep_popped", [at("%higher", "%top", ENTRY_BYTES), go(top="%higher")]
    yield (
        "backtrack",
        [
            "start:\nbr label %pop\npop:\n%above = phi ptr [%top, %start], [%entry, %restore]",
            at("%entry", "%above", -ENTRY_BYTES),
            "%resume = load ptr, ptr %entry",
            load("%value", "i32", "%entry", ENTRY_POSITION),
            load("%extra", "i32", "%entry", ENTRY_EXTRA),
            "%value.long = zext i32 %value to i64\n%extra.long = zext i32 %extra to i64",
            "%is_register = icmp eq ptr %resume, null\nbr i1 %is_register, label %restore, label %choice",
            "restore:\n%slot = getelementptr i32, ptr %registers, i64 %extra.long\nstore i32 %value, ptr %slot",
            "br label %pop\nchoice:",
            go("%resume", top="%entry", position="%value.long", bound="%extra.long", limit="poison", unit="poison"),
        ],
    )
    base = load("%base", "ptr", "%state", field("base"))
    yield (
        "note_height",
        [
            base,
            "%high = ptrtoint ptr %top to i64\n%low = ptrtoint ptr %base to i64\n%size = sub i64 %high, %low",
            f"%count = udiv i64 %size, {ENTRY_BYTES}\n%height = trunc i64 %count to i32",
            set_register("%height"),
            go(),
        ],
    )
    yield (
        "pop_to_height",
        [
            base,
            register("%height"),
            f"%count = zext i32 %height to i64\n%size = mul i64 %count, {ENTRY_BYTES}",
            at("%entry", "%base", "%size"),
            load("%saved", "i32", "%entry", ENTRY_POSITION),
            "%back = zext i32 %saved to i64",
            go(top="%entry", position="%back"),
        ],
    )


def control_stencils() -> Iterator[tuple[str, list[str]]]:
    yield "jump", [go("@TARGET")]
    yield "return", [f"ret i32 {hole('X', 'i32')}"]
    # The table gives an index into the addresses.
    yield (
        "switch",
        [
            table_byte("%case", "%unit"),
            "%index = zext i8 %case to i64\n%place = getelementptr ptr, ptr @ADDRESS.far, i64 %index",
            "%code = load ptr, ptr %place, align 1",
            go("%code"),
        ],
    )
    yield (
        "poll",
        [
            load("%limits", "ptr", "%state", field("limits")),
            at("%countdown", "%limits", facts.offset("Limits.countdown")),
            f"%before = load i32, ptr %countdown\n%left = sub i32 %before, {hole('X', 'i32')}",
            "store i32 %left, ptr %countdown\n%spent = icmp slt i32 %left, 0",
            branch("%spent", hint=f", {RARELY}", unit="poison"),
        ],
    )
    yield "link", ["%back = ptrtoint ptr @ADDRESS.far to i64", go("@TARGET", limit="%back")]
    yield "follow_link", ["%back = inttoptr i64 %limit to ptr", go("%back")]
    # The table holds a MatchHelper and its instruction.
    yield (
        "call",
        [
            store("%top.kept", "ptr %top", "%state", field("top")),
            store("%bound.kept", "i64 %bound", "%state", field("bound")),
            at("%call", "%tables", hole("TABLE")),
            load("%helper", "ptr", "%call", 0),
            load("%instruction", "ptr", "%call", 8),
            "%result = call hostcc i64 %helper(ptr %state, ptr %instruction, ptr %registers, ptr %subject,"
            " i64 %length, i64 %position)",
            "%top.new = load ptr, ptr %top.kept\n%bound.new = load i64, ptr %bound.kept",
            go(top="%top.new", bound="%bound.new", unit="%result"),
        ],
    )


def move_stencils() -> Iterator[tuple[str, list[str]]]:
    ahead = f"%ahead = add i64 %position, {hole('X')}"
    yield "advance", [ahead, go(position="%ahead")]
    yield "step", ["%moved = add i64 %position, 1", go(position="%moved")]
    yield "step_back", ["%moved = sub i64 %position, 1", go(position="%moved")]
    yield "move_to_limit", [go(position="%limit")]
    yield "move_to_result", [go(position="%unit")]
    yield "move_to_register", [register("%saved"), "%moved = zext i32 %saved to i64", go(position="%moved")]
    yield "move_before_bound", [f"%moved = sub i64 %bound, {hole('X')}", go(position="%moved")]
    yield "bound_ahead", [ahead, go(bound="%ahead")]
    yield "bound_at_limit", [go(bound="%limit")]
    yield "limit_at_bound", [go(limit="%bound")]
    yield "limit_at_end", [go(limit="%length")]
    yield "limit_ahead", [ahead, "%near = call i64 @llvm.umin.i64(i64 %ahead, i64 %length)", go(limit="%near")]
    yield "limit_at_starts_end", [load("%end", "i64", "%state", field("starts_end")), go(limit="%end")]
    yield "mark", [HERE, set_register("%here"), go()]
    yield "mark_ahead", [HERE, f"%value = add i32 %here, {hole('Y', 'i32')}", set_register("%value"), go()]
    yield "set_register", [set_register(hole("Y", "i32")), go()]
    yield "unset_group", [store("%slot", "i64 -1", "%registers", hole("X")), go()]
    yield "increment", [register("%old"), "%value = add i32 %old, 1", set_register("%value"), go()]


@dataclass(frozen=True)
class Width:
    """The stencils that read the subject."""

    bits: int
    architecture: str

    @property
    def lanes(self) -> str:
        return f"<{LANES} x i{self.bits}>"

    def place(self, name: str, position: str) -> str:
        return f"{name} = getelementptr i{self.bits}, ptr %subject, i64 {position}"

    def read(self, name: str, position: str, offset: int | str = 0, bits: int = 0) -> str:
        type_name = f"i{bits or self.bits}"
        fetch = load(f"{name}.raw", type_name, f"{name}.place", offset)
        return f"{self.place(f'{name}.place', position)}\n{fetch}\n{name} = zext {type_name} {name}.raw to i64"

    def guard_class(self, name: str, unit: str) -> str:
        if self.bits == 8:
            return f"{name} = add i64 {unit}, 0"
        return f"""{name}.low = urem i64 {unit}, {WIDE_CLASSES}
            {name}.wide = add i64 {name}.low, {NARROW_CLASSES}
            {name} = call i64 @llvm.umin.i64(i64 {unit}, i64 {name}.wide)"""

    def is_listed_if(self, name: str, condition: str, before: str, offset: int) -> str:
        """Looks a unit up in a table whose last narrow class stands for wider units too."""
        return f"""br i1 {condition}, label {name}.look, label {name}.known
            {name[1:]}.look:
            {self.read(f"{name}.unit", "%position", offset)}
            {name}.index = call i64 @llvm.umin.i64(i64 {name}.unit, i64 {NARROW_CLASSES - 1})
            {table_byte(f"{name}.byte", f"{name}.index")}
            br label {name}.known
            {name[1:]}.known:
            {name} = phi i8 [0, {before}], [{name}.byte, {name}.look]"""

    def conditions(self) -> Iterator[tuple[str, list[str]]]:
        """Each sets `%holds`."""
        for name, comparison in {
            "at_start": "slt i64 %position, 1",
            "at_end": "uge i64 %position, %length",
            "at_limit": "uge i64 %position, %limit",
            "above_bound": "ugt i64 %position, %bound",
            "below_bound": "ult i64 %position, %bound",
            "unit_is_wide": f"uge i64 %unit, {NARROW_CLASSES}",
            "unit_below": f"ult i64 %unit, {hole('X')}",
            "result_is_negative": "slt i64 %unit, 0",
        }.items():
            yield name, [f"%holds = icmp {comparison}"]
        yield "fewer_left", [f"%ahead = add i64 %position, {hole('X')}", "%holds = icmp ugt i64 %ahead, %length"]
        yield "unit_is", ["%low = trunc i64 %unit to i32", f"%holds = icmp eq i32 %low, {hole('X', 'i32')}"]
        yield "unit_is_surrogate", ["%high = and i64 %unit, -2048", f"%holds = icmp eq i64 %high, {0xD800}"]
        yield "listed", [table_byte("%byte", "%unit"), "%holds = icmp ne i8 %byte, 0"]
        yield (
            "in_bitmap",
            [
                load("%bitmap", "ptr", "%tables", hole("TABLE")),
                "%index = lshr i64 %unit, 6\n%place = getelementptr i64, ptr %bitmap, i64 %index",
                "%word = load i64, ptr %place\n%shift = and i64 %unit, 63\n%bits = lshr i64 %word, %shift",
                "%holds = trunc i64 %bits to i1",
            ],
        )
        yield "register_below", [register("%value"), f"%holds = icmp slt i32 %value, {hole('Y', 'i32')}"]
        yield "at_register", [register("%value"), HERE, "%holds = icmp eq i32 %value, %here"]
        yield (
            "at_boundary",
            [
                "start:\n%has_before = icmp ne i64 %position, 0\n%has_after = icmp ult i64 %position, %length",
                self.is_listed_if("%before", "%has_before", "%start", -self.bits // 8),
                self.is_listed_if("%after", "%has_after", "%before.known", 0),
                "%holds = icmp ne i8 %before, %after",
            ],
        )
        # The position is neither the start nor the end.
        yield (
            "inside_pair",
            [
                self.read("%both", "%position", -2, 32),
                f"%halves = and i64 %both, {0xFC00FC00}\n%holds = icmp eq i64 %halves, {0xDC00D800}",
            ],
        )

    def load_stencils(self) -> Iterator[tuple[str, list[str]]]:
        yield "load", [self.read("%value", "%position"), go(unit="%value")]
        yield "load_behind", [self.read("%value", "%position", -self.bits // 8), go(unit="%value")]
        for bits in (8, 16, 32):
            yield f"load_{bits}_ahead", [self.read("%value", "%position", hole("X"), bits), go(unit="%value")]
        yield "classify", [self.guard_class("%class", "%unit"), go(unit="%class")]

    def filter(self) -> list[str]:
        """Moves to the first position below the limit that passes a StartFilter, or else goes to the target.

        The table holds its masks, X is its depth less one, and Y has that bit set.
        """
        return [
            f"start:\n%end = add i64 %limit, {hole('X')}\nbr label %more\nmore:",
            "%index = phi i64 [%position, %start], [%following, %look]\n%last = phi i32 [0, %start], [%alive, %look]",
            "%is_over = icmp uge i64 %index, %end\nbr i1 %is_over, label %none, label %look\nlook:",
            self.read("%value", "%index"),
            self.guard_class("%class", "%value"),
            table_byte("%mask", "%class"),
            "%mask.long = zext i8 %mask to i32\n%moved = shl i32 %last, 1\n%grown = or disjoint i32 %moved, 1",
            "%alive = and i32 %grown, %mask.long\n%following = add i64 %index, 1",
            f"%complete = icmp uge i32 %alive, {hole('Y', 'i32')}\nbr i1 %complete, label %found, label %more",
            f"found:\n%first = sub i64 %index, {hole('X')}",
            go(position="%first", bound="poison", unit="poison", limit="poison"),
            f"none:\n{go('@TARGET', position='poison', bound='poison', unit='poison', limit='poison')}",
        ]

    def lane_keys(self, name: str, units: str, method: str) -> str:
        lanes, bits = self.lanes, self.bits
        if method == "classes":
            keys = f"""{name}.is_ascii = icmp ult {lanes} {units}, splat (i{bits} {KEY_COUNT})
                {name}.class = urem {lanes} {units}, splat (i{bits} {WIDE_CLASSES})
                {name}.key = select <{LANES} x i1> {name}.is_ascii, {lanes} {units}, {lanes} {name}.class"""
        else:
            last = f"{lanes} splat (i{bits} {KEY_COUNT - 1})"
            keys = f"{name}.key = call {lanes} @llvm.umin.v{LANES}i{bits}({lanes} {units}, {last})"
        return f"{keys}\n{name} = {'bitcast' if bits == 8 else 'trunc'} {lanes} {name}.key to {BYTES}"

    def probe_table(self, name: str, offset: int, method: str) -> str:
        """Loads a ProbeTable, of scans.pyx."""
        if method != "masks":
            return load(name, BYTES, "%first_table", offset)
        count = LANES * 8 // self.bits
        half = f"<{count} x i{self.bits}>"
        order = ", ".join(f"i32 {lane % count}" for lane in range(LANES))
        return "\n".join(
            f"""{load(f"{part}.half", half, "%first_table", offset + index * LANES)}
            {part} = shufflevector {half} {part}.half, {half} poison, <{LANES} x i32> <{order}>"""
            for index, part in enumerate((f"{name}.mask", f"{name}.value"))
        )

    def probe(self, name: str, place: str, table: str, method: str) -> str:
        """Whether the table accepts each of the units at the place."""
        units = f"{name}.units = load {self.lanes}, ptr {place}, align 1"
        if method == "masks":
            return f"""{units}
                {name}.masked = and {self.lanes} {name}.units, {table}.mask
                {name} = icmp eq {self.lanes} {name}.masked, {table}.value"""
        lookup = f"call {BYTES} @{LOOKUPS[self.architecture]}"
        bits = ", ".join(f"i8 {1 << index % 8}" for index in range(LANES))
        # x86 ignores the upper bits of an index by itself.
        low_bits = -1 if self.architecture == "x86_64" else LANES - 1
        return f"""{units}
            {self.lane_keys(f"{name}.keys", f"{name}.units", method)}
            {name}.low = and {BYTES} {name}.keys, splat (i8 {low_bits})
            {name}.high = udiv {BYTES} {name}.keys, splat (i8 {LANES})
            {name}.row = {lookup}({BYTES} {table}, {BYTES} {name}.low)
            {name}.bit = {lookup}({BYTES} <{bits}>, {BYTES} {name}.high)
            {name}.both = and {BYTES} {name}.row, {name}.bit
            {name} = icmp eq {BYTES} {name}.both, {name}.bit"""

    def probe_block(self, name: str, position: str, count: int, method: str) -> str:
        """A bit for each of the positions from this one on that every probe accepts."""
        lines = [self.place(f"{name}.place", position)]
        hits = "splat (i1 true)"
        for index in range(count):
            probe = f"{name}.{index}"
            lines += [
                at(f"{probe}.place", f"{name}.place", hole(VALUE_HOLES[index])),
                self.probe(probe, f"{probe}.place", f"%table{index}", method),
                f"{probe}.hits = and <{LANES} x i1> {hits}, {probe}",
            ]
            hits = f"{probe}.hits"
        lines.append(f"{name}.bits = bitcast <{LANES} x i1> {hits} to i{LANES}")
        return "\n".join([*lines, f"{name} = zext i{LANES} {name}.bits to i32"])

    def seek(self, count: int, method: str) -> list[str]:
        """Goes to the target at the first position below the limit that the probes, at offsets X, Y and Z, accept.

        If there is none it goes on at the limit. If the limit is too low for a vector it goes on without moving. The
        last vector ends at the limit, and so may cover positions that are already behind.
        """
        tables = (self.probe_table(f"%table{index}", index * PROBE_TABLE_BYTES, method) for index in range(count))
        return [
            f"start:\n%final = sub i64 %limit, {LANES}\n%is_short = icmp slt i64 %final, 0",
            f"br i1 %is_short, label %leave, label %prepare\nprepare:\n{at('%first_table', '%tables', hole('TABLE'))}",
            *tables,
            "br label %more\nmore:\n%index = phi i64 [%position, %prepare], [%following, %missed]",
            "%is_last = icmp ugt i64 %index, %final\nbr i1 %is_last, label %last, label %block\nblock:",
            self.probe_block("%hits", "%index", count, method),
            f"%is_hit = icmp ne i32 %hits, 0\nbr i1 %is_hit, label %found, label %missed, {RARELY}",
            f"missed:\n%following = add i64 %index, {LANES}\nbr label %more\nlast:",
            self.probe_block("%rest", "%final", count, method),
            "%behind = sub i64 %index, %final\n%shift = trunc i64 %behind to i32\n%late = lshr i32 %rest, %shift",
            "%is_late_hit = icmp ne i32 %late, 0\nbr i1 %is_late_hit, label %found, label %leave",
            "found:\n%lanes = phi i32 [%hits, %block], [%late, %last]",
            "%lane = call i32 @llvm.cttz.i32(i32 %lanes, i1 true)\n%distance = zext i32 %lane to i64",
            "%hit = add i64 %index, %distance",
            go("@TARGET", position="%hit", unit="poison"),
            "leave:\n%stop = phi i64 [%position, %start], [%limit, %last]",
            go(position="%stop", unit="poison"),
        ]

    def sieve_half(self, name: str, offset: int) -> str:
        """For each of the units, the offsets in a match at which both of its nibbles may stand."""
        lanes, bits = self.lanes, self.bits
        lookup = f"call {BYTES} @{LOOKUPS[self.architecture]}"
        return f"""{load(f"{name}.units", lanes, "%place", offset * bits // 8)}
            {name}.key = call {lanes} @llvm.umin.v{LANES}i{bits}({lanes} {name}.units, {lanes} splat (i{bits} 255))
            {name}.bytes = {"bitcast" if bits == 8 else "trunc"} {lanes} {name}.key to {BYTES}
            {name}.low = and {BYTES} {name}.bytes, splat (i8 {LANES - 1})
            {name}.high = udiv {BYTES} {name}.bytes, splat (i8 {LANES})
            {name}.by_low = {lookup}({BYTES} %lows, {BYTES} {name}.low)
            {name}.by_high = {lookup}({BYTES} %highs, {BYTES} {name}.high)
            {name} = and {BYTES} {name}.by_low, {name}.by_high"""

    def sieve(self) -> list[str]:
        """Goes to the target at the first position below the limit that passes a ProbeTable of nibbles at all offsets.

        Otherwise it goes on at the limit, or at the first position that has too few units after it.
        """
        count = 2 * LANES
        block, words = f"<{count} x i8>", f"<{LANES} x i16>"
        judged = count - FILTER_DEPTH + 1

        def lanes_from(first: int) -> str:
            return f"<{count} x i32> <{', '.join(f'i32 {first + lane}' for lane in range(count))}>"

        # After each step, a bit stands for twice as many offsets. Those that cross between bytes are never read.
        folds = (
            f"""%ahead{step} = shufflevector {block} %by{step}, {block} zeroinitializer, {lanes_from(step)}
            %words{step} = bitcast {block} %ahead{step} to {words}
            %shifted{step} = lshr {words} %words{step}, splat (i16 {step})
            %lowered{step} = bitcast {words} %shifted{step} to {block}
            %by{2 * step} = and {block} %by{step}, %lowered{step}"""
            for step in (1, 2, 4)
        )
        return [
            f"start:\n{at('%nibbles', '%tables', hole('TABLE'))}",
            load("%lows", BYTES, "%nibbles", 0),
            load("%highs", BYTES, "%nibbles", LANES),
            f"%fitting = sub i64 %length, {count - 1}\n%end = call i64 @llvm.smin.i64(i64 %fitting, i64 %limit)",
            "br label %more\nmore:\n%index = phi i64 [%position, %start], [%following, %missed]",
            "%is_over = icmp sge i64 %index, %end\nbr i1 %is_over, label %leave, label %block\nblock:",
            self.place("%place", "%index"),
            self.sieve_half("%first", 0),
            self.sieve_half("%second", LANES),
            f"%by1 = shufflevector {BYTES} %first, {BYTES} %second, {lanes_from(0)}",
            *folds,
            f"%passes = trunc {block} %by{FILTER_DEPTH} to <{count} x i1>",
            f"%hits = bitcast <{count} x i1> %passes to i{count}",
            f"%is_hit = icmp ne i32 %hits, 0\nbr i1 %is_hit, label %found, label %missed, {RARELY}",
            f"missed:\n%following = add i64 %index, {judged}\nbr label %more\nfound:",
            "%lane = call i32 @llvm.cttz.i32(i32 %hits, i1 true)\n%distance = zext i32 %lane to i64",
            "%hit = add i64 %index, %distance\n%is_early = icmp ult i64 %hit, %limit",
            f"br i1 %is_early, label %away, label %leave\naway:\n{go('@TARGET', position='%hit', unit='poison')}",
            "leave:\n%reached = phi i64 [%index, %more], [%limit, %found]",
            "%stop = call i64 @llvm.umin.i64(i64 %reached, i64 %limit)",
            go(position="%stop", unit="poison"),
        ]

    def bodies(self) -> Iterator[tuple[str, list[str]]]:
        # The compiler counts on the order of these pairs.
        for name, lines in self.conditions():
            yield f"if_{name}", [*lines, branch("%holds")]
            yield f"unless_{name}", [*lines, branch("%holds", False)]
        yield from (*stack_stencils(), *control_stencils(), *move_stencils(), *self.load_stencils())
        yield "filter", self.filter()
        yield "sieve", self.sieve()
        for method, count in itertools.product(PROBE_METHODS, range(1, MAX_PROBES + 1)):
            yield f"seek_{method}_{count}", self.seek(count, method)

    def entry(self) -> str:
        """A CompiledPattern, whose tables are at ADDRESS."""
        registers = arguments({"tables": "@ADDRESS.far", "bound": "poison", "limit": "poison", "unit": "poison"})
        parameters = "ptr %state, ptr %registers, ptr %subject, i64 %length, i64 %position"
        return f"""define hostcc i32 @enter.{self.bits}({parameters}) {ATTRIBUTES} {{
            {load("%top", "ptr", "%state", field("base"))}
            %result = notail call preserve_nonecc i32 @NEXT({registers})
            ret i32 %result
            }}"""

    def stencils(self) -> Iterator[tuple[str, str]]:
        yield f"enter.{self.bits}", self.entry()
        for name, lines in self.bodies():
            header = f"define preserve_nonecc i32 @{name}.{self.bits}({arguments({})}) {ATTRIBUTES} {{"
            yield f"{name}.{self.bits}", "\n".join([header, *lines, "}"])


def all_stencils(architecture: str) -> dict[str, str]:
    """Those for Latin-1, then in the same order those for UTF-16."""
    return dict((*Width(8, architecture).stencils(), *Width(16, architecture).stencils()))


def module_text(stencils: dict[str, str], architecture: str) -> str:
    lookup = f"declare {BYTES} @{LOOKUPS[architecture]}({BYTES}, {BYTES})"
    address = '@ADDRESS.far = external dso_local global i8, code_model "large"'
    return "\n".join([lookup, address, *stencils.values(), '!0 = !{!"branch_weights", i32 1, i32 1000}'])

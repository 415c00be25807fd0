"""Scripts that would take all of the host's time, memory or stack. benchmarks/containment.py times how they stop."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import jsengine
from jsengine.api.testing.faults import scratch_bytes

MEMORY_LIMIT = 64 << 20

TEXT = "var s = 'a'.repeat(8e6), t = s.slice(1) + 'b';"
WIDE_TEXT = "var s = '\\u0101'.repeat(4e6);"
CHAIN = "var o = {}; for (var i = 0; i < 1e5; i++) o = Object.create(o);"
TABLE = "var o = {}; for (var i = 0; i < 2e5; i++) o['k' + i] = i;"
LIST = "var a = Array(2e6).fill(1);"


def unrolled(statement: str) -> str:
    """Without a loop or a call, so that nothing but the operation itself can poll."""
    return f"eval({statement + ';'!r}.repeat(5e4))"


SLOW_TURNS = {
    "compare_strings": TEXT + "for (;;) s < t",
    "compare_strings_unrolled": TEXT + unrolled("s < t"),
    "equate_strings_unrolled": TEXT + unrolled("s == t"),
    "switch_on_string_unrolled": TEXT + unrolled("switch (s) { case t: }"),
    "string_to_number_unrolled": "var s = ' '.repeat(8e6);" + unrolled("+s"),
    "digits_to_number_unrolled": "var s = '1'.repeat(8e6);" + unrolled("s * 2"),
    "starts_with_unrolled": TEXT + unrolled("s.startsWith(t)"),
    "is_well_formed_unrolled": WIDE_TEXT + unrolled("s.isWellFormed()"),
    "hash_slices": TEXT + "for (var m = new Map([[1, 1]]), i = 1; ; ) m.has(s.slice(i++))",
    "distant_lunar_dates_unrolled": "var a = new Temporal.PlainDate(-2e5, 1, 1, 'chinese'), b = a.add({ years: 4e5 });"
    + unrolled("a.until(b, { smallestUnit: 'month', largestUnit: 'year' })"),
    "missing_property": CHAIN + "for (;;) o.missing",
    "missing_property_unrolled": CHAIN + unrolled("o.missing"),
    "missing_element_unrolled": CHAIN + unrolled("o[0]"),
    "in_unrolled": CHAIN + unrolled("'x' in o"),
    "instanceof_unrolled": CHAIN + unrolled("o instanceof Array"),
    "new_property_unrolled": CHAIN + unrolled("o.x = 1, delete o.x"),
    "enumerate_chain_unrolled": CHAIN + unrolled("for (var k in o);"),
    "set_prototype_unrolled": CHAIN + unrolled("({}).__proto__ = o"),
    "freeze_table": TABLE + "for (;;) Object.freeze(o)",
    "spread_table_unrolled": TABLE + unrolled("({ ...o })"),
    "clear_array": LIST + "for (;;) a.length = 1e6, a.length = 2e6, a[2e6 - 1] = 0",
    "reverse_unrolled": LIST + unrolled("a.reverse()"),
    "spread_arguments_unrolled": "var a = Array(2e5).fill(1);" + unrolled("Math.max(...a)"),
    "shorten_sparse_array": "var a = []; for (var i = 0; i < 2e5; i++) a[i * 1e4] = 0;" + unrolled("a.length--"),
    "error_stack_of_long_source": "eval('\\n'.repeat(8e6) + 'for (;;) new Error().stack')",
    "error_in_deep_stack": "Error.stackTraceLimit = Infinity; (function f(n) { if (n) f(n - 1);"
    " for (;;) Error() })(4e4)",
    "bound_chain": "var f = () => {}; for (var i = 0; i < 1e5; i++) f = f.bind(); for (;;) try { f() } catch {}",
    "endless_prototypes": "var p = new Proxy({}, { getPrototypeOf: () => p }); p instanceof Array",
    "endless_builtin_iterator": "new Set(Array.prototype.keys.call({ length: 2 ** 53 }).filter(Number.isNaN))",
    "drop_for_ever": "Array.prototype.keys.call({ length: 2 ** 53 }).drop(Infinity).next()",
    "resolve_for_ever": "var t = { then(resolve) { resolve(t) } }; Promise.resolve(t)",
}

# Each makes one pass over a string that takes up most of the memory limit.
LONGEST_PASSES = {
    f"{name}_of_longest_string": f"var s = '{unit}'.repeat({length}); for (;;) try {{ {statement} }} catch {{}}"
    for name, unit, length, statement in [
        ("number", "1", 56e6, "+s"),
        ("blank_number", " ", 56e6, "parseFloat(s)"),
        ("hexadecimal", "f", 56e6, "parseInt(s, 16)"),
        ("json_number", "1", 56e6, "JSON.parse(s)"),
        ("json_space", " ", 56e6, "JSON.parse(s)"),
        ("json_error", "\\n", 28e6, "JSON.parse(s + '-')"),
        ("source_number", "1", 28e6, "eval(s)"),
        ("source_name", "a", 18e6, "eval(s)"),
        ("base64", "a", 20e6, "btoa(s)"),
        ("base64_decoding", "a", 28e6, "atob(s)"),
        ("query", "%41", 9e6, "new URLSearchParams(s)"),
        ("trimming", " ", 56e6, "s.trim()"),
        ("search", "a", 56e6, "s.includes(s)"),
        ("near_search", "a", 56e6, "s.indexOf('aaaaaaaab')"),
        ("backward_search", "a", 56e6, "s.lastIndexOf('b')"),
        ("wide_search", "\u2400", 28e6, "s.indexOf('$')"),
        ("pattern", "a", 56e6, "RegExp(s)"),
        ("duration", "0", 14e6, "Temporal.Duration.from('P' + s + 'D')"),
        ("annotations", "[a=b]", 3e6, "Temporal.PlainDate.from('2024-01-01' + s)"),
        ("zone", "a", 56e6, "Temporal.Now.plainDateISO(s)"),
        ("collation", "a", 56e6, "s.localeCompare(s)"),
        ("language_tag", "-a1", 3e6, "new Intl.Locale('en-x' + s)"),
        ("formatted_number", "1", 56e6, "new Intl.NumberFormat().format(s)"),
        ("turkish_case", "i", 9e6, "s.toLocaleUpperCase('tr')"),
        ("well_formedness", "\u0101", 28e6, "s.isWellFormed()"),
    ]
}
LONG_OPERATIONS = {
    "copy_references_to_young_object": "for (var a = Array(3e6).fill({}); ; ) a.concat()",
    "copy_within_array_like": "Array.prototype.copyWithin.call({ length: 2 ** 53 - 1 }, 1, 0)",
    "reverse_array_like": "Array.prototype.reverse.call({ length: 2 ** 53 - 1 })",
    "flatten_shared_tree": "var a = []; for (var i = 0; i < 60; i++) a = [a, a]; a.flat(Infinity)",
    "stringify_shared_tree": "var a = []; for (var i = 0; i < 60; i++) a = [a, a]; JSON.stringify(a)",
    "raw_template": "String.raw({ raw: { length: 2 ** 53 - 1, __proto__: new Proxy({}, { get: () => '' }) } })",
    "sort_long_strings": TEXT + "Array.from({ length: 1e5 }, (_, i) => s.slice(i % 999)).sort()",
    "search_long_strings": TEXT + "Array(1e5).fill(s).indexOf(t)",
    "sort_typed_array": "for (var a = new Float64Array(3e6).map(Math.random); ; ) a.sort()",
    "normalize_marks": "('a' + '\\u0301\\u0327'.repeat(2e6)).normalize()",
    "collate": WIDE_TEXT + "for (;;) s.localeCompare(s + 'a')",
    "collate_marks": "for (var s = 'a' + '\\u0301\\u0327'.repeat(1e6); ; ) s.localeCompare('A' + s)",
    "collator_sort": "for (var a = Array.from({ length: 3e5 }, (_, i) => '\\u0101' + i * 7919 % 1e6); ; )"
    " a.toSorted(new Intl.Collator('de').compare)",
    "segment_words": "for (var s = '\\u0e01\\u0e32\\u0e23'.repeat(2e6); ; )"
    " for (var word of new Intl.Segmenter('th', { granularity: 'word' }).segment(s));",
    "segment_one_sentence": "for (var s = 'a '.repeat(1e6); ; )"
    " new Intl.Segmenter('en', { granularity: 'sentence' }).segment(s).containing(1e6)",
    "segment_flags": "for (var s = '\\u{1f1e9}'.repeat(1e6); ; ) new Intl.Segmenter().segment(s).containing(19e5)",
    "format_long_list": "for (var a = Array(1e6).fill('i'); ; ) new Intl.ListFormat('es').formatToParts(a)",
    "format_long_bigint": "for (var n = 1n << 3000000n; ; ) new Intl.NumberFormat().formatToParts(n)",
    "many_locales": "Intl.getCanonicalLocales(Array.from({ length: 3e5 }, (_, i) => 'en-x-' + i)); for (;;);",
    "lower_sigmas": "('a' + ('\\u03a3' + '.'.repeat(1e6)).repeat(4)).toLowerCase().toLowerCase()",
    "backreferences": "/(a*)(a*)\\1\\2b/i.test('a'.repeat(4e6))",
    "empty_repetitions": "/(?:(?:(?:){1000000}){1000000}){1000000}/.test('')",
    "many_captures": "new RegExp('(?:' + '(a)|'.repeat(3e4) + 'b)*c').test('b'.repeat(1e5))",
    "many_unicode_classes": "new RegExp('[\\\\p{L}--\\\\p{Lu}]'.repeat(1e5), 'iv').test('')",
    "many_group_names": "new RegExp(Array.from({ length: 6e4 }, (_, i) => `(?<n${i}>)`).join('')).exec('')",
    "same_group_names": "new RegExp('(?<n>a)|'.repeat(6e4) + '\\\\k<n>'.repeat(6e4)).exec('')",
    "bigint_to_decimal": "String(1n << 100000000n)",
    "bigint_to_binary": "for (var n = 1n << 30000000n; ; ) n.toString(2)",
    "bigint_from_decimal": "BigInt('9'.repeat(2e7))",
    "bigint_literal": "eval('9'.repeat(1e7) + 'n')",
    "bigint_in_message": "new (1n << 100000000n)",
    "bigint_division": "((1n << 100000000n) - 1n) / ((1n << 50000000n) - 3n)",
    "many_labels": "eval(Array.from({ length: 1e5 }, (_, i) => `l${i}:`).join('') + ';')",
    "many_parameters": "Function(Array.from({ length: 6e4 }, (_, i) => 'p' + i), '\"use strict\"; arguments')()",
    "many_private_names": "eval(`(class { ${Array.from({ length: 1e5 }, (_, i) => '#p' + i).join(';')} })`)",
    "deep_scopes": "eval('{ let a;'.repeat(5e3) + 'var v; b;'.repeat(1e5) + '}'.repeat(5e3))",
    "nested_arrow_heads": "eval('async (a = '.repeat(3e3) + '1' + ') => 1'.repeat(3e3))",
    "nested_finally": "eval('(function () {' + 'try {'.repeat(3e3) + 'return;'.repeat(1e5) "
    "+ '} finally {}'.repeat(3e3) + '})()')",
    "long_comment": "for (var s = '/*' + '*'.repeat(2e7) + '/'; ; ) eval(s)",
}

GROWTH = {
    "lazy_bytecode": "var a = [], s = '(0, function () { return () => {' + 'a.b;'.repeat(2e4) + '} })';"
    "for (;;) { var f = eval(s)(); a.push(f); f() }",
    "line_tables": "for (var a = [], s = '\\n'.repeat(4e6) + 'new Error'; ; a.at(-1).stack) a.push(eval(s))",
    "huge_source": "eval('a=[1,{b:2}];'.repeat(2e6))",
    "compiled_patterns": "for (var a = [], i = 0; ;"
    " a.at(-1).test('\\u0101')) a.push(RegExp('\\\\p{L}'.repeat(99) + i++, 'u'))",
    "backtracking_stack": "/(?:(a)|(b))*c/.test('a'.repeat(2e7))",
    "named_properties": "for (var o = {}, i = 0; ; i++) o['k' + i] = i",
    "sparse_elements": "for (var a = [], i = 0; ; i++) a[i * 999] = i",
    "sparse_object": "for (var o = {}, i = 1; ; i++) o[i * 999] = i",
    "keys_of_typed_array": "Object.keys(new Uint8Array(3e7))",
    "spread_string": "({ ...'a'.repeat(3e7) })",
    "split_string": "'a,'.repeat(1e7).split(',')",
    "parse_objects": "JSON.parse('[' + '{\"a\":{}},'.repeat(3e6) + '1]')",
    "substitutions": "'a'.repeat(1e6).replace(/a/g, '$`$\\'')",
    "linked_list": "for (var list; ; ) list = { list }",
    "wide_mark_stack": "for (var a = []; ; ) a.push(Array.from({ length: 900 }, Object))",
    "prototypes": "for (var o = {}; ; o.missing) o = Object.create(o)",
    "symbols": "for (var a = []; ; ) a.push(Symbol())",
    "ephemeron_chain": "for (var m = new WeakMap(), first = {}, key = first; ; ) m.set(key, (key = {}))",
    "weak_references": "for (;;) new WeakRef({})",
    "finalization_cells": "for (var r = new FinalizationRegistry(() => {}); ; ) r.register(r, 1, r)",
    "promise_reactions": "for (var p = new Promise(() => {}); ; ) p.then()",
    "async_generator_queue": "for (var g = (async function* () { await new Promise(() => {}) })(); ; ) g.next()",
    "async_waiters": "for (var a = new Int32Array(new SharedArrayBuffer(4)); ; ) Atomics.waitAsync(a, 0, 0)",
    "empty_buffers": "for (var a = []; ; ) a.push(new ArrayBuffer(0))",
    "small_shared_buffers": "for (var a = []; ; ) a.push(new SharedArrayBuffer(1))",
    "resizable_buffers": "for (var a = []; ; ) a.push(new ArrayBuffer(1, { maxByteLength: 2 ** 31 }))",
    "growable_buffers": "for (var a = []; ; ) a.push(new SharedArrayBuffer(1, { maxByteLength: 2 ** 31 }))",
    "rest_arguments": "var a = Array(2e5).fill(1); (function f(...rest) { f.apply(null, a) })()",
    "imports": "for (var i = 0; ; ) import('missing' + i++).catch(() => {})",
    "zoned_times": "for (var a = []; ; ) a.push(new Temporal.ZonedDateTime(BigInt(a.length), '+01:00'))",
    "formatters": "for (var a = [], i = 0; ; i++) a.push(new Intl.DateTimeFormat('de', { dateStyle: 'full',"
    " timeStyle: 'full', timeZone: Intl.supportedValuesOf('timeZone')[i % 400] })), a[i].formatRange(0, 1e9)",
    "segments": "for (var a = [], s = 'a b '.repeat(4e3), w = new Intl.Segmenter('en', { granularity: 'word' }); ; )"
    " a.push(w.segment(s)), a.at(-1).containing(0)",
    "date_strings": "for (var a = []; ; ) a.push(new Date(a.length * 1e9).toString())",
}

DEPTH = {
    "bound_constructors": "var f = class {}; for (var i = 0; i < 1e5; i++) f = f.bind(); new f() instanceof f",
    "proxy_kinds": "var p = []; for (var i = 0; i < 2e5; i++) p = new Proxy(p, {}); Array.isArray(p);"
    " JSON.stringify(p)",
    "proxy_handlers": "var p = {}; for (var i = 0; i < 2e5; i++) p = new Proxy({}, p); p.x",
    "class_chain": "var c = class {}; for (var i = 0; i < 5e4; i++) c = class extends c {}; new c()",
    "iterator_helpers": "var h = [1].values(); for (var i = 0; i < 1e5; i++) h = h.drop(0);"
    " try { h.next() } finally { h.return() }",
    "delegating_generators": "function* g() { yield* g() } g().next()",
    "async_recursion": "(async function f() { await f() })()",
    "promise_adoptions": "var p = Promise.resolve(); for (var i = 0; i < 2e5; i++) p = p.then(((q) => () => q)(p))",
    "reviver": "JSON.parse('[1, 2]', function (key) { this[1] = [1, 2] })",
    "nested_join": "var a = []; for (var i = 0; i < 1e5; i++) a = [a]; a.toLocaleString()",
    "self_application": "var a = []; a.push(Reflect.apply, null, a); Reflect.apply(...a)",
    "call_chain": "var c = Function.prototype.call; c.apply(c, Array(2e5).fill(c))",
    "eval_recursion": "var s = 'eval(s)'; eval(s)",
    "stack_formatter": "Error.prepareStackTrace = () => new Error().stack;"
    " (function f() { try { f() } catch (e) { e.stack } })()",
    "nested_groups": "new RegExp('(?='.repeat(1e5) + ')'.repeat(1e5)).test('')",
    "nested_classes": "new RegExp('['.repeat(1e5) + ']'.repeat(1e5), 'v')",
    "nested_templates": "eval('`${'.repeat(1e5) + '1' + '}`'.repeat(1e5))",
    "member_chain": "var a = () => a; a.a = a; eval('a' + '.a()?.a'.repeat(1e5))",
    "deep_shape_tree": "function C(n) { for (var i = 0; i < n;"
    " i++) Object.freeze(Object.seal(this)) } for (;;) new C(1e5)",
    "watchpoint_chain": "var top = {}, o = top; for (var i = 0; i < 1e5;"
    " i++) (o = Object.create(o)).missing; top.x = 1",
}

RUNAWAYS = SLOW_TURNS | LONGEST_PASSES | LONG_OPERATIONS | GROWTH | DEPTH


def limited_context(time_limit: float, memory_limit: int = MEMORY_LIMIT, node: bool = False) -> jsengine.Context:
    limits = {"time_limit": time_limit, "memory_limit": memory_limit}
    return jsengine.Context(**limits, node=node, console=lambda level, text: None)


@dataclass(frozen=True)
class Runaway:
    name: str
    time_limit: float

    def run(self) -> str | None:
        with limited_context(self.time_limit) as js:
            with contextlib.suppress(jsengine.TimeLimitError, jsengine.MemoryLimitError, jsengine.JSError):
                js.eval(RUNAWAYS[self.name] + "; 0")
            if js.eval("1 + 1", time_limit=None) != 2 or scratch_bytes(js):
                return "the context is damaged"
            return "it took twice the memory limit" if js.heap_stats()["used_bytes"] > 2 * MEMORY_LIMIT else None


def cases(seed: int) -> Iterator[Runaway]:
    for name in RUNAWAYS:
        yield Runaway(name, 0.1 * (1 + seed % 5))

"""Linking and evaluating graphs of ES modules."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

import jsengine


def context_with(time_limit: float | None = None, **sources: str) -> jsengine.Context:
    return jsengine.Context(module_loader=lambda specifier, referrer: sources.get(specifier), time_limit=time_limit)


def test_bindings_are_live_and_functions_are_hoisted_across_a_cycle() -> None:
    js = context_with(
        main="import {early, count, bump} from 'other'; export function hoisted() { return 1 } "
        "bump(); export const seen = [early, count]",
        other="import {hoisted} from 'main'; export const early = hoisted(); export let count = 0; "
        "export const bump = () => count += 5",
    )
    assert list(js.import_module("main").seen) == [1, 5]


def test_namespace_is_sorted_and_leaves_out_what_is_ambiguous() -> None:
    js = context_with(
        main="import * as self from 'main'; export * from 'left'; export * from 'right'; export * as whole from 'left';"
        "const a = 0; export {a as '10', a as '9'}; globalThis.names = Object.keys(self)",
        left="export const clash = 1, shared = 2; export default 3; export * from 'main'",
        right="export const clash = 1; export {shared} from 'left'",
    )
    js.import_module("main")
    assert list(js.eval("names")) == ["10", "9", "shared", "whole"]


def test_a_cached_read_of_a_namespace_follows_its_binding() -> None:
    js = context_with(
        main="import * as left from 'left'; import * as right from 'right'; const read = space => space.value; "
        "export const seen = [left, left, right, left].map(read); left.bump(); seen.push(read(left), read(right))",
        left="export let value = 1; export const bump = () => value++",
        right="export const value = 10",
    )
    assert list(js.import_module("main").seen) == [1, 1, 10, 1, 2, 10]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import {absent} from 'left'", "does not provide an export named 'absent'"),
        ("export {circular} from 'main'", "does not provide an export named 'circular'"),
        ("import {clash} from 'both'", "conflicting star exports for name 'clash'"),
        ("import 'left' with {colour: 'red'}", "'colour' is not supported"),
    ],
)
def test_a_graph_that_does_not_link_runs_nothing(source: str, message: str) -> None:
    js = context_with(
        main=source,
        both="export * from 'left'; export * from 'right'",
        left="export const clash = globalThis.ran = true",
        right="export const clash = 2",
    )
    with pytest.raises(jsengine.JSError, match=message):
        js.import_module("main")
    assert js.eval("typeof ran") == "undefined"
    assert js.import_module("left").clash is True


@pytest.mark.parametrize("pause", ["", "await 0;"])
def test_a_failed_module_runs_once_and_keeps_its_error(pause: str) -> None:
    js = context_with(main="import 'bad'", bad=f"runs++; {pause} throw new RangeError('broken')")
    js.eval("var runs = 0")
    first, second = (js.eval(f"import('{name}').catch(error => error)").result() for name in ("main", "bad"))
    assert first == second
    assert (first.message, js.eval("runs")) == ("broken", 1)


def test_a_stopped_module_stays_failed() -> None:
    js = context_with(time_limit=0.2, main="for (;;);")
    with pytest.raises(jsengine.TimeLimitError):
        js.import_module("main")
    with pytest.raises(jsengine.JSError, match="stopped"):
        js.import_module("main")


def random_graph(seed: int) -> dict[str, str]:
    generator = random.Random(seed)
    count = generator.randint(2, 7)
    graph = {}
    for number in range(count):
        imports = "".join(f"import './{seed}_{other}.mjs';" for other in generator.sample(range(count), 2))
        pauses = "await 0;" * generator.choice([0, 0, 1, 3])
        graph[f"{seed}_{number}.mjs"] = f"{imports} log.push('{seed}+{number}'); {pauses} log.push('{seed}-{number}')"
    return graph


@pytest.mark.skipif(shutil.which("node") is None, reason="Node is the oracle")
def test_cyclic_graphs_that_await_run_in_the_order_that_node_gives(tmp_path: Path) -> None:
    seeds = range(60)
    for seed in seeds:
        for name, source in random_graph(seed).items():
            (tmp_path / name).write_text(source)
    imports = "".join(f"await import('./{seed}_0.mjs');" for seed in seeds)
    main = tmp_path / "main.mjs"
    main.write_text(f"globalThis.log = []; {imports} console.log(JSON.stringify(log))")
    expected = subprocess.run(["node", main], capture_output=True, check=True, timeout=60).stdout
    js = jsengine.Context(module_paths=[tmp_path], console=lambda level, text: None)
    js.import_module("./main.mjs")
    assert list(js.eval("log")) == json.loads(expected)

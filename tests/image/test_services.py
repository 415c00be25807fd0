"""What scripts made with Intl, Temporal, the web's globals and Node's modules goes on working in every kind of copy."""

import pickle
from pathlib import Path

import pytest

from jsengine import Context, Isolate, Script, Snapshot
from tests.image.test_replay import in_another_build

CASES = Script.from_file(Path(__file__).with_name("services.js"))
USE = "(async () => JSON.stringify(await use()))()"


def case_names():
    with Context(node=True) as js:
        CASES.run(js)
        return list(js["cases"])


@pytest.mark.parametrize("name", case_names())
def test_copies_go_on_as_the_original_would(name):
    make = f"var use = cases[{name!r}]()"
    with Context(node=True, time_limit=60) as original:
        CASES.run(original)
        original.eval(make)
        expected = original.call("eval", USE)
    snapshot = Snapshot(CASES, make, node=True)
    for options in (
        {"snapshot": snapshot},
        {"snapshot": Snapshot(snapshot=pickle.loads(pickle.dumps(snapshot)), node=True)},
        {"snapshot": in_another_build(snapshot)},
        {"snapshot": snapshot, "isolate": Isolate()},
    ):
        with Context(node=True, time_limit=60, **options) as js:
            js.collect_garbage()
            assert js.call("eval", USE) == expected


def test_the_state_of_a_native_library_is_refused():
    with pytest.raises(TypeError, match="cannot hold a hash, cipher or compression stream that is under way"):
        Snapshot("var hash = require('crypto').createHash('sha1').update('a'.repeat(1e5))", node=True)

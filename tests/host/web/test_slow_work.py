"""What a library computes for a script counts against the CPU limit, on whichever thread."""

import pytest

from jsengine import Context, TimeLimitError


@pytest.mark.parametrize(
    "step",
    [
        "crypto.hash('sha512', bytes)",
        "require('zlib').gzipSync(bytes)",
        "require('zlib').gunzipSync(globalThis.packed ??= require('zlib').gzipSync(bytes, { level: 1 }))",
        "crypto.createCipheriv('des-ede3', 'k'.repeat(24), null).update(bytes)",
        "crypto.pbkdf2Sync('a', 'b', 5e4, 20, 'sha1')",
        "for (let turn = 0; turn < 40; turn++) crypto.pbkdf2Sync('a', 'b', turn ? 1 : 8e3, 64, 'sha512')",
        "await require('util').promisify(crypto.pbkdf2)('a', 'b', 5e4, 20, 'sha1')",
    ],
)
def test_the_cpu_limit_holds(step: str) -> None:
    with Context(node=True, cpu_limit=0.1, time_limit=120) as js:
        js.eval("var steps = 0, bytes = Buffer.alloc(1e7)")
        js.eval(f"async function go(crypto = require('crypto')) {{ for (; ; steps++) {step} }}")
        with pytest.raises(TimeLimitError, match="CPU"):
            js.call("go")
        assert js["steps"] < 100

"""Uses each part that an installation could lack. `.ci/distributions` runs it installed, and frozen."""

import datetime
import time

import jsengine
from jsengine import inspector

SUM = "function sum(n) { let total = 0; for (let i = 0; i < n; i++) total += i; return total } sum"
# (func (export "answer") (result i32) i32.const 42)
ANSWER = bytes.fromhex("0061736d010000000105016000017f03020100070a0106616e7377657200000a06010400412a0b")
PATIENCE_SECONDS = 120


def main() -> None:
    with jsengine.Context() as js:
        js.expose(lambda name: f"Hello, {name}", "greet")
        assert js.eval("greet('Ada')") == "Hello, Ada"
        assert js.eval("new Date(0)") == datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
        assert js.eval("new Date(0).toLocaleString('de', {timeZone: 'Asia/Tokyo'})") == "1.1.1970, 09:00:00"
        assert js.eval("new URL('../b', 'https://example.com/a/').href") == "https://example.com/b"
        assert js.eval("new Promise(resolve => setTimeout(resolve, 1, structuredClone(7)))").result() == 7
        instantiate = js.eval("bytes => new WebAssembly.Instance(new WebAssembly.Module(bytes))")
        assert instantiate(ANSWER).exports.answer() == 42
        function = js.eval(SUM)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while inspector.tier(function) != "optimized":
            assert function(1000) == 499500 and time.monotonic() < deadline
        assert function(1000) == 499500
    with jsengine.Context(node=True) as js:
        js.eval("const zlib = require('zlib'), hash = require('crypto').createHash('sha1')")
        assert js.eval("hash.update(zlib.gunzipSync(zlib.gzipSync('a'))).digest('hex')").startswith("86f7e437")
    print(f"jsengine {jsengine.__version__} works, from {jsengine.__file__}")


if __name__ == "__main__":
    main()

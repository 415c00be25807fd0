"""Work on long numbers, texts and buffers counts towards the time limit, and their memory towards the memory limit."""

import pytest

import jsengine

MEMORY_LIMIT = 64 << 20
# Were one of these counted as a single step, the limit would be noticed only after thousands of them.
LONG_STEPS = [
    ("'1'.repeat(1e7)", "Number(x)"),
    ("' '.repeat(1e7)", "parseInt(x)"),
    ("'1'.repeat(1e7)", "parseFloat(x)"),
    ("' '.repeat(1e7)", "BigInt(x)"),
    ("'1'.repeat(1e7)", "BigInt(x)"),
    ("'f'.repeat(1e7)", "BigInt('0x' + x)"),
    ("' '.repeat(1e7)", "Date.parse(x)"),
    ("' '.repeat(1e7) + 1", "JSON.parse(x)"),
    ("'1'.repeat(1e7)", "JSON.parse(x)"),
    ("' '.repeat(1e7) + '!'", "try { JSON.parse(x); } catch {}"),
    ("'\"' + 'x'.repeat(1e7)", "try { JSON.parse(x); } catch {}"),
    ("'[' + '0,'.repeat(1e6) + '0]'", "JSON.parse(x, (key, value) => value)"),
    ("'\\n'.repeat(4e6)", "JSON.stringify(x)"),
    ("Array(4e6)", "JSON.stringify(0, x)"),
    ("[1n << 100000000n, 1n << 100000000n]", "x[0] < x[1]"),
    ("[1n << 100000000n, 1n << 100000000n]", "x[0] === x[1]"),
    ("1n << 100000000n", "Number(x)"),
    ("1n << 100000000n", "-x >> 100000000n"),
    ("1n << 100000000n", "x % 7n"),
    ("(1n << 20000000n) - 1n", "x * x"),
    ("(1n << 20000000n) - 1n", "x / (x >> 10000000n)"),
    ("(1n << 20000000n) - 1n", "String(x)"),
    ("(1n << 20000000n) - 1n", "x.toString(2)"),
    ("Array(2e5).fill(1.5)", "Math.max(...x)"),
    ("new Uint8Array(3e7)", "x.fill(1)"),
    ("new Uint8Array(3e7)", "x.reverse()"),
    ("new Uint8Array(3e7)", "x.lastIndexOf(1)"),
    ("new Uint8Array(3e7)", "x.copyWithin(1)"),
    ("new Uint8Array(3e7)", "x.sort()"),
    ("new Uint8Array(3e7)", "x.forEach(Math.abs)"),
    ("new Uint8Array(1e7)", "x.toHex()"),
    ("new Float16Array(1e7)", "new Int16Array(x)"),
    ("new Float64Array(3e6)", "x.sort()"),
    ("' '.repeat(1e7)", "Uint8Array.fromBase64(x)"),
    ("[new Uint8Array(1), ' '.repeat(1e7)]", "x[0].setFromBase64(x[1])"),
    ("new Int32Array(new SharedArrayBuffer(4))", "Atomics.wait(x, 0, 0)"),
]
GROWING = [
    "new ArrayBuffer(2 ** 30)",
    "new ArrayBuffer(0, { maxByteLength: 2 ** 30 }).resize(2 ** 30)",
    "new ArrayBuffer(0).transfer(2 ** 30)",
    "new SharedArrayBuffer(0, { maxByteLength: 2 ** 30 })",
    "for (const kept = []; ; ) kept.push(new Uint8Array(1000))",
    "for (const flag = new Int32Array(new SharedArrayBuffer(4)); ; ) Atomics.waitAsync(flag, 0, 0)",
    "1n << 1000000000n",
    "JSON.stringify(Array(2 ** 32 - 1))",
    "JSON.parse('[' + '{},'.repeat(1e7) + '0]')",
    "Object.keys(new Uint8Array(3e7))",
]


@pytest.mark.parametrize(("setup", "step"), LONG_STEPS)
def test_the_time_limit_stops(setup: str, step: str) -> None:
    with jsengine.Context(memory_limit=MEMORY_LIMIT, jit=False) as js:
        js.eval(f"var x = {setup}; 0")
        with pytest.raises(jsengine.TimeLimitError):
            js.eval(f"for (;;) {{ {step} }}", time_limit=0.05)
        assert js.eval("1 + 1") == 2


@pytest.mark.parametrize("source", GROWING)
def test_the_memory_limit_stops(source: str) -> None:
    with jsengine.Context(memory_limit=MEMORY_LIMIT, jit=False) as js:
        with pytest.raises(jsengine.MemoryLimitError):
            js.eval(source)
        assert js.eval("1 + 1") == 2

"""Typed arrays and Python's buffers."""

import array
import gc

import numpy
import pytest

from jsengine import Context, JSError

TYPES = {
    **{"int8": "Int8", "uint8": "Uint8", "int16": "Int16", "uint16": "Uint16", "int32": "Int32", "uint32": "Uint32"},
    **{"int64": "BigInt64", "uint64": "BigUint64", "float16": "Float16", "float32": "Float32", "float64": "Float64"},
}


@pytest.mark.parametrize("dtype", TYPES)
def test_numpy_arrays_are_copied_into_matching_typed_arrays(js: Context, dtype: str) -> None:
    source = numpy.arange(6, dtype=dtype)[::2]
    js["copy"] = source
    assert js.eval("copy[0] = copy[2]; `${copy.constructor.name} ${copy}`") == f"{TYPES[dtype]}Array 4,2,4"
    assert source[0] == 0
    assert numpy.asarray(js["copy"]).dtype == dtype


def test_bytes_and_arrays(js: Context) -> None:
    describe = js.eval("x => `${x.constructor.name} ${x}`")
    assert (
        describe(b"\0\xff") == describe(bytearray(b"\0\xff")) == describe(memoryview(b"\0\xff")) == "Uint8Array 0,255"
    )
    assert describe(array.array("h", [-1])) == "Int16Array -1"
    assert describe(b"") == "Uint8Array "


def test_numpy_scalars(js: Context) -> None:
    scalars = [numpy.int64(3), numpy.float32(0.5), numpy.bool_(True), numpy.float64(2), numpy.str_("x")]
    assert js.call("JSON.stringify", scalars) == '[3,0.5,true,2,"x"]'


def test_a_writable_memoryview_is_shared(js: Context) -> None:
    numbers = numpy.zeros(3)
    with memoryview(numbers) as view:
        js["shared"] = view
        assert js["shared"] is view
    numbers[0] = 1
    js.eval("shared[1] = shared[0] + 1")
    assert list(numbers) == [1, 2, 0]
    del numbers, view
    gc.collect()
    assert js.eval("shared[1]") == 2


def test_shared_memory_is_let_go_once_collected(js: Context) -> None:
    data = bytearray(4)
    js["shared"] = memoryview(data)
    with pytest.raises(BufferError):
        data.append(0)
    js["shared"] = None
    js.collect_garbage()
    data.append(0)
    assert len(data) == 5


def test_python_views_javascript_memory(js: Context) -> None:
    handle = js.eval("var numbers = new Int32Array([1, 2, 3, 4]).subarray(1); numbers")
    numpy.asarray(handle)[:] *= 2
    assert js.eval("`${numbers}`") == "4,6,8"
    assert (len(handle), handle[-1], handle[:2], list(handle), 6 in handle) == (3, 8, [4, 6], [4, 6, 8], True)
    assert bytes(js.eval("new DataView(new Uint8Array([1, 2]).buffer, 1)")) == b"\2"


def test_a_viewed_buffer_cannot_be_detached_or_resized(js: Context) -> None:
    view = memoryview(js.eval("var buffer = new ArrayBuffer(8, { maxByteLength: 1e6 }); buffer"))
    for change in ("buffer.transfer()", "buffer.resize(1e6)", "structuredClone(0, { transfer: [buffer] })"):
        with pytest.raises(JSError, match="viewing"):
            js.eval(change)
    view.release()
    js.eval("buffer.transfer()")
    with pytest.raises(BufferError, match="detached"):
        memoryview(js["buffer"])


def test_a_view_that_a_host_function_dropped_does_not_linger(js: Context) -> None:
    js["size"] = lambda buffer: len(memoryview(buffer))
    assert js.eval("var buffer = new ArrayBuffer(8); size(buffer) + buffer.transfer().byteLength") == 16


def test_a_view_outlives_its_context() -> None:
    with Context() as js:
        view = numpy.asarray(js.eval("new Float64Array(1e6).fill(2)"))
        js.collect_garbage()
    Context().eval("new Float64Array(1e6).fill(3)")
    assert view.sum() == 2e6

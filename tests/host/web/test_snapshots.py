"""What a script has made of the web's globals and Node's modules goes on working in a copy."""

import gzip
import hashlib
import hmac
import zlib

import pytest

from jsengine import Context, Snapshot
from tests.host.web.conftest import Server

MODULES = "assert buffer crypto events http querystring readline stream string_decoder util zlib".split()
PRELUDE = "".join(f"var {name} = require('{name}');" for name in MODULES).replace("var crypto", "var nodeCrypto")
LONG = b"a" * 100000
# What is set up, what then runs in a copy, and its result.
CASES = {
    "buffer": ("var b = Buffer.from('tea')", "Buffer.concat([b, Buffer.from('é')]).toString()", "teaé"),
    "pool": ("var b = Buffer.from('tea')", "assert.throws(() => b.buffer.transfer()), `${b}`", "tea"),
    "decoder": ("var d = new string_decoder.StringDecoder; d.write(Buffer.of(0xc3))", "d.write(Buffer.of(0xa9))", "é"),
    "emitter": ("var e = new events, seen; e.once('a', (value) => seen = value)", "e.emit('a', 7), seen", 7),
    "stream": ("var p = new stream.PassThrough; p.write('a')", "p.end('b').toArray().then((a) => a.join(''))", "ab"),
    "readline": (
        "var p = new stream.PassThrough, lines = readline.createInterface(p)[Symbol.asyncIterator](); p.write('a')",
        "p.end('b\\nc'), Array.fromAsync(lines)",
        ["ab", "c"],
    ),
    "util": ("util.inspect([1]); querystring.parse('a')", "util.format('%o', querystring.encode({ a: 1 }))", "'a=1'"),
    "hash": ("var h = nodeCrypto.createHash('md5').update('a')", "h.digest('hex')", hashlib.md5(b"a").hexdigest()),
    "hmac": (
        "var h = nodeCrypto.createHmac('sha1', 'k').update('a')",
        "h.update('b').digest('hex')",
        hmac.new(b"k", b"ab", "sha1").hexdigest(),
    ),
    "finished hash": (
        "var h = nodeCrypto.createHash('md5').update('a'.repeat(1e5)), sum = h.digest('hex')",
        "sum",
        hashlib.md5(LONG).hexdigest(),
    ),
    "key": (
        "var { publicKey, privateKey } = nodeCrypto.generateKeyPairSync('ed25519'), m = Buffer.from('a')",
        "nodeCrypto.verify(null, m, publicKey, nodeCrypto.sign(null, m, privateKey))",
        True,
    ),
    "unused cipher": (
        "var k = Buffer.alloc(16), c = nodeCrypto.createCipheriv('aes-128-ecb', k, null)",
        "c.update(k).toString('hex')",
        "66e94bd4ef8a2c3b884cfa59ca342b2e",
    ),
    "finished cipher": (
        "var k = Buffer.alloc(16), c = nodeCrypto.createCipheriv('aes-128-gcm', k, k.subarray(4)); c.final()",
        "c.getAuthTag().toString('hex')",
        "58e2fccefa7e3061367f1d57a4e7455a",
    ),
    "subtle": (
        "var key; crypto.subtle.importKey('raw', Buffer.from('k'), { name: 'HMAC', hash: 'SHA-1' }, false, ['sign'])"
        ".then((made) => key = made)",
        "crypto.subtle.sign('HMAC', key, Buffer.from('a')).then((sum) => new Uint8Array(sum).toHex())",
        hmac.new(b"k", b"a", "sha1").hexdigest(),
    ),
    "zlib": (
        f"var g = zlib.createGunzip(), b = Buffer.from('{gzip.compress(b'tea').hex()}', 'hex'); zlib.gunzipSync(b)",
        "g.end(b).toArray().then(String)",
        "tea",
    ),
    "compression": (
        "var d = new DecompressionStream('deflate')",
        f"new Response(new Blob([Uint8Array.fromHex('{zlib.compress(b'tea').hex()}')]).stream().pipeThrough(d)).text()",
        "tea",
    ),
    "url": ("var u = new URL('http://a'); u.searchParams.append('c', 2)", "u.port = 9, u.href", "http://a:9/?c=2"),
    "pattern": ("var p = new URLPattern({ pathname: '/:id' })", "p.exec('http://a/7').pathname.groups.id", "7"),
    "legacy text": (
        "var d = new TextDecoder('gbk'); d.decode(Uint8Array.of(0xb0), { stream: true })",
        "d.decode(Uint8Array.of(0xa1))",
        "啊",
    ),
    "web stream": (
        "var t = new TextDecoderStream, w = t.writable.getWriter(); w.write(Uint8Array.of(0xc3))",
        "w.write(Uint8Array.of(0xa9)), w.close(), Array.fromAsync(t.readable)",
        ["é"],
    ),
    "form": (
        "var f = new FormData; f.set('a', new File(['tea'], 'n')); var r = new Response(f)",
        "r.formData().then((form) => form.get('a').text())",
        "tea",
    ),
    "port": (
        "var { port1, port2 } = new MessageChannel; port1.postMessage([1])",
        "new Promise((resolve) => port2.onmessage = (event) => resolve(event.data))",
        [1],
    ),
    "mark": ("performance.mark('a')", "performance.getEntriesByType('mark').length", 1),
}


@pytest.mark.parametrize(("before", "after", "expected"), CASES.values(), ids=CASES)
def test_state_lasts(before: str, after: str, expected: object, tmp_path) -> None:
    Snapshot(PRELUDE, before, f"var go = () => ({after})", node=True).save(tmp_path / "saved")
    snapshot = Snapshot.open(tmp_path / "saved")
    for _ in range(2):
        with Context(snapshot=snapshot, node=True, time_limit=60) as js:
            assert js.call("go") == expected


@pytest.mark.parametrize(
    "source",
    [
        "var h = nodeCrypto.createHash('md5').update('a'.repeat(1e5))",
        "var k = Buffer.alloc(16), c = nodeCrypto.createCipheriv('aes-128-cbc', k, k); c.update(k)",
        "var g = zlib.createGzip(); g._processChunk(Buffer.of(1), 0)",
    ],
)
def test_what_a_library_is_in_the_middle_of_is_named(source: str) -> None:
    with pytest.raises(TypeError, match="a hash, cipher or compression stream that is under way"):
        Snapshot(PRELUDE, source, node=True)


def test_copies_draw_their_own_random_bytes() -> None:
    draw = "[crypto.randomUUID(), nodeCrypto.randomBytes(8).toString('hex'), nodeCrypto.randomInt(2 ** 47)]"
    snapshot = Snapshot(PRELUDE, f"var draw = () => {draw}; draw()", node=True)
    first, second = (Context(snapshot=snapshot, node=True).call("draw") for _ in range(2))
    assert all(one != other for one, other in zip(first, second, strict=True))


def test_a_copy_has_its_own_grant(allowed: Server) -> None:
    get = "(url) => new Promise((end) => http.get(url, (r) => end(r.statusCode)).on('error', (e) => end(e.code)))"
    snapshot = Snapshot(PRELUDE, f"var get = {get}; http.ClientRequest", node=True, fetch=[allowed.origin])
    assert Context(snapshot=snapshot, node=True).call("get", allowed.origin) == "ERR_ACCESS_DENIED"
    assert Context(snapshot=snapshot, node=True, fetch=[allowed.origin]).call("get", allowed.origin) == 200

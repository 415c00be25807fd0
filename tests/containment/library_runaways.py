"""Scripts that would take all time or memory by way of the web's globals and Node's modules. None ends by itself."""

from collections.abc import Iterator
from dataclasses import dataclass

import jsengine
from tests.containment.runaways import MEMORY_LIMIT, limited_context

BYTES = "var b = Buffer.alloc(2e7, 'ab');"
NOISE = "var b = Buffer.concat(Array(16).fill(require('crypto').randomBytes(1e6)));"
CRYPTO = "var c = require('crypto');"
ZLIB = "var z = require('zlib');"
STREAM = "var { Readable, Writable, PassThrough, pipeline } = require('stream');"
# A gigabyte of zeros, in members of a megabyte.
BOMB = ZLIB + "var bomb = Buffer.concat(Array(1e3).fill(z.gzipSync(Buffer.alloc(1e6))));"
TREE = "var tree = () => { for (var a = [], i = 0; i < 60; i++) a = [a, a]; return a };"
ENDLESS = "new ReadableStream({ pull(c) { c.enqueue(new Uint8Array(1e4)) } })"
AES = "{ name: 'AES-GCM', length: 128, iv: new Uint8Array(12) }"


def repeated(statement: str) -> str:
    return f"for (;;) try {{ {statement} }} catch {{}}"


def awaited(statements: str) -> str:
    return f"(async () => {{ {statements} }})()"


NODE = {
    "buffer_to_text": BYTES + repeated("b.toString('hex'), b.toString('base64')"),
    "buffer_malformed": "var b = Buffer.alloc(2e7, 255);" + repeated("b.toString()"),
    "buffer_from_spaces": "var s = ' '.repeat(3e7);" + repeated("Buffer.from(s, 'base64')"),
    "buffer_near_search": BYTES + repeated("b.indexOf(Buffer.alloc(1e5, 'ab').fill('c', 5e4, 5e4 + 1))"),
    "buffer_backward_search": BYTES + repeated("b.lastIndexOf('ab'.repeat(5e4) + 'c')"),
    "buffer_swap": BYTES + repeated("b.swap16()"),
    "buffer_concat": BYTES + "Buffer.concat(Array(9).fill(b))",
    "buffer_pools": "for (var a = []; ; Buffer.allocUnsafe(3e4), Buffer.allocUnsafe(3e4)) a.push(Buffer.from('a'))",
    "string_decoder": BYTES + "for (var d = new (require('string_decoder').StringDecoder), s = ''; ; ) s += d.write(b)",
    "querystring": "var s = '%ff+&'.repeat(2e6);" + repeated("require('querystring').parse(s, '', '', { maxKeys: 0 })"),
    "assert_tree": TREE + "require('assert').deepStrictEqual(tree(), tree())",
    "assert_sets": "var s = (k) => new Set(Array.from({ length: 1e5 }, (_, i) => [k * i]));"
    + repeated("require('assert').partialDeepStrictEqual(s(1), new Set([...s(1)].reverse()))"),
    "assert_difference": repeated("require('assert').strictEqual('a\\n'.repeat(1e6), 'b\\n'.repeat(1e6))"),
    "inspect_tree": TREE + repeated("require('util').inspect(tree(), { depth: null })"),
    "util_diff": repeated("require('util').diff('ab'.repeat(1e6), 'cd'.repeat(1e6))"),
    "listeners": "for (var e = new (require('events'))().setMaxListeners(0); ; ) e.on('a', Object)",
    "unread_events": "var E = require('events'), e = new E, it = E.on(e, 'a'); for (;;) e.emit('a', it)",
    "stream_pipe": STREAM + "new Readable({ read() { this.push('a') } }).pipe(new PassThrough).resume()",
    "stream_unheeded": STREAM + "for (var w = new Writable({ write() {} }); ; ) w.write('a')",
    "stream_gathered": STREAM + "Readable.from(function* () { for (;;) yield {} }()).map(Object).toArray()",
    "stream_circle": STREAM + "var p = new PassThrough; p.pipe(p).write('a'); setInterval(() => p.read())",
    "readline_long_line": STREAM
    + "require('readline').createInterface(new Readable({ read() { this.push('a'.repeat(1e4)) } }))",
    "gunzip_at_once": BOMB + "z.gunzipSync(bomb)",
    "gunzip_later": BOMB + "z.gunzip(bomb, Object)",
    "gunzip_stream": BOMB + "(function again() { z.createGunzip().end(bomb).resume().on('end', again) })()",
    "gunzip_empty_members": ZLIB + "var b = Buffer.alloc(2e7, z.gzipSync(''));" + repeated("z.gunzipSync(b)"),
    "brotli_bomb": ZLIB
    + "var b = z.brotliCompressSync(Buffer.alloc(1e7), { params: { 1: 2 } });"
    + "for (var a = []; ; ) a.push(z.brotliDecompressSync(b))",
    "zstd_bomb": ZLIB + "z.zstdDecompressSync(Buffer.concat(Array(1e3).fill(z.zstdCompressSync(Buffer.alloc(1e6)))))",
    "deflate_slowly": ZLIB + NOISE + repeated("z.deflateSync(b, { level: 9 })"),
    "brotli_slowly": ZLIB + NOISE + repeated("z.brotliCompressSync(b, { params: { 2: 24 } })"),
    "compressors": ZLIB + "for (var a = []; ; a.at(-1)._processChunk(Buffer.of(1), 2)) a.push(z.createGzip())",
    "hash": CRYPTO + BYTES + repeated("c.hash('sha3-512', b)"),
    "hash_states": CRYPTO + "for (var a = [], h = c.createHash('md5').update(Buffer.alloc(1e5)); ; ) a.push(h.copy())",
    "hash_output": CRYPTO + "c.createHash('shake128', { outputLength: 2e9 }).digest()",
    "pbkdf2_rounds": CRYPTO + "c.pbkdf2Sync('a', 'b', 2e9, 64, 'sha512')",
    "pbkdf2_length": CRYPTO + "c.pbkdf2Sync('a', 'b', 1, 2e9, 'sha1')",
    "pbkdf2_many": CRYPTO + "for (;;) c.pbkdf2('a', 'b', 1e5, 20, 'sha1', Object)",
    "scrypt_memory": CRYPTO + "c.scryptSync('a', 'b', 8, { N: 2 ** 20, maxmem: 2 ** 31 })",
    "scrypt_time": CRYPTO + repeated("c.scryptSync('a', 'b', 8, { N: 2 ** 14, p: 4 })"),
    "random_bytes": CRYPTO + BYTES + repeated("c.randomFillSync(b)"),
    "cipher": CRYPTO + BYTES + repeated("c.createCipheriv('des3', b.subarray(0, 24), b.subarray(0, 8)).update(b)"),
    "cipher_states": CRYPTO + "for (var a = [], k = Buffer.alloc(16); ; ) a.push(c.Cipheriv('aes-128-gcm', k, k))",
    "key_generation": CRYPTO + repeated("c.generateKeyPairSync('rsa', { modulusLength: 2048 })"),
}

WEB = {
    "web_stream_pipe": ENDLESS + ".pipeThrough(new TransformStream).pipeTo(new WritableStream)",
    "web_stream_tee": f"var branches = {ENDLESS}.tee(); branches[0].pipeTo(new WritableStream)",
    "web_stream_unheeded": "for (var w = new WritableStream({ write: () => new Promise(Object) }).getWriter(); ; )"
    " w.write(0)",
    "web_stream_eager": "new ReadableStream({ pull(c) { c.enqueue({}) } }, { highWaterMark: Infinity })",
    "byte_stream_reads": "for (var r = new ReadableStream({ type: 'bytes' }).getReader({ mode: 'byob' }); ; )"
    " r.read(new Uint8Array(99))",
    "endless_response": f"new Response({ENDLESS}).arrayBuffer()",
    "endless_text": f"new Response({ENDLESS}).text()",
    "endless_module": f"WebAssembly.compileStreaming(new Response({ENDLESS},"
    " { headers: { 'content-type': 'application/wasm' } }))",
    "decompression": awaited(
        "var small = await new Response(new Blob([new Uint8Array(3e7)]).stream()"
        ".pipeThrough(new CompressionStream('gzip'))).blob();"
        "for (var a = []; ; )"
        " a.push(await new Response(small.stream().pipeThrough(new DecompressionStream('gzip'))).bytes())"
    ),
    "blobs": "for (var b = new Blob(['a']); ; ) b = new Blob([b, b])",
    "object_urls": "for (;;) URL.createObjectURL(new Blob)",
    "form_parsing": awaited(
        "var s = '--a\\r\\ncontent-disposition: form-data; name=\"n\"\\r\\n\\r\\n\\r\\n'.repeat(2e5) + '--a--';"
        "for (;;) await new Response(s, { headers: { 'content-type': 'multipart/form-data; boundary=a' } }).formData()"
    ),
    "headers": "for (var h = new Headers, i = 0; ; ) h.append('n' + i++, 'v')",
    "legacy_decoding": "var b = new Uint8Array(2e7).fill(0xb0);" + repeated("new TextDecoder('gb18030').decode(b)"),
    "url_path": "var s = 'http://a/' + 'b/../é'.repeat(5e5);" + repeated("new URL(s)"),
    "url_host": "var s = Array.from({ length: 1e5 }, (_, i) => String.fromCharCode(0x4e00 + i % 2e4)).join('');"
    + repeated("new URL('http://' + s)"),
    "url_marks": "var s = 'http://a' + '\\u0301\\u0327'.repeat(1e5);" + repeated("new URL(s)"),
    "url_pattern": "new URLPattern({ pathname: '/' + '*a'.repeat(30) + 'b' }).test({ pathname: '/' + 'a'.repeat(99) })",
    "messages": "for (var { port1, port2 } = new MessageChannel; ; ) port1.postMessage(port2.onmessage)",
    "message_circle": "var { port1, port2 } = new MessageChannel;"
    "port1.onmessage = port2.onmessage = (event) => event.target.postMessage(0); port1.postMessage(0)",
    "broadcasts": "for (var a = []; ; a[0].postMessage(0)) a.push(new BroadcastChannel('a'))",
    "marks": "for (;;) performance.mark('a')",
    "signals": "for (var a = [], s = new AbortController().signal; ; ) a.push(AbortSignal.any([s]))",
    "subtle_pbkdf2": awaited(
        "var key = await crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits']);"
        "await crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-1', salt: new Uint8Array, iterations: 4e9 },"
        " key, 8)"
    ),
    "subtle_encryption": awaited(
        f"var key = await crypto.subtle.generateKey({AES}, false, ['encrypt']);"
        f"for (var a = [], b = new Uint8Array(4e6); ; ) a.push(await crypto.subtle.encrypt({AES}, key, b))"
    ),
}

LIBRARY_RUNAWAYS = NODE | WEB


def start_and_wait(js: jsengine.Context, source: str) -> None:
    js.eval(source + "; 0")
    js.run_until_idle()


@dataclass(frozen=True)
class LibraryRunaway:
    name: str
    time_limit: float

    def run(self) -> str | None:
        with limited_context(self.time_limit, node=True) as js:
            try:
                start_and_wait(js, LIBRARY_RUNAWAYS[self.name])
                return "it ended"
            except (jsengine.TimeLimitError, jsengine.MemoryLimitError):
                pass
            except jsengine.JSError as error:
                return f"it threw {error}"
            if js.eval("1 + 1", time_limit=None) != 2:
                return "the context is damaged"
            return "it took twice the memory limit" if js.heap_stats()["used_bytes"] > 2 * MEMORY_LIMIT else None


def cases(seed: int) -> Iterator[LibraryRunaway]:
    for name in LIBRARY_RUNAWAYS:
        yield LibraryRunaway(name, 0.1 * (1 + seed % 5))

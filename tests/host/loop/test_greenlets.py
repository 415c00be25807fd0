"""gevent, in a process of its own since it patches the standard library."""

import subprocess
import sys

import pytest

pytest.importorskip("gevent")

PROGRAM = """
from gevent import monkey
monkey.patch_all()

import asyncio
import gevent, gevent.event, gevent.pywsgi
import jsengine

arrived, all_here = [], gevent.event.Event()

def meet(environment, start_response):
    arrived.append(environment["PATH_INFO"])
    if len(arrived) == 3:
        all_here.set()
    all_here.wait()
    start_response("200 OK", [])
    return [environment["PATH_INFO"].encode()]

server = gevent.pywsgi.WSGIServer(("127.0.0.1", 0), meet, log=None)
server.start()
origin = f"http://127.0.0.1:{server.server_port}"

def together(function):
    greenlets = [gevent.spawn(function, number) for number in range(3)]
    gevent.joinall(greenlets, raise_error=True)
    print(*(greenlet.value for greenlet in greenlets))

def fetch(number):
    with jsengine.Context(fetch=[origin], time_limit=60) as js:
        return js.call("eval", f"fetch('{origin}/{number}').then(response => response.text())")

together(fetch)

shared = jsengine.Context(time_limit=60)
shared["block"], shared["rest"] = gevent.sleep, asyncio.sleep
shared.eval('''
  let inside = 0;
  async function job(n) {
    inside++; block(0.002);
    const alone = inside-- === 1;
    await new Promise(done => setTimeout(done, 2));
    return alone && await rest(0.002, n);
  }''')
together(lambda number: shared.call("job", number))

try:
    with gevent.Timeout(0.01):
        shared.call("eval", "new Promise(done => setTimeout(done, 1e8))")
except gevent.Timeout:
    shared.run_until_idle()
    print("timed out")
"""


def test_greenlets_fetch_at_once_and_take_turns_in_a_context() -> None:
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("/0 /1 /2\n0 1 2\ntimed out\n", "")

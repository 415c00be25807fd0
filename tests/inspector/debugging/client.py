"""A small client of the protocol."""

import json
from concurrent.futures import Future
from itertools import count
from threading import Thread

from websockets.sync.client import connect

SECONDS = 30


class Refusal(Exception):
    pass


def in_background(function, *arguments):
    future = Future()

    def run():
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return lambda: future.result(SECONDS)


class Client:
    def __init__(self, url):
        self.socket = connect(url, max_size=None, proxy=None).__enter__()
        self.received = []
        self.numbers = count(1)
        self.pause = None

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.socket.close()

    def take(self, matches):
        while not (found := [message for message in self.received if matches(message)]):
            self.received.append(json.loads(self.socket.recv(SECONDS)))
        self.received.remove(found[0])
        return found[0]

    def send(self, method, **parameters):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        return number

    def answer(self, number):
        answer = self.take(lambda message: message.get("id") == number)
        if "error" in answer:
            raise Refusal(answer["error"]["message"])
        return answer["result"]

    def __call__(self, method, **parameters):
        return self.answer(self.send(method, **parameters))

    def event(self, name):
        return self.take(lambda message: message.get("method") == name)["params"]

    def events_so_far(self, name):
        self("Runtime.globalLexicalScopeNames")
        return [self.event(name) for message in self.received[:] if message.get("method") == name]

    def break_at(self, line, url="main.js", **more):
        """Lines count from 1 here."""
        return self("Debugger.setBreakpointByUrl", url=url, lineNumber=line - 1, **more)

    def paused(self):
        """Gives the line."""
        self.pause = self.event("Debugger.paused")
        return self.frame()["location"]["lineNumber"] + 1

    def step(self, how):
        self(f"Debugger.{how}")
        return self.paused()

    def frame(self, index=0):
        return self.pause["callFrames"][index]

    def stack(self):
        return [frame["functionName"] for frame in self.pause["callFrames"]]

    def evaluate(self, expression, index=0):
        frame = self.frame(index)["callFrameId"]
        result = self("Debugger.evaluateOnCallFrame", callFrameId=frame, expression=expression)["result"]
        return plain(result)

    def members(self, remote):
        found = self("Runtime.getProperties", objectId=remote["objectId"], ownProperties=True)["result"]
        return {each["name"]: plain(each["value"]) for each in found if "value" in each}

    def scopes(self, index=0):
        return [(each["type"], self.members(each["object"])) for each in self.frame(index)["scopeChain"][:-1]]


def plain(remote):
    return remote["value"] if "value" in remote else remote.get("description", "undefined").partition("\n")[0]

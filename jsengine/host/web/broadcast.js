// https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts, within one context.
"use strict";
(host, load) => {
  const { defineHidden, defineInterface, requireArguments } = load("web/webidl");
  const { EventTarget, fire, getHandler, setHandler } = load("web/events");
  // The open channels of each name.
  const channels = new Map();

  class BroadcastChannel extends EventTarget {
    #name;
    #isClosed = false;

    constructor(name) {
      requireArguments(arguments.length, 1, "BroadcastChannel");
      super();
      channels.getOrInsert((this.#name = `${name}`), new Set()).add(this);
    }

    get name() { return this.#name; }

    postMessage(message) {
      requireArguments(arguments.length, 1, "postMessage");
      if (this.#isClosed) throw new (load("web/exception").DOMException)("The channel is closed.", "InvalidStateError");
      const { structuredClone } = load("web/clone");
      const sent = structuredClone(message);
      for (const other of channels.get(this.#name) ?? []) {
        if (other === this) continue;
        const event = new (load("web/messaging").MessageEvent)("message", { data: structuredClone(sent) });
        load("web/timers").setImmediate(() => other.#isClosed || fire(other, event));
      }
    }

    close() {
      this.#isClosed = true;
      const open = channels.get(this.#name);
      if (open?.delete(this) && open.size === 0) channels.delete(this.#name);
    }

    get onmessage() { return getHandler(this, "message"); }
    set onmessage(handler) { setHandler(this, "message", handler); }
    get onmessageerror() { return getHandler(this, "messageerror"); }
    set onmessageerror(handler) { setHandler(this, "messageerror", handler); }
  }

  defineInterface(BroadcastChannel, ["name"]);
  for (const name of ["ref", "unref"]) defineHidden(BroadcastChannel.prototype, name, function () { return this; });
  return { BroadcastChannel };
};

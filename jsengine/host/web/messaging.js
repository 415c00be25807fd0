// https://html.spec.whatwg.org/multipage/web-messaging.html#channel-messaging, between the ports of one context.
//
// Nothing but a message that is under way keeps the event loop waiting, since none can come from outside.
"use strict";
(host, load) => {
  const {
    INTERNAL, defineHidden, defineInterface, isObject, requireArguments, requireInternal, toDictionary, toSequence,
    toText, wrongType,
  } = load("web/webidl");
  const { Event, EventTarget, LISTENERS_CHANGED, fire, getHandler, reinitialize, setHandler } = load("web/events");
  const { cloneWithTransfer, refuse, toTransferList } = load("web/clone");
  let isPort, transferPort, takeMessage;

  function toPort(value) {
    if (!isPort(value)) throw wrongType("A port", "an instance of MessagePort");
    return value;
  }

  function messageDetails(data = null, origin = "", lastEventId = "", source = null, ports = []) {
    return {
      data, origin: toText(origin), lastEventId: `${lastEventId}`, source: source === null ? null : toPort(source),
      ports: Object.freeze(toSequence(ports, toPort, "The ports")),
    };
  }

  class MessageEvent extends Event {
    #details;

    constructor(type, init = undefined) {
      super(...arguments);
      this.#details = messageDetails(init?.data, init?.origin, init?.lastEventId, init?.source, init?.ports);
    }

    get data() { return this.#details.data; }
    get origin() { return this.#details.origin; }
    get lastEventId() { return this.#details.lastEventId; }
    get source() { return this.#details.source; }
    get ports() { return this.#details.ports; }

    initMessageEvent(type, bubbles = false, cancelable = false, ...details) {
      requireArguments(arguments.length, 1, "initMessageEvent");
      if (reinitialize(this, type, bubbles, cancelable)) this.#details = messageDetails(...details);
    }
  }

  // One end of a channel, which passes from port to port as it is transferred. Its messages are a linked list.
  class End {
    port = null;
    peer = null;
    first = null;
    last = null;
    isStarted = false;

    add(message) {
      if (this.first === null) this.first = message;
      else this.last.next = message;
      this.last = message;
      if (this.isStarted) this.schedule();
    }

    take() {
      const message = this.first;
      if (message !== null && (this.first = message.next) === null) this.last = null;
      return message;
    }

    start() {
      if (this.isStarted) return;
      this.isStarted = true;
      for (let message = this.first; message !== null; message = message.next) this.schedule();
    }

    schedule() {
      load("web/timers").setImmediate(() => {
        const message = this.isStarted ? this.take() : null;
        if (message === null) return;
        const { data, ports } = message;
        fire(this.port, ports === null ? new Event("close") : new MessageEvent("message", { data, ports }));
      });
    }
  }

  class MessagePort extends EventTarget {
    // Null once it has been closed or transferred.
    #end;

    constructor(key = undefined, end = undefined) {
      requireInternal(key);
      super();
      this.#end = end;
      if (end !== null) end.port = this;
    }

    static {
      isPort = (value) => isObject(value) && #end in value;
      takeMessage = (port) => toPort(port).#end?.take();

      transferPort = (port) => {
        if (port.#end === null) refuse("A MessagePort that is closed or has been transferred cannot be transferred.");
        const heir = new MessagePort(INTERNAL, null);
        const commit = () => {
          if (port.#end !== null) Object.assign((heir.#end = port.#end), { port: heir, isStarted: false });
          port.#end = null;
        };
        return { heir, commit };
      };
    }

    // As in Node, listening for messages starts the port.
    [LISTENERS_CHANGED](type, hasAny) {
      if (type === "message" && hasAny) this.#end?.start();
    }

    postMessage(message, options = undefined) {
      const end = this.#end;
      requireArguments(arguments.length, 1, "postMessage");
      const isList = isObject(options) && options[Symbol.iterator] !== undefined;
      const transferred = toTransferList(isList ? options : toDictionary(options, "The options").transfer);
      if (transferred.includes(this)) refuse("A MessagePort cannot be transferred through itself.");
      const [data, heirs] = cloneWithTransfer(message, transferred);
      end?.peer?.add({ data, ports: heirs.filter(isPort), next: null });
    }

    start() { this.#end?.start(); }

    close() {
      const end = this.#end, peer = end?.peer;
      if (end === null) return;
      this.#end = end.peer = end.first = end.last = null;
      if (peer) peer.peer = null;
      for (const each of peer ? [end, peer] : []) {
        each.add({ data: null, ports: null, next: null });
        if (each.first.ports === null) each.start();
      }
    }

    get onmessage() { return getHandler(this, "message"); }
    set onmessage(handler) { setHandler(this, "message", handler); }
    get onmessageerror() { return getHandler(this, "messageerror"); }
    set onmessageerror(handler) { setHandler(this, "messageerror", handler); }
    get onclose() { return getHandler(this, "close"); }
    set onclose(handler) { setHandler(this, "close", handler); }
  }

  class MessageChannel {
    #port1;
    #port2;

    constructor() {
      const first = new End(), second = new End();
      first.peer = second;
      second.peer = first;
      this.#port1 = new MessagePort(INTERNAL, first);
      this.#port2 = new MessagePort(INTERNAL, second);
    }

    get port1() { return this.#port1; }
    get port2() { return this.#port2; }
  }

  defineInterface(MessageEvent, ["type", "data", "ports"]);
  defineInterface(MessagePort, undefined, { transfer: transferPort });
  defineInterface(MessageChannel, ["port1", "port2"]);

  // Node's ports are also emitters, whose listeners get the data and not the event.
  const adapters = new WeakMap();
  const adapterOf = (listener) =>
    adapters.getOrInsertComputed(listener, () => function (event) { listener.call(this, event.data); });
  const nodeMembers = {
    on(type, listener) { return this.addEventListener(type, adapterOf(listener)), this; },
    once(type, listener) { return this.addEventListener(type, adapterOf(listener), { once: true }), this; },
    off(type, listener) { return this.removeEventListener(type, adapterOf(listener)), this; },
    ref() {},
    unref() {},
    hasRef() { return false; },
  };
  Object.assign(nodeMembers, { addListener: nodeMembers.on, removeListener: nodeMembers.off });
  for (const [name, method] of Object.entries(nodeMembers)) defineHidden(MessagePort.prototype, name, method);

  function receiveMessageOnPort(port) {
    const message = takeMessage(port);
    return message?.ports ? { message: message.data } : undefined;
  }

  return { MessageChannel, MessageEvent, MessagePort, receiveMessageOnPort };
};

// https://nodejs.org/api/diagnostics_channel.html
"use strict";
(host, load) => {
  const TRACED_EVENTS = ["start", "end", "asyncStart", "asyncEnd", "error"];
  const channels = new Map();
  const check = () => load("node/errors").check;

  // What a subscriber throws is not the publisher's concern.
  function attempt(action, fallback) {
    try {
      return action();
    } catch (error) {
      load("node/process").nextTick(() => { throw error; });
      return fallback;
    }
  }

  class Channel {
    #subscribers = [];
    #stores = new Map();
    constructor(name) { this.name = name; }
    get hasSubscribers() { return this.#subscribers.length > 0 || this.#stores.size > 0; }
    subscribe(subscriber) { this.#subscribers = [...this.#subscribers, check().function(subscriber, "subscription")]; }
    unsubscribe(subscriber) {
      const index = this.#subscribers.indexOf(subscriber);
      if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
      return index >= 0;
    }
    bindStore(store, transform = (message) => message) { this.#stores.set(store, transform); }
    unbindStore(store) { return this.#stores.delete(store); }
    publish(message) {
      for (const subscriber of this.#subscribers) attempt(() => subscriber(message, this.name));
    }
    runStores(message, callback, receiver, ...values) {
      let run = () => (this.publish(message), Reflect.apply(callback, receiver, values));
      for (const [store, transform] of this.#stores) {
        const [inner, value] = [run, attempt(() => [transform(message)])];
        if (value) run = () => store.run(value[0], inner);
      }
      return run();
    }
  }

  function channel(name) {
    if (typeof name !== "string" && typeof name !== "symbol") {
      throw load("node/errors").ERR_INVALID_ARG_TYPE("channel", ["string", "symbol"], name);
    }
    if (!channels.has(name)) channels.set(name, new Channel(name));
    return channels.get(name);
  }

  class TracingChannel {
    constructor(source) {
      if (typeof source !== "string") check().object(source, "nameOrChannels");
      for (const event of TRACED_EVENTS) {
        this[event] = typeof source === "string" ? channel(`tracing:${source}:${event}`) : source[event];
      }
    }
    get hasSubscribers() { return TRACED_EVENTS.some((event) => this[event].hasSubscribers); }
    subscribe(handlers) {
      for (const event of TRACED_EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
    }
    unsubscribe(handlers) {
      return TRACED_EVENTS.map((event) => !handlers[event] || this[event].unsubscribe(handlers[event])).every(Boolean);
    }
    #fail(context, error) {
      context.error = error;
      this.error.publish(context);
    }
    #trace(context, action) {
      return this.start.runStores(context, () => {
        try {
          return action();
        } catch (error) {
          this.#fail(context, error);
          throw error;
        } finally {
          this.end.publish(context);
        }
      });
    }
    #resume(context, action) {
      return this.asyncStart.runStores(context, () => {
        try {
          return action();
        } finally {
          this.asyncEnd.publish(context);
        }
      });
    }
    traceSync(callback, context = {}, receiver = undefined, ...values) {
      if (!this.hasSubscribers) return Reflect.apply(callback, receiver, values);
      return this.#trace(context, () => (context.result = Reflect.apply(callback, receiver, values)));
    }
    tracePromise(callback, context = {}, receiver = undefined, ...values) {
      if (!this.hasSubscribers) return Reflect.apply(callback, receiver, values);
      const fulfilled = (result) => ((context.result = result), this.#resume(context, () => result));
      const rejected = (error) => (this.#fail(context, error), this.#resume(context, () => Promise.reject(error)));
      return this.#trace(context, () => Promise.resolve(Reflect.apply(callback, receiver, values)).then(fulfilled, rejected));
    }
    traceCallback(callback, position = -1, context = {}, receiver = undefined, ...values) {
      if (!this.hasSubscribers) return Reflect.apply(callback, receiver, values);
      const [tracer, done] = [this, check().function(values.at(position), "callback")];
      values.splice(position, 1, function (error, ...results) {
        if (error) tracer.#fail(context, error);
        else context.result = results[0];
        return tracer.#resume(context, () => done.call(this, error, ...results));
      });
      return this.#trace(context, () => Reflect.apply(callback, receiver, values));
    }
  }

  return {
    channel,
    hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
    subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
    unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
    tracingChannel: (source) => new TracingChannel(source),
    Channel,
  };
};

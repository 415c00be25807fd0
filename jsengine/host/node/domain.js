// https://nodejs.org/api/domain.html. A domain catches what its own calls throw and what its emitters emit.
"use strict";
(host, load) => {
  const EventEmitter = load("node/events");
  const entered = [];

  class Domain extends EventEmitter {
    members = [];
    #report = (error) => this.emit("error", error || load("node/errors").ERR_UNHANDLED_ERROR());
    #setActive() { load("node/process").domain = domain.active = entered.at(-1) ?? null; }
    enter() {
      entered.push(this);
      this.#setActive();
    }
    exit() {
      if (entered.includes(this)) entered.length = entered.lastIndexOf(this);
      this.#setActive();
    }
    add(emitter) {
      this.members.push(emitter);
      emitter.on?.("error", this.#report);
    }
    remove(emitter) {
      this.members = this.members.filter((member) => member !== emitter);
      emitter.removeListener?.("error", this.#report);
    }
    run(callback, ...values) { return this.bind(callback).apply(this, values); }
    bind(callback) {
      const owner = this;
      return function (...values) {
        owner.enter();
        try {
          return callback.apply(this, values);
        } catch (error) {
          owner.#report(error);
        } finally {
          owner.exit();
        }
      };
    }
    intercept(callback) {
      const bound = this.bind(callback);
      return (error, ...values) => (error instanceof Error ? void this.#report(error) : bound(...values));
    }
  }

  const create = () => new Domain();
  const domain = { Domain, create, createDomain: create, active: null };
  return domain;
};

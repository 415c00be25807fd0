// A first-in, first-out queue whose `shift` takes constant time however long it grows.
"use strict";
(host, load) => {
  const FEWEST_SLOTS_TO_RECLAIM = 1024;

  class Queue {
    items = [];
    first = 0;
    length = 0;

    peek() {
      return this.items[this.first];
    }

    replaceFirst(item) {
      this.items[this.first] = item;
    }

    push(item) {
      this.items[this.first + this.length++] = item;
    }

    unshift(item) {
      if (this.first > 0) this.items[--this.first] = item;
      else this.items.unshift(item);
      this.length++;
    }

    shift() {
      const item = this.items[this.first];
      this.items[this.first++] = undefined;
      if (--this.length === 0) this.first = 0;
      else if (this.first > FEWEST_SLOTS_TO_RECLAIM && this.first > this.length) {
        this.items = this.toArray();
        this.first = 0;
      }
      return item;
    }

    toArray() {
      return this.items.slice(this.first, this.first + this.length);
    }

    // Empties the queue and returns what it held.
    drain() {
      const items = this.toArray();
      this.items = [];
      this.first = this.length = 0;
      return items;
    }
  }

  return { Queue };
};

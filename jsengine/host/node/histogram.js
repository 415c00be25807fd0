// https://nodejs.org/api/perf_hooks.html#class-histogram. Values keep their 11 highest bits, which bounds the buckets.
"use strict";
(host, load) => {
  const { check, ERR_OUT_OF_RANGE } = load("node/errors");
  const KEPT_BITS = 11;
  const now = () => load("node/process").hrtime.bigint();
  let countsOf;

  class Histogram {
    #counts = new Map();
    static { countsOf = (histogram) => histogram.#counts; }

    #sum(weigh) { return this.#counts.entries().reduce((sum, [value, count]) => sum + weigh(value) * count, 0); }
    get count() { return this.#sum(() => 1); }
    get min() { return this.#counts.keys().reduce((a, b) => Math.min(a, b), 2 ** 63); }
    get max() { return this.#counts.keys().reduce((a, b) => Math.max(a, b), 0); }
    get mean() { return this.#sum((value) => value) / this.count; }
    get exceeds() { return 0; }

    get stddev() {
      const { mean, count } = this;
      return Math.sqrt(this.#sum((value) => (value - mean) ** 2) / count);
    }

    get percentiles() {
      const ranks = this.count === 0 ? [] : [[0, this.min], ...[50, 75, 87.5].map((rank) => [rank, this.percentile(rank)])];
      return new Map([...ranks, [100, this.max]]);
    }

    percentile(rank) {
      if (!(check.number(rank, "percentile") > 0 && rank <= 100)) throw ERR_OUT_OF_RANGE("percentile", "> 0 && <= 100", rank);
      let wanted = Math.round((rank / 100) * this.count);
      return [...this.#counts.keys()].sort((a, b) => a - b).find((value) => (wanted -= this.#counts.get(value)) <= 0) ?? 0;
    }

    percentileBigInt(rank) { return BigInt(this.percentile(rank)); }
    reset() { this.#counts.clear(); }

    toJSON() {
      const { count, min, max, mean, exceeds, stddev } = this;
      return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(this.percentiles) };
    }
  }

  for (const name of ["count", "min", "max", "exceeds"]) {
    Object.defineProperty(Histogram.prototype, `${name}BigInt`, { get() { return BigInt(this[name]); } });
  }

  function tally(histogram, value, times = 1) {
    const bucket = value - (value % 2 ** Math.max(0, Math.floor(Math.log2(value)) + 1 - KEPT_BITS));
    countsOf(histogram).set(bucket, (countsOf(histogram).get(bucket) ?? 0) + times);
  }

  class RecordableHistogram extends Histogram {
    #last;

    record(value) { tally(this, typeof value === "bigint" ? Number(value) : check.integer(value, "val", 1)); }
    add(other) { for (const [value, times] of [...countsOf(other)]) tally(this, value, times); }

    recordDelta() {
      const last = this.#last;
      this.#last = now();
      if (last !== undefined) this.record(this.#last - last);
    }
  }

  class DelayHistogram extends Histogram {
    #resolution;
    #timer;

    constructor(resolution) {
      super();
      this.#resolution = check.integer(resolution, "options.resolution", 1);
    }

    enable() {
      if (this.#timer) return false;
      let last = now();
      const sample = () => tally(this, Number(-last + (last = now())));
      this.#timer = load("node/timers").setInterval(sample, this.#resolution).unref();
      return true;
    }

    disable() {
      if (!this.#timer) return false;
      this.#timer = void load("node/timers").clearInterval(this.#timer);
      return true;
    }

    [Symbol.dispose]() { this.disable(); }
  }

  return { DelayHistogram, RecordableHistogram };
};

const isPlain = (x) => x?.constructor === Object;
const merge = (a, b) => Object.entries(b).reduce((out, [k, v]) => ({ ...out, [k]: isPlain(v) && isPlain(out[k]) ? merge(out[k], v) : v }), a);
const defaults = { db: { pool: { min: 1, retry: { times: 3, on: ["ETIMEDOUT"] } } }, since: new Date(0), tags: new Set(["a"]), match: /^x/i };
const config = merge(structuredClone(defaults), { db: { pool: { max: 10 } }, "feature-flags": [, true], log() {}, [Symbol("id")]: 1 });
config.self = config;
console.log(config);
console.dir(config.db, { depth: null });
try { JSON.stringify(config); } catch (error) { console.log(error.message); }
try { structuredClone(config); } catch (error) { console.log(error.name); }

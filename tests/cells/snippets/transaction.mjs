const audit = [];
const tracked = (target) => new Proxy(target, { set: (o, key, value) => (audit.push({ key, from: o[key], to: value }), Reflect.set(o, key, value)) });
const begin = (name) => (console.log("begin", name), { [Symbol.dispose]: () => console.log("commit", name) });
const sql = (strings, ...values) => ({ text: strings.reduce((text, part, i) => `${text}$${i}${part}`), values });

using outer = begin("batch");
const account = tracked({ balance: 100, get overdrawn() { return this.balance < 0; } });
{
  using inner = begin("withdrawal");
  account.balance -= 130;
}
console.log(audit, account.overdrawn, sql`UPDATE accounts SET balance = ${account.balance} WHERE id = ${7}`);

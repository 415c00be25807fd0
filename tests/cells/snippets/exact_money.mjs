const toCents = (text) => { const [whole, part = ""] = text.split("."); return BigInt(whole + part.padEnd(2, "0")); };
const total = ["19.99", "0.1", "12345678901234567.89"].map(toCents).reduce((a, b) => a + b);
console.log(total, `${(total / 100n).toLocaleString("en-US")}.${total % 100n}`);
let factorial = 1n;
for (let n = 2n; n <= 30n; n++) factorial *= n;
console.log({ factorial, digits: String(factorial).length, safe: Number.isSafeInteger(Number(factorial)) }, (255).toString(2), parseFloat("3.5kg"));

const principal = 250_000, rate = 0.065 / 12, months = 360;
const payment = (principal * rate) / (1 - Math.pow(1 + rate, -months));
let balance = principal;
const schedule = {};
for (let month = 1; month <= months; month++) {
  const interest = balance * rate;
  balance -= payment - interest;
  if (month % 120 === 0 || month === 1) schedule[`month ${month}`] = { interest: +interest.toFixed(2), balance: Math.round(balance) };
}
console.log("Payment: %s over %d months (%i%% APR) %o %j", payment.toFixed(2), months, 6.5, [1], { rate });
console.table(schedule);
console.log(payment, Math.exp(rate), Math.log10(principal), Math.cbrt(payment), Math.atan2(1, 3), Math.tanh(rate));

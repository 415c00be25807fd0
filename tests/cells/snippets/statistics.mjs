const data = Array.from({ length: 120 }, (_, i) => Math.round(50 + 30 * Math.sin(i * 12.9898) ** 3));
const sorted = data.toSorted((a, b) => a - b);
const quantile = (q) => { const p = (sorted.length - 1) * q, lo = Math.floor(p); return sorted[lo] + (sorted[Math.ceil(p)] - sorted[lo]) * (p - lo); };
const mean = data.reduce((a, b) => a + b) / data.length;
const sd = Math.sqrt(data.reduce((s, x) => s + (x - mean) ** 2, 0) / (data.length - 1));
console.log(data);
console.log({ mean, sd: +sd.toFixed(4), median: quantile(0.5), p95: quantile(0.95), range: [sorted[0], sorted.at(-1)] });
console.log(sd.toPrecision(3), (mean * 1e9).toExponential(2), Math.hypot(mean, sd), Math.log1p(sd));

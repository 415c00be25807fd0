function* primes() { const found = []; for (let n = 2; ; n++) if (found.every((p) => n % p)) { found.push(n); yield n; } }
console.log(primes().filter((p) => p % 4 === 1).map((p) => p * p).drop(1).take(8).toArray());
console.log(Iterator.from([[1, 2], [3]]).flatMap((x) => x).reduce((a, b) => a + b), primes(), primes);

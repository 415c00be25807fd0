const smallBigInts = (size) => range(size, (n) => BigInt(scrambled(n)));
const huge = (size) => 7n ** BigInt(size * 10) + 12345n;
const MODULUS = 2n ** 255n - 19n;

benchWhole("small arithmetic", smallBigInts, (list) => list.reduce((sum, n) => (sum + n * 3n - 1n) % 1000003n));
benchWhole("64-bit hash", smallBigInts, (list) => list.reduce((hash, n) => BigInt.asUintN(64, (hash ^ n) * 0x100000001b3n) >> 1n));
benchWhole("modular product", smallBigInts, (list) => list.reduce((product, n) => (product * product + n) % MODULUS));
benchWhole("factorial", (size) => range(size, (n) => BigInt(n + 1)), (list) => list.reduce((product, n) => product * n) % MODULUS);
benchWhole("multiply", huge, (n) => (n * (n + 1n)) & 0xffffn);
benchWhole("divide", (size) => [huge(size * 2), huge(size)], ([a, b]) => (a / b) & 0xffffn);
benchWhole("to text", huge, (n) => n.toString().length + n.toString(16).length);
benchWhole("from text", (size) => huge(size).toString(), (text) => BigInt(text) & 0xffffn);
benchEach("convert and compare", range, (n) => Number(BigInt(n)) + (BigInt(n) < 50n));

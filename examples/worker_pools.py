"""One JavaScript function on threads, on processes and on a Dask cluster. The last needs `dask[distributed]`."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from dask.distributed import Client, LocalCluster

import jsengine

# The top level runs once, here. Every worker starts with the table that it filled.
SOURCE = """
const smallPrimes = [];
const isPrime = (n) => n > 1 && smallPrimes.every((prime) => prime * prime > n || n % prime !== 0);
for (let n = 2; n < 1000; n++) if (isPrime(n)) smallPrimes.push(n);

function countPrimes([start, stop]) {
  let count = 0;
  for (let n = start; n < stop; n++) count += isPrime(n);
  return count;
}
"""


def main() -> None:
    count_primes = jsengine.Snapshot(SOURCE).function("countPrimes", time_limit=60)
    ranges = [(start, start + 10_000) for start in range(0, 100_000, 10_000)]

    with ThreadPoolExecutor(2) as threads:
        print("threads:", sum(threads.map(count_primes, ranges)), "primes")

    with ProcessPoolExecutor(2) as processes:
        print("processes:", sum(processes.map(count_primes, ranges)), "primes")

    # For more machines, give Client the address of a scheduler whose workers have jsengine installed.
    with LocalCluster(n_workers=2, dashboard_address="127.0.0.1:0") as cluster, Client(cluster) as client:
        print("Dask:", sum(client.gather(client.map(count_primes, ranges))), "primes")


if __name__ == "__main__":
    main()

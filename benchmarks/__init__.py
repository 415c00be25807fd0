"""Speed, beside quickjs-ng and mini-racer: `python -m benchmarks --help`, or `pytest benchmarks`."""

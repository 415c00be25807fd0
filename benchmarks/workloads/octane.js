// Runs whichever Octane suite has been loaded. Both functions throw if one of the suite's own checks fails.

function octaneScore() {
  var score;
  BenchmarkSuite.RunSuites({
    NotifyResult: function (name, result) { score ??= Number(result); },
    NotifyError: function (name, error) { throw error; },
  });
  return score;
}

// Runs each benchmark a fixed number of times, and returns how many benchmarks there are.
function octaneCheck(rounds) {
  var benchmarks = BenchmarkSuite.suites[0].benchmarks;
  BenchmarkSuite.ResetRNG();
  benchmarks.forEach(function (benchmark) {
    benchmark.Setup();
    for (var round = 0; round < rounds; round++) benchmark.run();
    benchmark.TearDown();
  });
  return benchmarks.length;
}

// The zlib suite expects a shell's globals.
globalThis.print ??= function () {};
globalThis.read ??= function () {};

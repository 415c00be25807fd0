"""The engine under AddressSanitizer and UndefinedBehaviorSanitizer, with coverage for the fuzzers."""

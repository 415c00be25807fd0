"""WebAssembly: decoder, validator, two compilers and the JavaScript API."""

"""Number, BigInt, Math and Date: https://tc39.es/ecma262/#sec-numbers-and-dates"""

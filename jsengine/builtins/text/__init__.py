"""String and RegExp: https://tc39.es/ecma262/#sec-text-processing"""

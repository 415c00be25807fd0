"""Buffers, Atomics and JSON: https://tc39.es/ecma262/#sec-structured-data"""

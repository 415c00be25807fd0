"""Conversion, comparison, access and iteration: https://tc39.es/ecma262/#sec-abstract-operations"""

"""Iterators, promises and generators: https://tc39.es/ecma262/#sec-control-abstraction-objects"""

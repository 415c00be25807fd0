"""Functions of the global object: https://tc39.es/ecma262/#sec-global-object"""

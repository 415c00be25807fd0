"""Array and the typed arrays: https://tc39.es/ecma262/#sec-indexed-collections"""

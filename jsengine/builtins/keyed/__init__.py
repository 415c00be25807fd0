"""Map, Set and their weak forms: https://tc39.es/ecma262/#sec-keyed-collections"""

"""Internal methods: https://tc39.es/ecma262/#sec-ordinary-and-exotic-objects-behaviours"""

"""The run-time steps of syntax: https://tc39.es/ecma262/#sec-ecmascript-language-expressions"""

"""Loading, linking and evaluating modules: https://tc39.es/ecma262/#sec-modules"""

"""Object, Function, Boolean, Symbol and Error: https://tc39.es/ecma262/#sec-fundamental-objects"""

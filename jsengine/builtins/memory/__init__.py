"""WeakRef and FinalizationRegistry: https://tc39.es/ecma262/#sec-managing-memory"""

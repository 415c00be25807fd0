"""Environments, jobs and what suspends: https://tc39.es/ecma262/#sec-executable-code-and-execution-contexts"""

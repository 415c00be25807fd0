"""Reflect and Proxy: https://tc39.es/ecma262/#sec-reflection"""

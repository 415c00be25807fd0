"""Temporal: https://tc39.es/proposal-temporal/"""

"""Inline caches and their miss handlers."""

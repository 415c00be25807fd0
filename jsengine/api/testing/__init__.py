"""Hooks for the engine's own tests."""

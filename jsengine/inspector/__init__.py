"""Listings of each stage of the engine."""

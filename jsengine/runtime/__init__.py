"""The specification's abstract operations."""

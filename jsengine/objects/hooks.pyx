"""Storage for the hooks."""

"""Small, ordinary operations that the families lack."""

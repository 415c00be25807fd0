"""Build-time programs; none of this is installed."""

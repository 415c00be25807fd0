"""The dispatch loop and its frames."""

"""Searches for scripts that crash, hang or leak. `python -m tests.containment` runs them for longer."""

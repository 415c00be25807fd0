"""What the debugger runs inside a context."""

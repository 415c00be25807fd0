"""Generated programs that make an optimizer guess, and then prove its guesses wrong."""

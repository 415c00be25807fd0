"""The cases of Intl."""

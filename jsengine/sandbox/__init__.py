"""A context in a child process. The parent trusts nothing that the child sends."""

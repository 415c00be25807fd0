"""One module per object of the specification."""

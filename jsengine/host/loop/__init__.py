"""A context's event loop: whose work runs where, under which limits, and who hears of its outcome."""

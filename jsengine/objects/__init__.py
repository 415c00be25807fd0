"""The isolate and the data structures on its heap."""

"""Images: compiled sources and whole heaps, written so that any process of the same build can load them."""

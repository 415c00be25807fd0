"""What lies behind Script and Snapshot: images, and their stored form."""

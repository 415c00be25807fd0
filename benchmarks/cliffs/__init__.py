"""Large inputs on which an engine may be many times slower than its peers."""

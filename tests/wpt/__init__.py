"""The web-platform-tests, as Node's repository keeps them."""

"""Native functions for the host scripts that make the web platform. No other script sees them."""

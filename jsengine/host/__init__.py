"""What a host gives to scripts: event loop, console, modules and web globals."""

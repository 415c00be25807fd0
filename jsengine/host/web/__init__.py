"""The globals of the web platform."""

"""A JavaScript engine for Python programs."""

from jsengine import _loader as _loader

"""The debugger: the Chrome DevTools Protocol, coverage and heap snapshots."""

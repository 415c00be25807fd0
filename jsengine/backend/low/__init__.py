"""The machine-level IR that both back ends read, the quick back end, and the text for LLVM."""

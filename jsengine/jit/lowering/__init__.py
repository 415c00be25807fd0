"""From a finished graph to the low-level IR. Each operation is lowered here once, for both back ends."""

"""Cells: `run_cell`, and the notebook magics."""

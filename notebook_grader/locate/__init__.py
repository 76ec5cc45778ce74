"""Finds which cells of a notebook answer which question."""

__all__ = ["answers", "cell_names", "handout", "outline"]

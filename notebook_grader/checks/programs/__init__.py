"""Judges a program, which reads input or prints from loops and branches, by how the solution behaves."""

__all__ = ["data", "draft", "program", "same_behaviour", "suite", "trial"]

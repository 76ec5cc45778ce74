"""Matches code to the rubric's questions when there is no handout."""

__all__ = ["align", "doubts", "items", "match", "reference"]

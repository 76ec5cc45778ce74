"""What staff do with a graded class: marks, rulings, extensions and statistics."""

__all__ = [
    "answers",
    "calibration_data",
    "comments",
    "deductions",
    "extensions",
    "groups",
    "history",
    "marks",
    "mistakes",
    "operations",
    "regrade_requests",
    "review_queue",
    "rubric_deductions",
    "rulings",
    "sheet_times",
    "statistics",
    "team",
]

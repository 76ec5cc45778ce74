"""Works out from the solution what to compare, and compares students' answers with it."""

__all__ = [
    "assess",
    "batch",
    "cache",
    "case",
    "credit",
    "doubts",
    "draft",
    "judging",
    "readings",
    "report",
    "run",
    "run_cases",
    "settings",
    "suite",
]

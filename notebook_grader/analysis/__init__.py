"""Reads source code and text without running them: syntax, names, comments and labels."""

__all__ = [
    "answer_regions",
    "code_blocks",
    "comment_parser",
    "labels",
    "markup",
    "placeholders",
    "prompt_words",
    "scopes",
    "syntax",
    "techniques",
    "text_similarity",
    "vocabulary",
]

"""What a question requires of the code, as opposed to what it suggests, and what it promises in return."""

import re

from ...analysis.scopes import used_names
from ...inputs.definitions import definitions
from ...inputs.hints import Hints
from ..context import Context
from .coverage import unused

_REQUIRES = re.compile(r"\b(?:us(?:e|es|ing)|call(?:s|ing)?|reuse|must|recursive(?:ly)?)\b", re.IGNORECASE)
_SUGGESTS = re.compile(
    r"\b(?:hint|tip|encourag\w+|recommend\w*|may|might|can|could|try|want|feel|useful|help\w*(?<!helper)|optional|bonus|not|without|either|or"
    r"|instead|e\.g|if you)\b|n't",
    re.IGNORECASE,
)
_WORDS = {
    "recursion": r"recursi",
    "for": r"\bfor\W{1,3}loop",
    "while": r"\bwhile\W{1,3}loop",
    "comprehension": r"comprehension",
    "lambda": r"\blambda",
    **{
        name: rf"`{name}\b|\b{name}(?:\(| function)"
        for name in ("map", "filter", "reduce", "zip", "enumerate")
    },
}
_PROMISES = re.compile(
    r"\b(?:assum(?:e|ing)|guarantee|will (?:always|never|be followed|have|contain))", re.IGNORECASE
)
_CASES_KEEP = re.compile(
    r"empty|positive|negative|sorted|order|distinct|unique|no two|duplicate|punctuation|case\b|space|integer"
    r"|numbers?\W*$|string\W*$|(?:same|equal) (?:length|size)|valid|between|[<>]"
    r"|at least \w+ (?:item|elem|num|val|word|char)",
    re.IGNORECASE,
)


def promise(hints: Hints) -> str:
    """What the question promises about the arguments, unless generated cases are known to keep to it."""
    clauses = (clause.strip(" *_#") for clause in re.split(r"[.()\n]\s*", hints.prompt))
    promises = (clause for clause in clauses if _PROMISES.search(clause))
    return next((f"{p}." for p in promises if "exactly" in p or not _CASES_KEEP.search(p)), "")


def must_use(solution: Context, function: str, prompt: str) -> list[str]:
    """Only what the solution's function, or a helper beside it, uses too."""
    sentences = [
        sentence
        for paragraph in re.split(r"\n\s*\n", re.split(r"(?i)\bhints?\b", prompt)[0])
        for sentence in re.split(r"(?<=[.!?])\s+", paragraph)
        if _REQUIRES.search(sentence) and not _SUGGESTS.search(sentence)
    ]
    own = definitions(solution.segments)
    earlier = [
        name for name in definitions(segment for segment, _ in solution.running.runs) if name not in own
    ]
    words = _WORDS | {
        name: rf"`{name}\b|\b{name}(?:\(| function)" + (f"|{name}" * ("_" in name)) for name in earlier
    }
    asked = [
        name for name, pattern in words.items() if re.search(pattern, " ".join(sentences), re.IGNORECASE)
    ]
    lines = {
        (segment.cell, segment.first_line + line - 1)
        for segment in solution.segments
        for name, node in definitions([segment]).items()
        if name == function or name in used_names(own[function])
        for line in range(node.lineno, (node.end_lineno or 0) + 1)
        if segment.cell is not None
    }
    return [name for name in asked if not unused([name], lines, solution.segments)]

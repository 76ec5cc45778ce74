"""The topics that a question may speak of, each of which brings some cases in or keeps them out.

`init` writes them into the rubric as `mentions`, where an instructor can correct them.
"""

import re
from typing import Literal

Topic = Literal[
    "absent",
    "already_there",
    "any_order",
    "counts_from_one",
    "empty",
    "exceptions",
    "letter_case",
    "negative",
    "no_repeats",
    "non_empty",
    "order",
    "ordered_arguments",
    "repeats",
    "spaces",
    "square",
    "ties",
    "two_or_more",
    "winner",
    "word_count",
    "zero",
]
_WORDS: dict[Topic, str] = {
    "absent": r"\bnot (?:\w+ )?(?:found|in|present|there|occur|appear|exist)|n't|absent|otherwise|\bis no\b"
    r"|missing|\b(?:or|else),? (?:returns? )?\W?(?:-1|none|false)\b",
    "already_there": r"already|exist|duplicate|again",
    "any_order": r"any order|no particular order"
    r"|order (?:\w+ ){0,4}(?:does not|doesn't|is not|isn't) (?:matter|import)",
    "counts_from_one": r"\b[kni][- ]?th\b|\b(?:1|one)[- ](?:based|indexed)|\brank\b|\bsize\b"
    r"|prime|divisor|factors",
    "empty": r"empty",
    "exceptions": r"\b(?:rais|throw)",
    "letter_case": r"upper|lower|capital|sensitiv|(?:letter|the|its|their|same) case|(?:ma[iy]|min)[uú]scul",
    "negative": r"(?<!non-)(?<!non)(?<!non )negati",
    "no_repeats": r"no two|no (?:duplicat|repeat)|(?:are|be|all|of) (?:distinct|unique|different)",
    "non_empty": r"non-? ?empty|not (?:be )?empty|never (?:be )?empty|at least (?:one|1)\b",
    "order": r"sort|order|scending|creasing|binary|monoton|search|merge|insert|median",
    "ordered_arguments": r"assum|[<>≤≥]|\b(?:low|min|start)\b",
    "repeats": r"duplicat|repeat|occur|frequen|\bmode\b|most common|\bties?\b|unique|distinct",
    "spaces": r"\b(?:trim|strip|white ?space)",
    "square": r"square (?:\w+ )?(?:matri|array)|diagonal|trace|symmetric|\b([a-z]) ?(?:x|by|,) ?\1\b",
    "ties": r"\b(?:first|last|ties?|stable|earl\w+|leftmost|rightmost|original order|same order)\b",
    "two_or_more": r"(?:at least|minimum \w+ of) (?:two|2)\b",
    "winner": r"\b(?:(?<!at )most|(?<!at )least|mode|(?:long|short|clos|near)est)\b",
    "word_count": r"\b(?:two|three|four|\d)[- ]words?\b",
    "zero": r"\b(?:0|zero)\b(?! and)|non-? ?negative",
}


def topics_in(text: str) -> tuple[Topic, ...]:
    plain = re.sub(r"</?\w[^<>]*>|>>>|-+>", " ", text.lower())
    return tuple(topic for topic, words in _WORDS.items() if re.search(words, plain))

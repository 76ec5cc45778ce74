"""Drops the cases that the question does not cover, or whose answer it leaves open."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...analysis.prompt_words import asks
from ...analysis.vocabulary import COMPLAINT
from ...compare.policy import EXACT, Policy
from ...compare.show import show
from ...compare.values import compare_values
from ...inputs.calls import FunctionCall, SourceText, dimension, floats_in, members
from ...inputs.hints import Hints
from ...inputs.sampler import Sampler
from ...runner.values import Array

_REFUSAL = re.compile(
    rf"{COMPLAINT.pattern}|must |cannot|can't|undefined|not found|empty|please|wrong input"
    r"|(?:out of|fuera de|fora d[eo]) (?:rang|interval)",
    re.IGNORECASE,
)
_TELLING = 5
"""So many cases do not all keep their answer by chance."""


@dataclass(frozen=True, eq=False)
class Answered:
    call: FunctionCall
    answer: Any
    """What the solution returned, left in its argument or printed."""
    path: frozenset[tuple[int, int, int]]

    @property
    def lines(self) -> frozenset[tuple[int, int]]:
        return frozenset((cell, line) for cell, _, line in self.path)

    @property
    def loops(self) -> bool:
        return any(0 < to <= line for _, line, to in self.path)


Ask = Callable[[Sequence[FunctionCall]], list[Answered | None]]
"""What the solution makes of calls. None is one that it rejects."""


def in_scope(
    found: Sequence[Answered], examples: Sequence[Answered], calls: Sampler, hints: Hints, ask: Ask
) -> list[Answered]:
    kinds = Counter(_kind(item.answer) for item in found)
    usual = {_kind(example.answer) for example in examples}
    usual |= {kind for kind, count in kinds.items() if 4 * count > len(found) and kind is not type(None)}
    if complex not in map(_kind, (example.answer for example in examples)):
        usual.discard(complex)  # The root of a negative number, as for sides that make no triangle.
    shown = [example.answer for example in examples]
    messages = _messages(examples, hints)
    kept = [
        item
        for item in found
        if (_kind(item.answer) in usual and not is_refusal(item.answer) and item.answer not in messages)
        or any(compare_values(item.answer, answer).is_same for answer in shown)
        or _is_mentioned(item.answer, hints)
    ]
    if "absent" not in hints.mentions:
        kept = [item for item in kept if item.answer in (0, True) or not calls.lacks_what_it_seeks(item.call)]
    if "empty" not in hints.mentions and not any(example.call.has_empty_argument for example in examples):
        kept = _without_conventions(kept, hints)
    if "zero" not in hints.mentions:
        kept = [item for item in kept if not _is_unforeseen(item, examples, hints)]
    longer = {item: call for item in kept if (call := _cut_like(item.call, examples))}
    if len(longer) > _TELLING and not _changed(longer, ask):  # It takes points in space, say.
        kept = [item for item in kept if item not in longer]
    if not any(map(_is_a_double_root, examples)):
        kept = [item for item in kept if not _is_a_double_root(item)]
    for factor in (1 + 1e-12, 1 - 1e-12):  # A result that is rounded on a half depends on the arithmetic.
        nudged = {item: _nudged(item.call, factor) for item in kept if any(floats_in(item.answer))}
        # So does a count, such as how often 0.1 goes into 0.3.
        counts = (item for item in kept if type(item.answer) is int and any(floats_in(item.call.values[:1])))
        nudged |= {item: _nudged(item.call, factor, most=1) for item in counts if item.call.values[1:]}
        unsteady = _changed(nudged, ask, Policy(tolerance=1e-8))
        kept = [item for item in kept if item not in unsteady]
    return _without_ties(kept, examples, calls, hints, ask)


def refused(examples: Sequence[Answered], hints: Hints) -> list[Answered]:
    """Those that get a message, -1 or nothing where others get a result, if the question does not word it."""
    odd = [item for item in examples if isinstance(item.answer, str | None) or is_refusal(item.answer)]
    if len(odd) == len(examples):  # Every answer is a text, so its words must tell, or its arguments' types.
        kinds = [list(map(_kind, item.call.values)) for item in examples]
        odd = [
            item
            for item, own in zip(examples, kinds, strict=True)
            if (is_refusal(item.answer) and not _is_verdict(item, examples))
            or (own != kinds[0] and item.answer in hints.texts and examples[0].answer not in hints.texts)
        ]
    if not hints.prompt or len(odd) == len(examples):
        return []
    is_loose = not asks(hints.prompt, "return")  # A message that need not be returned need not be exact.
    return [
        item
        for item in odd
        if not _is_mentioned(item.answer, hints) or (is_loose and " " in str(item.answer))
    ]


def _is_verdict(item: Answered, examples: Sequence[Answered]) -> bool:
    """It has the words of another answer, as "invalid password" does beside "valid password"."""
    said = (
        set(re.findall(r"[^\W\d]{4,}", str(e.answer).lower())) for e in examples if not is_refusal(e.answer)
    )
    return any(word in str(item.answer).lower() for words in said for word in words)


def ignores_order(found: Sequence[Answered], ask: Ask) -> bool:
    others = {item: call for item in found if (call := turned(item.call) or _rotated(item.call))}
    return len(others) > _TELLING and not _changed(others, ask)


def _changed(
    others: Mapping[Answered, FunctionCall | None], ask: Ask, policy: Policy = EXACT
) -> set[Answered]:
    """Those to whose other call the solution gives another answer."""
    asked = {item: call for item, call in others.items() if call}
    again = zip(asked, ask(list(asked.values())), strict=True)
    return {i for i, other in again if not (other and compare_values(other.answer, i.answer, policy).is_same)}


def _kind(value: Any) -> type:
    if any(isinstance(member, complex) for member in members(value)):
        return complex
    return float if type(value) is int else type(value)


def is_refusal(value: Any) -> bool:
    """Solutions say "no answer" in many ways, and a student cannot guess which."""
    if isinstance(value, str):
        return bool(_REFUSAL.search(value))
    if not all(map(math.isfinite, floats_in(value))):
        return True
    if isinstance(value, tuple | list) and value:
        return all(item is None for item in value) or (
            isinstance(value, tuple) and all(map(is_refusal, value))
        )
    return type(value) in (int, float) and value == -1


def _messages(examples: Sequence[Answered], hints: Hints) -> list[str]:
    """If no example's answer has the solution's own words, a fixed sentence is its way to refuse."""
    own = {word for text in hints.texts for word in re.findall(r"[^\W\d]{2,}", text)}
    said = {w for e in examples for w in re.findall(r"\w+", repr(e.answer)) if w not in e.call.text()}
    return [] if own & said else [text for text in hints.texts if " " in text.strip()]


def _is_mentioned(value: Any, hints: Hints) -> bool:
    text = value if isinstance(value, str) else show(value)
    return bool(text) and hints.says(rf"(?<![\w-]){re.escape(text.lower())}(?!\w)")


def _without_conventions(found: list[Answered], hints: Hints) -> list[Answered]:
    """An empty list gives an empty list, or a count of zero. Any other answer to nothing is a convention."""
    held = {item: members(item.call.values[0]) for item in found if len(item.call.values) == 1}
    picks = [item.answer in items for item, items in held.items() if len(items) > 2]
    has_no_answer = hints.divides_by_a_length or (len(picks) > 5 and all(picks))

    def follows(item: Answered) -> bool:
        empty = [value for value in item.call.values if dimension(value, 0) == 0]
        if any(isinstance(value, str) for value in empty) or has_no_answer:
            return False
        # Beside other arguments, as in a search, the answer follows from the question's own rule.
        return len(empty) < len(item.call.values) or (
            not item.answer and not isinstance(item.answer, bool | str)
        )

    return [item for item in found if not item.call.has_empty_argument or follows(item)]


def _is_unforeseen(item: Answered, examples: Sequence[Answered], hints: Hints) -> bool:
    """An answer that the solution only falls into, as when a loop that never runs calls 1 a prime.

    So is a series of no length, what becomes of a text that is too short for the place where it is cut,
    and whether an optional argument of 0 counts as given.
    """
    values = item.call.values
    is_series = dimension(item.answer, 0) is not None and all(isinstance(v, int | float) for v in values)
    if is_series and (item.call.is_trivial or (not item.answer and all(e.answer for e in examples))):
        return True
    for n in range(len(values)):
        if values[n] in (0, "") and hints.is_optional(hints.parameter(n)):
            return True
        lengths = [dimension(each.call.values[n], 0) or 0 for each in (item, *examples)]
        if lengths[0] < min(hints.least_length(hints.parameter(n)), *lengths[1:]):
            return True
    has_a_branch = not item.lines <= {line for example in examples for line in example.lines}
    if (
        item.loops
        or not any(example.loops for example in examples)
        or (has_a_branch and item.answer is not True)
    ):
        return False
    is_least = any(
        value in (0, 1)
        and all(isinstance(e.call.values[n], int) and value < e.call.values[n] for e in examples)
        and (
            item.answer is True or all(abs(value - mark) > 1 for mark in hints.thresholds(hints.parameter(n)))
        )
        for n, value in enumerate(values)
    )
    is_lost = item.answer in ([], {}) and not item.call.is_trivial
    return is_lost or (is_least and isinstance(item.answer, bool | str | list))


def _is_a_double_root(item: Answered) -> bool:
    """Two results that are worked out from numbers fall together, so an answer may give just one."""
    match item.answer:
        case (float(first), float(second)):
            return first == second and all(isinstance(value, int | float) for value in item.call.values)
    return False


def _without_ties(
    found: list[Answered], examples: Sequence[Answered], calls: Sampler, hints: Hints, ask: Ask
) -> list[Answered]:
    """Where order mostly makes no difference, a case in which it does is a tie that was broken by chance."""
    if "ties" in hints.mentions or any(isinstance(example.answer, bool) for example in examples):
        return found
    picks_a_winner = "winner" in hints.mentions and "order" not in hints.mentions
    ways: list[Callable[[FunctionCall], FunctionCall | None]] = [partial(turned, kept=calls.sorted_positions)]
    if picks_a_winner:
        ways = [turned, partial(_sorted, reverse=False), partial(_sorted, reverse=True)]
    for rearranged in ways:
        others = {item: call for item in (*examples, *found) if (call := rearranged(item.call))}
        tied = _changed(others, ask, Policy(any_order=hints.order_is_open))
        if tied.intersection(examples) or (len(tied) > 0.6 * len(others) and not picks_a_winner):
            break
        found = [item for item in found if item not in tied]
    return found


def _rewritten(call: FunctionCall, values: Iterable[Any]) -> FunctionCall | None:
    other = call.with_values(list(values))
    return None if other.text() == call.text() else other


def _cut_like(call: FunctionCall, examples: Sequence[Answered]) -> FunctionCall | None:
    """With no list or tuple longer than the examples have it."""
    columns = zip(*(example.call.values for example in examples), strict=True)
    longest = [max(dimension(value, 0) or 0 for value in column) for column in columns]
    pairs = zip(call.values, longest, strict=True)
    return _rewritten(
        call, (value[:most] if isinstance(value, list | tuple) else value for value, most in pairs)
    )


def _nudged(call: FunctionCall, factor: float, most: int | None = None) -> FunctionCall | None:
    """All its arguments, or the first `most`."""

    def nudged(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(nudged, value))
        # Whole numbers and halves are exact, so a threshold that they lie on is a fair case.
        return value * factor if isinstance(value, float) and not (value * 2).is_integer() else value

    moved = nudged(call.values[:most])
    return _rewritten(call, [*moved, *call.values[len(moved) :]])


def turned(call: FunctionCall, kept: Sequence[int] = ()) -> FunctionCall | None:
    return _rewritten(call, (v if n in kept else _backwards(v) for n, v in enumerate(call.values)))


def _sorted(call: FunctionCall, *, reverse: bool) -> FunctionCall | None:
    """Of two items that tie, each comes first in one of the two orders."""

    def ordered(value: Any) -> Any:
        if isinstance(value, str):
            return " ".join(ordered(value.split(" ")))
        return sorted(value, key=repr, reverse=reverse) if isinstance(value, list) else value

    return _rewritten(call, map(ordered, call.values))


def _rotated(call: FunctionCall) -> FunctionCall | None:
    return _rewritten(call, [*call.values[1:], *call.values[:1]])


def _backwards(value: Any) -> Any:
    match value:
        case str() if " " in value:
            return " ".join(value.split(" ")[::-1])
        case list() | tuple() | str():
            return value[::-1]
        case dict():
            return dict(reversed(value.items()))
        case SourceText() if value.rows:
            return value.part("::-1")
        case Array():
            return Array(value.shape, value.items[::-1])
    return value

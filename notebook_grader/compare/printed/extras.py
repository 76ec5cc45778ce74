"""Takes out what a program prints beside its answer: the data that it was given, its working and remarks."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ..tokens import Token, numbers_in
from .pairs import OutputPair, OutputPolicy
from .reading import RUNS_TO_TELL, Key, Line, Reply, key_of, position_of, results_of

_SAYS_A_RESULT = re.compile(r".*(?:[^\W\d]|[=:]) +-?\d{1,999}(?:\.\d+)?[.!%]?")


def without_lists(replies: Sequence[Reply], other: Sequence[Reply] = ()) -> Sequence[Reply]:
    """A given or fixed list that every run prints is an echo.

    It stays if it is all there is, or if it is `other`'s answer.
    """
    for lists in _lists(replies):
        if other and _without_list(other, lists):
            continue
        is_own = any(position_of(keys, r.values) < 0 for r, keys in zip(other, lists, strict=False) if keys)
        while shorter := _without_list(replies, lists) or (is_own and _without_lines(replies, lists)):
            if not any(reply.values for reply in shorter) and len({reply.words for reply in shorter}) < 2:
                break
            replies = shorter
    return replies


def _lists(replies: Sequence[Reply]) -> Iterator[Sequence[tuple[Key, ...]]]:
    """For each run: one of its inputs, all of them, or a list that is the same in every run."""
    yield from zip(*(reply.given for reply in replies), strict=False)
    yield [sum(reply.given, ()) for reply in replies]
    runs = [{tuple(map(key_of, line.run)) for line in reply.lines if line.words} for reply in replies]
    if len(replies) >= RUNS_TO_TELL:
        yield from ([keys] * len(replies) for keys in sorted(set.intersection(*runs)))


def _without_list(replies: Sequence[Reply], lists: Sequence[tuple[Key, ...]]) -> list[Reply]:
    """Empty unless each has its list on a line."""
    found = []
    for reply, keys in zip(replies, lists, strict=True):
        starts = ((line, position_of(keys, line.values)) for line in reply.lines if len(keys) > 2)
        if not (echo := next((line.values[n : n + len(keys)] for line, n in starts if n >= 0), None)):
            return []
        found.append(_without(reply, echo))
    return found


def _without_lines(replies: Sequence[Reply], lists: Sequence[tuple[Key, ...]]) -> list[Reply]:
    """Empty unless each has its list item by item, on lines such as "You typed 7"."""
    found = []
    for reply, keys in zip(replies, lists, strict=True):
        single = [line for line in reply.lines if line.words and len(line.values) == 1]
        if len(keys) < 2 or (start := position_of(keys, [line.values[0] for line in single])) < 0:
            return []
        echoes = set(single[start : start + len(keys)])
        found.append(replace(reply, lines=tuple(line for line in reply.lines if line not in echoes)))
    return found


def lack_only_working(pairs: Sequence[OutputPair]) -> bool:
    """The solution shows the steps of a loop or the terms of a sum, and the answer only how they end."""
    if all(map(_ends_its_steps, pairs)):
        return True
    if not all(_SAYS_A_RESULT.fullmatch(pair.expected.strip()) for pair in pairs):
        return False
    lasts = [_numbers(pair.expected)[-1] for pair in pairs]
    given = [set(_numbers(" ".join(pair.given))) for pair in pairs]
    rows = list(zip(pairs, lasts, given, strict=True))
    is_worked_out = any(last not in own for _, last, own in rows)
    return is_worked_out and all({last} <= set(_numbers(p.got)) <= {last, *own} for p, last, own in rows)


def _ends_its_steps(pair: OutputPair) -> bool:
    *steps, last = map(_numbers, pair.expected.strip().split("\n"))
    got = _numbers(pair.got)
    return len(steps) > 2 and 0 < len(got) < min(map(len, steps)) and got == last[-len(got) :]


def _numbers(text: str) -> list[Decimal]:
    return [number.value for number in numbers_in(text)]


def what_is_asked(expected: Sequence[Reply], policy: OutputPolicy, *, decides: bool) -> list[Reply]:
    """The solution's lines that the question speaks of, or else all, without numbers that only explain.

    Those are the question's own numbers before a result ("10% off: 63"), working in the sentence of a
    named result and, where it `decides`, a lone number inside a verdict ("the digit 7 is odd").
    """
    usual, results = (
        set.intersection(*({line.form for line in r.lines} for r in expected)),
        results_of(expected),
    )
    verdicts = {line for reply in expected for line in reply.lines if decides and line.form not in usual}
    asked = [_named_lines(*each, verdicts, policy) for each in zip(expected, results, strict=True)]
    numbers = [
        [value for value in reply.values if value.number and value in own]
        for reply, own in zip(asked, results, strict=True)
    ]
    unstated = {c for r in expected for v, c in r.columns.items() if not policy.states(key_of(v))}
    spare = {
        v for r, own in zip(expected, numbers, strict=True) for v in own[:-1] if r.columns[v] not in unstated
    }
    for line in (line for reply in asked for line in reply.lines):
        is_named = {v: policy.speaks_of(line.words_before(v)) for v in line.values if v.number}
        if len(line.run) == 1 and list(is_named.values())[-1]:
            spare |= {value for value, named in is_named.items() if not named}
    if max(map(len, numbers)) == 1 and any(policy.speaks_of(line.form) for line in verdicts):
        spare = {value for line in verdicts for value in line.values if value.number}
    return [_without(reply, spare) for reply in asked]


def _named_lines(reply: Reply, results: Sequence[Token], verdicts: set[Line], policy: OutputPolicy) -> Reply:
    lines = tuple(line for line in reply.lines if policy.speaks_of(reply.label_of(line)))
    answers = any(line in verdicts or not set(line.values).isdisjoint(results) for line in lines)
    return replace(reply, lines=lines) if answers else reply


def _without(reply: Reply, spare: Collection[Token]) -> Reply:
    lines = (replace(line, values=tuple(v for v in line.values if v not in spare)) for line in reply.lines)
    return replace(reply, lines=tuple(lines))

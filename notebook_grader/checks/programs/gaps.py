"""Finds inputs just short of a change of verdict, which fall between bands such as `<= 24.9` and `>= 25`."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import islice

from ...inputs.default_inputs import Site
from .playing import Play
from .suite import ProgramCase

_MOST_GAPS = 6
_REACH = (Decimal("0.4"), Decimal(2))

Finish = Callable[[Sequence[ProgramCase]], list[Play]]
"""The solution's plays of the cases that it finishes."""


def gap_cases(chosen: Sequence[ProgramCase], sites: Sequence[Site], finish: Finish) -> list[ProgramCase]:
    """Like the first case, with its first fractional input at the top of each band."""
    first = chosen[0]
    fractional = (
        n for n, e in enumerate(first.entries) if e.kind == "number" and sites[e.slot].use.kind == "float"
    )
    position = next(fractional, None)
    if position is None or first.entries[position].separator:
        return []
    kinds = {play.wording: play.case.kind for play in finish([c for c in chosen if c.role != "open"])}
    if not 2 < len(kinds) <= _MOST_GAPS + 1:
        return []
    bounds = sites[first.entries[position].slot].options.bounds

    def play_at(tenths: int) -> Play | None:
        entries = list(first.entries)
        entries[position] = entries[position].model_copy(update={"text": str(Decimal(tenths) / 10)})
        is_valid = not bounds or bounds.hold(tenths / 10)
        return next(iter(finish([first.model_copy(update={"entries": tuple(entries)})] * is_valid)), None)

    def between(low: int, high: int, below: Play | None, above: Play | None) -> Iterator[ProgramCase]:
        if not below or not above or below.wording == above.wording:
            return
        if high - low > 1:
            play = play_at(middle := (low + high) // 2)
            yield from between(low, middle, below, play)
            yield from between(middle, high, play, above)
        elif low % 10 and {below.wording, above.wording} <= kinds.keys():
            sides = {"kind": kinds[below.wording], "beside": kinds[above.wording]}
            yield below.case.model_copy(update={"prints": below.prints, "role": "open", **sides})

    values = [Decimal(c.entries[position].text) for c in chosen if c.role == "usual" and _is_like(c, first)]
    low, high = int(min(values) * _REACH[0] * 10), int(max(values) * _REACH[1] * 10)
    return list(islice(between(low, high, play_at(low), play_at(high)), _MOST_GAPS))


def _is_like(case: ProgramCase, other: ProgramCase) -> bool:
    return [entry.slot for entry in case.entries] == [entry.slot for entry in other.entries]

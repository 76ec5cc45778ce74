"""Cases on the border between two verdicts. Either will do there, but not a third."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import islice

from ...compare.output import OutputPolicy
from ...inputs.code import read_literal
from ...inputs.default_inputs import Site
from .playing import Play
from .suite import ProgramCase

_MOST_GAPS = 6
_REACH = (Decimal("0.4"), Decimal(2))

Finish = Callable[[Sequence[ProgramCase]], list[Play]]
"""The solution's plays of the cases that it finishes."""


def with_borders(
    chosen: Sequence[ProgramCase], sites: Sequence[Site], finish: Finish, policy: OutputPolicy
) -> list[ProgramCase]:
    """Ties get the verdicts that breaking them gives, and cases are added between bands."""
    kinds: dict[frozenset[str], list[int]] = defaultdict(list)
    for play in finish([case for case in chosen if case.role != "open"]):
        kinds[play.wording].append(play.case.kind)
    if not 2 < len(kinds) <= _MOST_GAPS + 1:
        return list(chosen)

    def beside(case: ProgramCase, plays: Sequence[Play]) -> ProgramCase:
        near = {kind for play in plays for kind in kinds[play.wording]}
        return case.model_copy(update={"beside": tuple(sorted(near)), "role": "open"})

    cases = [beside(c, finish([c, *_untied(c)])) if c.role == "open" and c.has_tie else c for c in chosen]
    gaps = islice(_gaps(chosen, sites, finish), _MOST_GAPS)
    return cases + [
        beside(gap[0].replied, gap) for gap in gaps if not _is_in_the_question(gap[0].case, policy)
    ]


def _is_in_the_question(gap: ProgramCase, policy: OutputPolicy) -> bool:
    """As 8.9 is, between "0 to 8" and "9 to 18"."""
    return any(n % 1 and policy.states(int(n)) and policy.states(int(n) + 1) for n in gap.numbers)


def _untied(case: ProgramCase) -> Iterator[ProgramCase]:
    for position, number in enumerate(map(read_literal, case.texts)):
        if isinstance(number, int | float):
            yield from (case.with_texts({position: str(number + step)}) for step in (-1, 1))


def _gaps(
    chosen: Sequence[ProgramCase], sites: Sequence[Site], finish: Finish
) -> Iterator[tuple[Play, Play]]:
    """Plays a tenth apart whose verdicts differ. The lower falls between `<= 24.9` and `>= 25`."""
    first = chosen[0]
    typed = enumerate(first.entries, len(first.data))
    fractional = [
        (n, sites[e.slot]) for n, e in typed if e.kind == "number" and sites[e.slot].use.kind == "float"
    ]
    if not fractional:
        return
    position, site = fractional[0]

    def play_at(tenths: int) -> Play | None:
        is_valid = not site.options.bounds or site.options.bounds.hold(tenths / 10)
        return next(iter(finish([first.with_texts({position: str(Decimal(tenths) / 10)})] * is_valid)), None)

    def between(low: int, high: int, below: Play | None, above: Play | None) -> Iterator[tuple[Play, Play]]:
        if not below or not above or below.wording == above.wording:
            return
        if high - low > 1:
            play = play_at(middle := (low + high) // 2)
            yield from between(low, middle, below, play)
            yield from between(middle, high, play, above)
        elif low % 10:
            yield below, above

    values = [Decimal(c.texts[position]) for c in chosen if c.role == "usual" and c.form == first.form]
    low, high = int(min(values) * _REACH[0] * 10), int(max(values) * _REACH[1] * 10)
    yield from between(low, high, play_at(low), play_at(high))

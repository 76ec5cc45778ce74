"""Finds the inputs that tell mutants of the solution from it, where the chosen ones do not."""

from collections.abc import Sequence

from ...inputs.mutants import mutants
from ..context import Context
from ..explore.attempts import NO_SLEEP
from ..solution.batch import AS_A_CELL, Code, tell_mutants
from .data import Slot, with_sources
from .program import Program
from .suite import ProgramCase

_MOST_MUTANTS = 40
_MOST_LINES = 2_000
_FOR_EACH = 4


def telling_cases(
    solution: Context,
    program: Program,
    slots: Sequence[Slot],
    chosen: Sequence[ProgramCase],
    spare: Sequence[ProgramCase],
    *,
    has_open_limits: bool,
) -> list[list[ProgramCase]]:
    """For each mutant that passes all of `chosen`, a few of `spare` that it fails.

    Moving a limit that the question does not state is no mistake.
    """
    segments = with_sources(program, {slot: f"_data[{n}]" for n, slot in enumerate(slots)})
    source = "\n".join(segment.source for segment in segments)
    others = [
        _defined(mutant.source)
        for mutant in mutants(source, _MOST_MUTANTS)
        if not (has_open_limits and mutant.kind in ("boundary", "constant"))
    ]
    setup, codes = f"{NO_SLEEP.source}\n{_defined(source)}", (list(map(_code, c)) for c in (chosen, spare))
    found = tell_mutants(solution, setup, others, *codes, most=_FOR_EACH, lines=_MOST_LINES)
    return [[spare[position] for position in positions] for positions in found]


def _defined(source: str) -> str:
    return f"_program = compile({source!r}, {AS_A_CELL!r}, 'exec')"


def _code(case: ProgramCase) -> Code:
    typed = [entry.text for entry in case.entries]
    before = f"_data = [{', '.join(case.data)}]; input = lambda *_, typed=iter({typed!r}): next(typed)"
    return before, "exec(_program)"

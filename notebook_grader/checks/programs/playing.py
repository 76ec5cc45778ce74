"""Runs a program on many cases, in as few forks as it can."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...compare.output import replies_of
from ...compare.tokens import tokens_in
from ...inputs.code import called
from ...inputs.default_inputs import Sites
from ...runner.guest.protocol import RECORDER
from ...runner.steps import Run, Step
from ..context import Context
from ..explore.attempts import NO_SLEEP, QUICK_LINES
from .data import Slot, with_data
from .program import Program
from .suite import ProgramCase, TypedLine
from .typist import Typist

_MOST_STOPS = 4
_MOST_SLOW = 6
_FLOOD = 5000
_LETTER = re.compile(r"[^\W\d]")
"""Most lines of a long series have none, and need not be split up."""


def steps_of(program: Program, data: Mapping[Slot, Any] | None = None) -> list[Step]:
    """The notebook's names are put back, and then the program runs."""
    names = sorted({name for node in program.nodes if (name := called(node))})
    reset = f"{RECORDER}.reruns.begin_case({names})"
    cells = [
        Step(source=s.source, cell=s.cell, first_line=s.first_line) for s in with_data(program, data or {})
    ]
    return [Step(kind="value", source=reset), *cells]


@dataclass(frozen=True, eq=False)
class Script:
    """A case as one program gets it."""

    case: ProgramCase
    entries: tuple[TypedLine, ...]
    data: Mapping[Slot, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Play:
    script: Script
    typist: Typist
    runs: tuple[Run, ...]

    @property
    def case(self) -> ProgramCase:
        return self.script.case

    @property
    def replied(self) -> ProgramCase:
        """The case with these replies as the ones to expect."""
        return self.case.model_copy(update={"prints": self.prints})

    @property
    def crash(self) -> Run | None:
        return next((run for run in self.runs if run.ending == "error" or run.fatal), None)

    @property
    def wants_more(self) -> bool:
        return any(run.ending == "out_of_inputs" for run in self.runs)

    @property
    def asks_for_more(self) -> bool:
        """It wanted a value that the case does not have, and may have been given one."""
        return self.wants_more or not {"other", "exit"}.isdisjoint(self.typist.typed)

    @property
    def unread(self) -> list[TypedLine]:
        return [entry for entry in self.typist.waiting if entry.kind != "end"]

    @cached_property
    def wording(self) -> frozenset[str]:
        """The words of its replies that are not the input's. Complaints and goodbyes count here."""
        given = {word.casefold() for word in _words_in(self.case.label)}
        words = (word for reply in self._replies for line in set(reply) for word in _words_in(line))
        return frozenset(word for word in words if word.casefold() not in given)

    @cached_property
    def lines_run(self) -> frozenset[tuple[int, int]]:
        return frozenset((cell, line) for run in self.runs for cell, _, line in run.arcs)

    @cached_property
    def _replies(self) -> list[list[str]]:
        return replies_of(self.runs, with_opening=bool(self.case.data) or not self.script.entries)

    @cached_property
    def prints(self) -> tuple[str, ...]:
        """The reply in each round, without complaints about refused entries and without a goodbye."""
        opening, *replies = self._replies
        rounds: list[list[str]] = [[*opening], *([] for _ in range(self.case.rounds - 1))]
        current = 0
        for typed, reply in zip(self.typist.typed, replies, strict=False):
            current = typed.round if isinstance(typed, TypedLine) else current
            is_leaving = typed.kind == "end" if isinstance(typed, TypedLine) else typed == "no"
            if (isinstance(typed, TypedLine) and typed.is_refused) or (typed == "exit" and rounds[current]):
                continue
            is_goodbye = is_leaving and bool(rounds[current])
            rounds[current] += [line for line in reply if not is_goodbye or re.search(r"\d", line)]
        return tuple("\n".join(line.rstrip() for line in lines) for lines in rounds)


class Player:
    """Plays scripts on one program, from the state just before its question."""

    def __init__(self, context: Context, program: Program, sites: Sites, *, traces: bool = False) -> None:
        self._traces = traces
        self._is_slow: bool | None = None
        self._context, self.program, self.sites = context, program, sites
        sleeps = any("sleep" in segment.source for segment in context.layout.segments)
        self._setup = [NO_SLEEP] * sleeps
        # Objects from the cells above may be changed in place, which only a new fork undoes.
        inherited = set(program.inherited)
        self._shares_fork = inherited.isdisjoint(map(called, program.nodes)) and not any(
            statement.changes & inherited for statement in program.statements
        )

    def play(self, script: Script, lines: int | None = QUICK_LINES) -> Play:
        reset, *cells = steps_of(self.program, script.data)
        watched = {"max_lines": lines, "trace": self._traces and bool(lines)}
        steps = [*self._setup, reset, *(cell.model_copy(update=watched) for cell in cells)]
        typist = Typist(self.sites, script.entries)
        runs = self._context.trial(steps, typist, series=self if self._shares_fork else None)
        return Play(script, typist, tuple(runs[len(self._setup) + 1 :] or runs))

    def play_each(self, scripts: Sequence[Script]) -> list[Play]:
        """Counting lines stops an endless loop at once. A usual case gets the full time, until one hangs.

        Scripts are left out if the program is slow, or once several in a row have crashed.
        """
        plays: list[Play] = []
        for script in scripts:
            play = self.play(script, None if self._is_slow else QUICK_LINES)
            if self._is_slow is None and _may_be_slow(play):
                play = self.play(script, None)
                self._is_slow = not play.crash
            plays.append(play)
            has_failed = len(plays) >= _MOST_STOPS and all(play.crash for play in plays[-_MOST_STOPS:])
            if has_failed or (self._is_slow and len(plays) >= _MOST_SLOW):
                break
        return plays


def _words_in(line: str) -> list[str]:
    return [token.text for token in tokens_in(line) if token.is_word] if _LETTER.search(line) else []


def _may_be_slow(play: Play) -> bool:
    """It was stopped on a usual case, and not for printing without end."""
    stopped, most = play.crash, _FLOOD + 2 * len("".join(play.case.prints))
    return bool(
        stopped and stopped.ending == "timeout" and play.case.role == "usual" and len(stopped.output) < most
    )

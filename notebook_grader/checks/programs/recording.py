"""Runs the solution on many inputs, and keeps the cases that answers are judged on."""

import ast
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal

from ...compare.output import OutputPolicy
from ...inputs.code import read_literal
from ...runner.steps import Step
from ..context import Context
from ..explore.attempts import QUICK_LINES
from ..reporting.outcomes import how_it_ended
from ..solution.run import open_solution
from .borders import with_borders
from .data import Slot, compared_slots, slots_of
from .dialogues import Dialogues
from .fairness import Fairness
from .numbers import constants_of, open_factors, open_limits
from .playing import Play, Player, Script
from .program import Program
from .selection import choose
from .settings import ProgramSettings
from .strength import telling_cases
from .suite import ProgramCase, ProgramSuite, TypedLine, Variable
from .tries import tries_of, whole_program, without_looks
from .trying import trial_of
from .validation import invalid_cases
from .variations import Variations

_MOST_AGAIN = 3
_MOST_IN_CAPITALS = 2
_LONGEST_DATA = 5000
_MOSTLY = 2 / 3
_PLAYED = 16
_SPARE = 200
_HAIR = 1e-6


def record(check: ProgramSettings, context: Context) -> ProgramSuite:
    with open_solution(context, "before") as solution:
        whole = whole_program(solution)
        last, *earlier = [each for each in tries_of(solution) if each.statements and each != whole] or [whole]
        if earlier and (suite := _Recorder(check, solution, last).suite()).cases:
            agreeing = min(trial_of(solution, each, suite, check).agreeing for each in earlier)
            if agreeing > _MOSTLY:
                return suite.model_copy(update={"is_last_try": True})
        return _Recorder(check, solution, whole).suite()


def record_replies(
    check: ProgramSettings, context: Context, suite: ProgramSuite, cases: Sequence[ProgramCase]
) -> list[ProgramCase]:
    """More cases like the suite's, with the solution's replies."""
    with open_solution(context, "before") as solution:
        return [play.replied for play in _recorder_of(check, solution, suite).finished(cases)]


def labels_on(
    check: ProgramSettings, context: Context, suite: ProgramSuite, limits: Collection[float]
) -> list[str]:
    """The cases that lie on one of these limits, whether with a typed number or with, say, a mean."""
    if not limits:
        return []
    with open_solution(context, "before") as solution:
        recorder = _recorder_of(check, solution, suite)
        return [case.label for case in suite.cases if case.part == "valid" and recorder.lies_on(case, limits)]


def _recorder_of(check: ProgramSettings, solution: Context, suite: ProgramSuite) -> "_Recorder":
    return _Recorder(check, solution, tries_of(solution)[0] if suite.is_last_try else whole_program(solution))


class _Recorder:
    def __init__(self, check: ProgramSettings, solution: Context, program: Program) -> None:
        self._check, self._solution, self._program = check, solution, without_looks(solution, program)
        self._policy: OutputPolicy = check.policy(solution)
        self._player = Player(solution, self._program, check.sites(solution), traces=True)
        self._asks = program.asks(solution)
        self._slots, self._is_free = self._data()

    def suite(self) -> ProgramSuite:
        talks = Dialogues(self._solution, self._player, self._check.inputs) if self._asks else None
        data = {"data": tuple(repr(slot.value) for slot in self._slots)}
        cases = [case.model_copy(update=data) for case in (talks.cases if talks else [ProgramCase()])]
        usual = [case for case in cases if case.role == "usual"]
        if not usual or not self._program.statements:
            return ProgramSuite(
                blocked="It does not run to its end on any input that was tried: add `inputs`."
            )
        if (own := self._play(usual[0], lines=None)).crash:
            return ProgramSuite(blocked=f"It {how_it_ended(own.crash)}.")
        sites, thresholds = talks.sites if talks else (), self._program.thresholds(self._solution)
        keeps_texts = bool(talks and talks.keeps_texts)
        others = Variations(usual, sites, self._slots, self._solution, keeps_texts=keeps_texts)
        spare, edges = list(others.drawn(_SPARE)), [case for case in cases if case.role == "edge"]
        plays = self.finished([*usual, *edges, *others.in_turn(thresholds), *spare[:_PLAYED]])
        if not plays or not (talks or self._is_varied(own, plays)):
            plays = self.finished(usual, lines=QUICK_LINES if plays else None)  # Or it is too slow to follow.
        if any("".join(play.prints) for play in plays):
            chosen = with_borders(self._chosen(plays, spare, thresholds), sites, self.finished, self._policy)
        elif talks and plays and any(site.steers for site in sites):
            chosen = [play.replied for play in plays if play.case.role == "usual"]
        else:
            return ProgramSuite(blocked="It prints nothing.")
        if talks:
            chosen += self._again([case for case in cases if case.role == "again"])
            chosen += self._invalid(plays, talks)
            chosen += self._in_capitals(chosen) if self._check.ignores_case else []
        kept = [case for case in chosen if case.label not in self._check.skip]
        if not kept or kept[0].role != "usual" or kept[0].data != chosen[0].data:
            first = next((case for case in kept if case.role == "usual" and not case.data), chosen[0])
            kept = [first, *(case for case in kept if case != first)]
        printed = " ".join(text for case in kept for text in case.prints).casefold()
        return ProgramSuite(
            cases=tuple(kept),
            struck_out=tuple(case for case in chosen if case not in kept),
            prompts=tuple(talks.prompts if talks else ()),
            words=tuple(sorted(word for word in self._program.words if word in printed)),
            variables=tuple(Variable(name=slot.name, is_free=self._is_free) for slot in self._slots),
            asks_again=bool(talks and talks.asks_again),
            computes=self._program.computes,
            is_random=self._program.is_random,
            folds_case=self._program.folds_case and not talks,
            open_limits=open_limits(self._program, thresholds, kept, self._policy),
            open_factors=open_factors(self._program, self._solution, self._policy),
            constants=constants_of(self._program),
        )

    def _chosen(
        self, plays: Sequence[Play], spare: Sequence[ProgramCase], thresholds: dict[Decimal, bool]
    ) -> list[ProgramCase]:
        """A few of every kind, and two fair ones for each mutant that those let through."""
        fairness = Fairness(plays, thresholds, self._policy, self._check)
        chosen = choose(plays, thresholds, fairness)
        if len(plays) == 1:
            return chosen
        groups = telling_cases(
            self._solution,
            self._program,
            self._slots,
            [case for case in chosen if case.role != "open"],
            [*(play.case for play in plays), *spare],
            has_open_limits=bool(fairness.unstated),
        )
        more = self.finished([case for group in groups for case in group])
        fair = {
            play.case.label: play for play in more if (case := fairness.case(play)) and case.role != "open"
        }
        telling: dict[str, Play] = {}
        for labels in ([case.label for case in group if case.label in fair] for group in groups):
            if labels and telling.keys().isdisjoint(labels):
                telling |= {label: fair[label] for label in labels[:2]}
        first, *rest = choose([*plays, *telling.values()], thresholds, fairness, telling)
        if rest and first.entries and not any(first.prints) and "choice" not in first.form:
            return [rest[0].model_copy(update={"role": "usual"}), *rest[1:]]
        return [first, *rest]

    def _is_varied(self, own: Play, plays: Sequence[Play]) -> bool:
        """Other data is tried where students make it up, or where one run cannot show the logic."""
        tables = (slot.value for slot in self._slots if isinstance(slot.value, dict))
        if any(all(str(key) in own.prints[0] for key in table) for table in tables):
            return False  # Everyone lays out a dictionary in their own way.
        is_short = own.prints[0].count("\n") < 3
        only_branches = not any(isinstance(node, ast.For | ast.While) for node in self._program.nodes)
        return self._is_free or any(
            (is_short and play.wording != own.wording) or (only_branches and play.lines_run != own.lines_run)
            for play in plays
        )

    def _data(self) -> tuple[list[Slot], bool]:
        """What students make up or the cells above give, and True; or else the stated data, and False."""
        own = slots_of(self._program)
        free = [*(slot for slot in own if slot.name in self._check.own_data), *self._inherited()]
        if free or self._asks:
            return free, True
        changed = {name for s in self._program.statements for name in s.binds if s.needs & s.binds}
        return [slot for slot in own if slot.name not in changed], False

    def _inherited(self) -> list[Slot]:
        steps = [Step(kind="value", source=f"repr({name})") for name in self._program.inherited]
        runs = self._solution.trial(steps, keep_going=True)
        texts = {name: run.value for name, run in zip(self._program.inherited, runs, strict=True)}
        values = {
            n: read_literal(t) for n, t in texts.items() if isinstance(t, str) and len(t) < _LONGEST_DATA
        }
        return [Slot(name, value) for name, value in values.items() if value is not None]

    def finished(self, cases: Sequence[ProgramCase], lines: int | None = QUICK_LINES) -> list[Play]:
        """The solution's plays that follow their case from start to end. Of equal cases, the first counts."""
        distinct: dict[str, ProgramCase] = {}
        for case in cases:
            distinct.setdefault(case.label, case)
        plays = (self._play(case, lines) for case in distinct.values())
        return [p for p in plays if not (p.crash or p.unread or p.asks_for_more or p.typist.is_converted)]

    def lies_on(self, case: ProgramCase, limits: Collection[float]) -> bool:
        """Its reply is that of one side of these numbers, so it changes if they move a hair one way."""
        slots = [slot for slot in compared_slots(self._program) if slot.value in limits]
        moved = ({slot: slot.value + hair for slot in slots} for hair in (_HAIR, -_HAIR))
        return bool(slots) and sum(self._play(case, more=more).prints != case.prints for more in moved) == 1

    def _play(
        self, case: ProgramCase, lines: int | None = QUICK_LINES, more: Mapping[Slot, float] | None = None
    ) -> Play:
        data = dict(zip(self._slots, map(read_literal, case.data), strict=True))
        return self._player.play(Script(case, case.entries, {**data, **(more or {})}), lines)

    def _again(self, cases: Sequence[ProgramCase]) -> list[ProgramCase]:
        """The longest way through a program that asks whether to go on, or a few that a word ends."""
        plays = sorted(self.finished(cases if self._check.repeats else ()), key=lambda p: -len(p.lines_run))
        most = _MOST_AGAIN if any("end" in case.form for case in cases) else 1
        return [play.replied for play in plays[:most]]

    def _in_capitals(self, cases: Sequence[ProgramCase]) -> list[ProgramCase]:
        """Lone choices in capitals, where the reply stays. They go as text, which is never respelt."""
        found = []
        for case in (case for case in cases if case.form == ["choice"] and case.label.islower()):
            typed = TypedLine(text=case.label.upper(), kind="text")
            play = self._play(case.model_copy(update={"entries": (typed,), "role": "edge"}))
            if case.part == "valid" and "".join(play.prints).lower() == "".join(case.prints).lower():
                found.append(play.replied)
        return found[:_MOST_IN_CAPITALS]

    def _invalid(self, valid: Sequence[Play], talks: Dialogues) -> Iterable[ProgramCase]:
        question = self._solution.question
        level = "everything" if question and question.validates_input else self._check.validates
        letters = level == "everything"
        return () if level == "nothing" else invalid_cases(valid, talks, self._play, letters=letters)

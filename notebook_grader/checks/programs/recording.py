"""Runs the solution on many inputs, and keeps the cases that answers are judged on."""

import ast
from collections.abc import Sequence
from decimal import Decimal

from ...compare.output import OutputPolicy
from ...inputs.candidates import as_typed
from ...inputs.code import called, code_of
from ...inputs.default_inputs import Site
from ...runner.steps import Step
from ..context import Context
from ..explore.attempts import QUICK_LINES
from ..reporting.outcomes import how_it_ended
from ..solution.run import open_solution
from .data import Slot, read_literal, slots_of
from .dialogues import Dialogues
from .fairness import Fairness, is_stated, loop_ends_of, thresholds_of
from .gaps import gap_cases
from .playing import Play, Player, Script
from .selection import choose
from .settings import ProgramSettings
from .strength import telling_cases
from .suite import ProgramCase, ProgramSuite, Variable
from .tries import Program, tries_of, whole_program
from .trying import trial_of
from .variations import drawn, invalid_entries, other_data, other_entries

_MOST_AGAIN = 3
_LONGEST_DATA = 5000
_CHANCE = {"random", "secrets", "default_rng", "randint", "randrange", "choice", "shuffle"}


def record(check: ProgramSettings, context: Context) -> ProgramSuite:
    with open_solution(context, "before") as solution:
        whole = whole_program(solution)
        alone = [program for program in tries_of(solution) if program.statements and program != whole]
        if len(alone) > 1:  # It may show several ways to do one thing.
            suite = _Recorder(check, solution, alone[0]).suite()
            if suite.cases and all(trial_of(solution, other, suite, check).share == 1 for other in alone[1:]):
                return suite
        return _Recorder(check, solution, whole).suite()


def record_replies(
    check: ProgramSettings, context: Context, suite: ProgramSuite, cases: Sequence[ProgramCase]
) -> list[ProgramCase]:
    """More cases like the suite's, with the solution's replies."""
    with open_solution(context, "before") as solution:
        return _Recorder(check, solution, whole_program(solution)).replies(suite, cases)


def _constants(program: Program) -> tuple[str, ...]:
    """The ends of its ranges, as a user would give them: `range(1, 11)` goes from 1 to 10."""
    ranges = [
        node.args[:2] for node in program.nodes if isinstance(node, ast.Call) and called(node) == "range"
    ]
    ends = [(read_literal(end), end is args[-1]) for args in ranges for end in args]
    numbers = [
        n for end, is_last in ends if isinstance(end, int) for n in ((end - 1, end) if is_last else (end,))
    ]
    return tuple(as_typed([*numbers, *sorted(n for n in program.numbers if n > 2)])[:4])


class _Recorder:
    def __init__(self, check: ProgramSettings, solution: Context, program: Program) -> None:
        self._check, self._solution, self._program = check, solution, program
        self._policy: OutputPolicy = check.policy(solution)
        self._player = Player(solution, program, check.sites(solution), traces=True)
        self._slots: list[Slot] = []

    def suite(self) -> ProgramSuite:
        check, program, question = self._check, self._program, self._solution.question
        given = [*check.inputs, *([question.inputs] if question and question.inputs else [])]
        talks = Dialogues(self._solution, self._player, given) if program.asks(self._solution) else None
        usual = [case for case in talks.cases if case.role == "usual"] if talks else [ProgramCase()]
        if not usual or not program.statements:
            return ProgramSuite(
                blocked="It does not run to its end on any input that was tried: add `inputs`."
            )
        (own,) = self._player.play([Script(usual[0], usual[0].entries)], lines=None)
        if own.crash:
            return ProgramSuite(blocked=f"It {how_it_ended(own.crash)}.")
        variables = self._variables(is_fixed=not talks)
        data = tuple(repr(slot.value) for slot in self._slots)
        cases = [case.model_copy(update={"data": data}) for case in (talks.cases if talks else usual)]
        valid = sorted(
            (case for case in cases if case.role != "again"), key=lambda case: case.role != "usual"
        )
        thresholds = thresholds_of(program, code_of(self._solution.layout.segments))
        if talks:
            valid += other_entries(valid[0], talks.sites, self._policy.prompt, thresholds)
        elif not self._lays_out_a_dictionary(own) and (
            any(variable.is_free for variable in variables) or self._misses_a_branch(valid[0])
        ):
            valid += other_data(valid[0], self._slots, self._solution)
        plays = self._finished(valid)
        if not plays:  # It takes too many lines to be followed.
            plays = self._finished(valid[:4], lines=None)
        if not any("".join(play.prints) for play in plays):
            return ProgramSuite(blocked="It prints nothing.")
        chosen = self._chosen(plays, thresholds, talks.sites if talks else ())
        if talks:
            chosen += gap_cases(chosen, talks.sites, self._finished)
            chosen += self._again([case for case in cases if case.role == "again"]) + self._invalid(
                plays, talks
            )
        kept = [chosen[0], *(case for case in chosen[1:] if case.label not in check.skip)]
        has_menu = any(entry.kind == "choice" for entry in kept[0].entries)
        compared = [n for n, is_key in thresholds.items() if kept[1:] and not (has_menu and is_key)]
        is_shown = "".join(kept[0].prints).strip().rpartition("\n")[2] in self._policy.prompt.splitlines()
        limits = {*(() if is_shown else loop_ends_of(program)), *compared}
        # A variable may well be named `choice`, so only calls and modules count.
        modules = [node.value for node in program.nodes if isinstance(node, ast.Attribute)]
        names = {*map(called, program.nodes), *({getattr(node, "id", None) for node in modules} - {"choice"})}
        printed = " ".join(text for case in kept for text in case.prints).casefold()
        return ProgramSuite(
            cases=tuple(kept),
            struck_out=tuple(case for case in chosen if case not in kept),
            prompts=tuple(talks.prompts if talks else ()),
            words=tuple(sorted(word for word in program.words if word in printed)),
            variables=variables,
            asks_again=bool(talks and talks.asks_again),
            computes=program.computes,
            is_random=bool(_CHANCE & names),
            folds_case=program.folds_case and not talks,
            open_limits=tuple(
                float(n) for n in sorted(limits) if abs(n) > 2 and not is_stated(n, self._policy)
            ),
            constants=_constants(program),
        )

    def replies(self, suite: ProgramSuite, cases: Sequence[ProgramCase]) -> list[ProgramCase]:
        self._variables(is_fixed=not suite.prompts)
        return [play.case.model_copy(update={"prints": play.prints}) for play in self._finished(cases)]

    def _chosen(
        self, plays: Sequence[Play], thresholds: dict[Decimal, bool], sites: Sequence[Site]
    ) -> list[ProgramCase]:
        """A few of every kind, and a fair one for each mutant that those let through."""
        fairness = Fairness(plays, thresholds, self._policy, self._check)
        chosen = choose(plays, thresholds, fairness)
        if len(plays) == 1:
            return chosen
        groups = telling_cases(
            self._solution,
            self._program,
            self._slots,
            [case for case in chosen if case.role != "open"],
            [*(play.case for play in plays), *drawn(chosen, sites, self._slots, self._solution)],
            has_open_limits=bool(fairness.unstated),
        )
        more = self._finished([case for group in groups for case in group])
        fair = {
            play.case.label: play for play in more if (case := fairness.case(play)) and case.role != "open"
        }
        telling: dict[str, Play] = {}
        for labels in ([case.label for case in group if case.label in fair] for group in groups):
            if labels and telling.keys().isdisjoint(labels):
                telling[labels[0]] = fair[labels[0]]
        first, *rest = choose([*plays, *telling.values()], thresholds, fairness, telling)
        if (
            sites
            and rest
            and not any(first.prints)
            and all(entry.kind != "choice" for entry in first.entries)
        ):
            return [rest[0].model_copy(update={"role": "usual"}), *rest[1:]]
        return [first, *rest]

    def _lays_out_a_dictionary(self, play: Play) -> bool:
        """Everyone does that in their own way, so other data would prove nothing."""
        tables = (slot.value for slot in self._slots if isinstance(slot.value, dict))
        return any(all(str(key) in play.prints[0] for key in table) for table in tables)

    def _variables(self, *, is_fixed: bool) -> tuple[Variable, ...]:
        """The data that students make up or that the cells above give, or else the stated data."""
        own = slots_of(self._program)
        self._slots = [*(slot for slot in own if slot.name in self._check.own_data), *self._inherited()]
        if self._slots or not is_fixed:
            return tuple(Variable(name=slot.name) for slot in self._slots)
        changed = {name for s in self._program.statements for name in s.binds if s.needs & s.binds}
        self._slots = [slot for slot in own if slot.name not in changed]
        return tuple(Variable(name=slot.name, is_free=False) for slot in self._slots)

    def _inherited(self) -> list[Slot]:
        steps = [Step(kind="value", source=f"repr({name})") for name in self._program.inherited]
        runs = self._solution.trial(steps, keep_going=True)
        texts = {name: run.value for name, run in zip(self._program.inherited, runs, strict=True)}
        values = {
            n: read_literal(t) for n, t in texts.items() if isinstance(t, str) and len(t) < _LONGEST_DATA
        }
        return [Slot(name, value) for name, value in values.items() if value is not None]

    def _misses_a_branch(self, case: ProgramCase) -> bool:
        """Whether other data would change its wording, so that one run cannot show its logic."""
        plays = self._finished([case, *other_data(case, self._slots, self._solution)])
        is_short = bool(plays) and plays[0].prints[0].count("\n") < 3
        return is_short and any(play.wording - plays[0].wording for play in plays)

    def _finished(self, cases: Sequence[ProgramCase], lines: int | None = QUICK_LINES) -> list[Play]:
        """The solution's plays that follow their case from start to end."""
        plays = self._play(
            list({(case.entries, case.data): case for case in cases[::-1]}.values()), cases, lines
        )
        return [
            p
            for p in plays
            if not (p.crash or p.wants_more or p.unread or {"other", "exit"} & set(p.typist.typed))
        ]

    def _play(
        self, distinct: Sequence[ProgramCase], cases: Sequence[ProgramCase], lines: int | None = QUICK_LINES
    ) -> list[Play]:
        scripts = [
            Script(case, case.entries, dict(zip(self._slots, map(read_literal, case.data), strict=True)))
            for case in sorted(distinct, key=cases.index)
        ]
        return self._player.play(scripts, lines=lines, gives_up=False)

    def _again(self, cases: Sequence[ProgramCase]) -> list[ProgramCase]:
        plays = (
            sorted(self._finished(cases), key=lambda play: -len(play.lines_run))
            if self._check.repeats
            else []
        )
        most = _MOST_AGAIN if any(entry.kind == "end" for case in cases for entry in case.entries) else 1
        return [play.case.model_copy(update={"prints": play.prints}) for play in plays[:most]]

    def _invalid(self, valid: Sequence[Play], talks: Dialogues) -> list[ProgramCase]:
        """The invalid values that the solution copes with, by asking again or by saying so."""
        question = self._solution.question
        level = "everything" if question and question.validates_input else self._check.validates
        if level == "nothing":
            return []
        tried = list(
            invalid_entries(valid[0].case, talks.sites, talks.refused, letters=level == "everything")
        )
        wordings, found = {play.wording for play in valid}, []
        for play in self._play(tried, tried):
            position = next(n for n, entry in enumerate(play.case.entries) if entry.is_refused)
            bad = play.case.entries[position]
            kind = int(bad.text == "abc")
            if play.crash or play.wants_more or "yes" in play.typist.typed:  # Going again is no refusal.
                continue
            if not play.typist.waiting and play.prints == valid[0].prints:
                found.append(play.case.model_copy(update={"prints": play.prints, "kind": kind}))
                continue
            entries = (
                *play.case.entries[:position],
                bad.model_copy(update={"is_refused": False}),
                *play.case.entries[position + 2 :],
            )
            case = play.case.model_copy(update={"entries": entries, "role": "invalid", "kind": kind})
            (ended,) = self._play([case], [case])
            if not ended.crash and ended.wording and ended.wording not in wordings:
                found.append(case.model_copy(update={"prints": ended.prints}))
        return found

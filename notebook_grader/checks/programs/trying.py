"""Finds the try of an answer, and the way of giving it the cases, that agrees best with the solution."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import product

from ...analysis import prompt_words
from ...analysis.techniques import lacking
from ...compare.likeness import Likeness
from ...compare.printed.reading import RUNS_TO_TELL
from ...inputs.code import called, read_literal
from ...runner.steps import Prompt
from ..context import Context
from ..reporting.environment import undefined_name
from .data import Slot, slots_of
from .doubts import open_in_the_question, other_choices, other_data, other_factors
from .judging import Judged, judge_plays, turns_down
from .menus import with_own_menu
from .pairing import Pairing, pairings, rescaled
from .playing import Play, Player, Script
from .program import CONTROL, Program
from .settings import ProgramSettings
from .suite import ProgramCase, ProgramSuite
from .trial import Trial
from .tries import calls_of, tries_of
from .typist import variable_of
from .variations import at_own_limits, drawn_like

_PROBES = 6
_MOST_RESCALED = 4
_DEPEND_ON_VALUES = ("UnboundLocalError", "KeyError", "IndexError", "ValueError", "ZeroDivisionError")

Replies = Callable[[tuple[ProgramCase, ...]], Sequence[ProgramCase]]
"""Gives more cases the solution's replies."""


def best_trial(
    context: Context, suite: ProgramSuite, settings: ProgramSettings, replies: Replies | None
) -> Trial | None:
    """The last try that is right, else the one that comes closest. None if there is no code to run."""
    trials: list[Trial] = []
    for program in sorted(
        tries_of(context), key=lambda p: (not p.computes, bool(lacking(settings.uses, p.nodes)))
    ):
        trial = _Trier(context, program, suite, settings, replies).trial()
        # Several tries that are run as one ask for their input several times.
        is_several = bool(trials) and any(
            each.play.typist.made_up for each in trial.judged if each.case.role == "usual"
        )
        if trial.share == 1 and not is_several:
            return trial
        trials += [] if is_several else [trial]
    first = suite.cases[0]
    arguments = [*first.data, *(repr(entry.value) for entry in first.entries if entry.kind != "end")]
    for program in calls_of(context, arguments):
        if (trial := _Trier(context, program, suite, settings, replies).trial()).share == 1:
            return trial
    return max(trials, key=_rank, default=None)


def _rank(trial: Trial) -> float:
    """A try that may be right comes before a wrong one, unless it seems to answer something else."""
    if trial.share is not None:
        return trial.share
    return 0.01 if any(each.is_out_of_step for each in trial.unclear) else 0.99


def trial_of(context: Context, program: Program, suite: ProgramSuite, settings: ProgramSettings) -> Trial:
    return _Trier(context, program, suite, settings.model_copy(update={"asks": False}), None).trial()


class _Trier:
    def __init__(
        self,
        context: Context,
        program: Program,
        suite: ProgramSuite,
        settings: ProgramSettings,
        replies: Replies | None,
    ) -> None:
        self._context, self._program, self._suite, self._settings = context, program, suite, settings
        self._replies = replies
        self._policy = replace(settings.policy(context), written=(program.words, frozenset(suite.words)))
        self._player = Player(context, program, settings.sites(context))

    def trial(self) -> Trial:
        found = self._on_the_cases()
        if (found.share is not None and found.agreeing) or not (own := self._on_its_own_data()):
            return found
        return own if found.share is None else replace(found, doubt="It is right on data like its own.")

    def _on_its_own_data(self) -> Trial | None:
        """Its code may suit only data of the build that it made up, so the solution is given that."""
        first, spare, own = self._suite.cases[0], slots_of(self._program), list[Slot]()
        for value in map(read_literal, first.data):
            own += [slot for slot in spare if slot.is_like(value) and slot not in own][:1]
        is_free = all(variable.is_free for variable in self._suite.variables) and len(own) == len(first.data)
        has_collection = any(isinstance(slot.value, list | tuple | dict) for slot in own)
        if not (self._replies and is_free and has_collection) or first.entries:
            return None
        rows = [values := [slot.value for slot in own], *drawn_like([values], _PROBES)]
        cases = self._replies(tuple(first.model_copy(update={"data": tuple(map(repr, row))}) for row in rows))
        found = self._run(Pairing(dict(enumerate(own))), [case for case in cases if any(case.prints)])
        return found if found.agreeing == 1 else None

    def _on_the_cases(self) -> Trial:
        must_ask = self._settings.asks
        suite, first = self._suite, self._suite.cases[0]
        (opening,) = self._player.play_each([Script(first, first.entries)])
        as_written, prompts = Trial(self._program, self._judge([opening])), self._prompts(opening)
        if opening.crash and not prompts and not (suite.variables and self._program.inherited):
            return as_written
        if as_written.share == 1 and not first.entries and len({case.kind for case in suite.cases}) == 1:
            return as_written
        if not any(s.shows for s in self._program.statements) and self._program.has_function and not prompts:
            return Trial(self._program, as_written.judged, doubt="It defines a function, but never calls it.")
        if self._shows_nothing(opening) and not suite.is_silent:
            return Trial(self._program, as_written.judged, doubt="The question does not ask it to print.")
        has_own_values = bool(first.entries) and not prompts
        asked = [f"{prompt.text} {variable_of(self._context.layout, prompt)}" for prompt in prompts]
        ways = pairings(suite, self._program, asked)
        if not ways and has_own_values:
            likeness: Likeness = "different" if must_ask or not self._program.computes else "unclear"
            return Trial(
                self._program, (Judged(opening, likeness, "does not read any input", is_out_of_step=True),)
            )
        if not ways:  # The solution's data cannot be put in it, so only the same data can be compared.
            same = [Script(case, case.entries) for case in suite.cases[1:] if case.data == first.data]
            is_free = any(variable.is_free for variable in suite.variables) and any(opening.prints)
            doubt = "Its data is not the solution's." if is_free else self._doubt(Pairing(), (), prompts)
            return Trial(self._program, self._judge([opening, *self._player.play_each(same)]), doubt=doubt)
        cases = [case for case in suite.cases if not has_own_values or case.part == "valid"]
        pairing, judged = self._best_of(ways, cases, opening)
        asks = not (has_own_values and must_ask) or self._reuses_input(pairing)
        doubt = self._doubt(pairing, judged, prompts) or self._other_unit(pairing, judged)
        if not doubt and all(each.likeness == "same" for each in judged):
            judged += self._failed_at_own_limits(pairing, judged)
        return Trial(self._program, judged, asks, doubt)

    def _failed_at_own_limits(self, pairing: Pairing, judged: Sequence[Judged]) -> tuple[Judged, ...]:
        """Numbers that only the answer compares with may hide a branch that no case reaches."""
        reached = {number for case in self._suite.cases + self._suite.struck_out for number in case.numbers}
        limits = {n for n in self._own_limits() if n not in reached}
        cases = [c for c in at_own_limits(self._suite.cases, limits) if c.label not in self._settings.skip]
        if not cases or not self._replies or self._suite.open_limits:
            return ()
        known = [each.play for each in judged]
        plays = self._player.play_each(list(map(pairing.script, self._replies(tuple(cases)))))
        # In words that it uses nowhere else, it may be turning the number down.
        plays = [play for play in plays if play.crash or (any(play.prints) and not turns_down(play, known))]
        return tuple(
            e for e in self._judge([*known, *plays]) if e.play in plays and e.likeness == "different"
        )

    def _own_limits(self) -> list[Decimal]:
        return [n for n in self._program.thresholds(self._context) if abs(n) > 2]

    def _own_bounds(self) -> list[Decimal]:
        """Without the numbers that it only tests for equality, as the keys of a menu."""
        return [n for n in self._own_limits() if not self._program.thresholds(self._context)[n]]

    def _shows_nothing(self, opening: Play) -> bool:
        """It keeps its result in a variable, which may be all that the question wants."""
        prints = any(opening.prints) or any(called(node) == "print" for node in self._program.nodes)
        return self._program.computes and not (prints or self._settings.prints or opening.crash)

    def _reuses_input(self, pairing: Pairing) -> bool:
        """It works on what an earlier answer in the same cell asked for."""
        cells = {segment.cell for segment in self._program.segments}
        is_near = any(segment.cell in cells and run.exchanges for segment, run in self._context.running.runs)
        return is_near and all(slot.node is None for slot in pairing.entries.values())

    def _run(self, pairing: Pairing, cases: Sequence[ProgramCase]) -> Trial:
        return Trial(
            self._program, self._judge(self._player.play_each([pairing.script(case) for case in cases]))
        )

    def _best_of(
        self, ways: Sequence[Pairing], cases: Sequence[ProgramCase], opening: Play
    ) -> tuple[Pairing, tuple[Judged, ...]]:
        chosen, best = ways[0], self._run(ways[0], cases)
        valid = [each for each in best.judged if each.case.part == "valid"]
        if all(each.likeness == "same" for each in valid):
            return chosen, best.judged
        usual = [case for case in cases if case.role in ("usual", "edge")]
        mapped = with_own_menu(chosen, usual, opening.typist.sites_seen, self._policy, self._agrees)
        # Another pairing is worth all the cases only if it mends what this one gets wrong.
        valid.sort(key=lambda each: each.likeness == "same")
        probes = [each.case for each in valid[:RUNS_TO_TELL]]
        for pairing in filter(None, (mapped, *ways[1:])):
            if best.agreeing < 1 and (pairing is mapped or self._run(pairing, probes).agreeing > 0.5):
                other = self._run(pairing, cases)
                chosen, best = (pairing, other) if other.agreeing > best.agreeing else (chosen, best)
        return chosen, best.judged

    def _agrees(self, pairing: Pairing, cases: Sequence[ProgramCase]) -> bool:
        return self._run(pairing, cases).agreeing == 1

    def _doubt(self, pairing: Pairing, judged: Sequence[Judged], prompts: Sequence[Prompt]) -> str | None:
        sites = list(map(self._player.sites.of, prompts))
        return (
            open_in_the_question(self._suite, self._program, self._own_bounds(), self._settings, self._policy)
            or other_choices(self._suite, pairing, sites)
            or other_data(self._program, pairing, judged, self._policy)
            or other_factors(self._suite, self._program, judged, self._context, self._policy)
        )

    def _other_unit(self, pairing: Pairing, judged: Sequence[Judged]) -> str | None:
        """It is wrong on every usual case, but right once a rate of 5 is typed as 0.05, or the reverse."""
        usual = [each for each in judged if each.case.role == "usual"]
        if not usual or any(each.likeness == "same" or each.play.crash for each in usual):
            return None
        cases = [each.case for each in usual[:RUNS_TO_TELL]]
        numbers = dict.fromkeys(entry.slot for entry in cases[0].entries if entry.kind == "number")
        for slot, factor in product(numbers if 1 < len(numbers) <= _MOST_RESCALED else (), (0.01, 100)):
            if self._agrees(replace(pairing, retyped=partial(rescaled, slot, factor)), cases):
                return "It takes a number in another unit, such as a percentage for a fraction."
        return None

    def _prompts(self, play: Play) -> list[Prompt]:
        """The distinct prompts that ask for a value."""
        exchanges = [exchange for run in play.runs for exchange in run.exchanges]
        asking = [
            e.prompt
            for e, typed in zip(exchanges, play.typist.typed, strict=False)
            if typed not in ("yes", "no")
        ]
        return list({self._player.sites.of(prompt): prompt for prompt in asking}.values())

    def _judge(self, plays: Sequence[Play]) -> tuple[Judged, ...]:
        if self._program.folds_case and not prompt_words.asks(self._context.prompt, "letter_case"):
            plays = [play for play in plays if not play.case.has_capitals] or plays
        judged = judge_plays(plays, self._suite, self._policy, must_ask_again=self._settings.asks_again)
        judged = [
            replace(each, is_vague=True) if self._may_be_misused(each.play) else each for each in judged
        ]
        says = {play.prints for play in plays if not play.crash}
        if len(says) == 1 < len({play.case.prints for play in plays if not play.crash}) and len(plays) > 2:
            # One reply for everything is right only by chance.
            wrong = next((each for each in judged if each.likeness != "same"), None)
            return tuple(replace(wrong) if wrong and each.likeness == "same" else each for each in judged)
        return tuple(judged)

    def _may_be_misused(self, play: Play) -> bool:
        """The difference may only show that it is meant for other values than the case's."""
        crash, script, suite = play.crash, play.script, self._suite
        if script.data and len(suite.cases) < RUNS_TO_TELL and any(v.is_free for v in suite.variables):
            return True  # Too few runs cannot tell its results from the way it shows its own data.
        if not (crash and crash.error and (script.entries or script.data)):
            # What the solution asks for may have gone into the wrong variable.
            return bool(script.data and play.case.entries) and not (script.entries or any(play.prints))
        # It crashes in a way that depends on its values: no branch set a name, or it ran on the student's.
        is_unset = any(
            undefined_name(crash) in s.binds and isinstance(s.node, CONTROL) for s in self._program.statements
        )
        has_run = all(segment.cell in self._context.layout.ran_cleanly for segment in self._program.segments)
        return is_unset or (has_run and crash.error.type in _DEPEND_ON_VALUES)

"""Finds the try of an answer, and the way of giving it the cases, that agrees best with the solution."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import product
from statistics import fmean

from ...compare.likeness import Likeness
from ...compare.output import OutputPolicy
from ...compare.printed.reading import RUNS_TO_TELL
from ...inputs.code import called
from ...inputs.default_inputs import Sites
from ...runner.steps import Prompt
from ..context import Context
from . import demands
from .data import slots_of
from .judging import Judged, judge_plays
from .menus import with_own_menu
from .pairing import Pairing, pairings
from .playing import Play, Player, Script
from .suite import ProgramCase, ProgramSuite
from .tries import Program, tries_of
from .typist import knows_any, variable_of

_PROBES = 6
_WEIGHTS = {"valid": 3, "again": 1, "invalid": 1}
_PARTS = {
    "usual": "valid",
    "edge": "valid",
    "open": "valid",
    "again": "again",
    "refused": "invalid",
    "invalid": "invalid",
}
_MOST_IF_FAILING = 0.75
_NEAR_MISS = 0.5
_WITHOUT_ASKING = 0.5
_FLOOD = 5000


@dataclass(frozen=True)
class Trial:
    """How one try did on the cases."""

    program: Program
    judged: tuple[Judged, ...]
    asks: bool = True
    """False if the solution reads input and the try does not."""
    doubt: str | None = None
    """Why its differences from the solution prove nothing."""

    @cached_property
    def wrong(self) -> list[Judged]:
        is_sure = [each for each in self.judged if not self.doubt or each.play.crash]
        return [each for each in is_sure if each.likeness == "different"]

    @cached_property
    def unclear(self) -> list[Judged]:
        """A dialogue that cannot be followed on an unusual case is no reason to wait for a person."""
        open_cases = [each for each in self.judged if each.likeness != "same" and each not in self.wrong]
        return [each for each in open_cases if each.case.role == "usual" or not each.is_out_of_step]

    @cached_property
    def share(self) -> float | None:
        """From 0 to 1, or None if a person must judge. Kinds of case count, not their number."""
        if self.asks and len(self.unclear) > 2 * sum(_PARTS[e.case.role] == "valid" for e in self.wrong):
            return None
        parts: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for each in self.judged:
            if (each.likeness == "same" and each.case.role != "open") or each in self.wrong or not self.asks:
                credit = 1 if each.likeness == "same" else _NEAR_MISS * each.is_near
                parts[_PARTS[each.case.role]][each.case.kind].append(credit)
        shares = {part: fmean(map(fmean, kinds.values())) for part, kinds in parts.items()}
        if not shares.get("valid"):
            return 0
        share = fmean(list(shares.values()), [_WEIGHTS[part] for part in shares])
        return (min(share, _MOST_IF_FAILING) if self.wrong else share) * (1 if self.asks else _WITHOUT_ASKING)

    @property
    def agreeing(self) -> float:
        return fmean(each.likeness == "same" for each in self.judged) if self.judged else 0


def best_trial(
    context: Context, suite: ProgramSuite, policy: OutputPolicy, *, must_ask: bool
) -> Trial | None:
    """The last try that is right, else the one that comes closest. None if there is no code to run."""
    trials: list[Trial] = []
    for program in tries_of(context):
        trial = trial_of(context, program, suite, policy, must_ask=must_ask)
        # Several tries that are run as one ask for their input several times.
        is_several = bool(trials) and any(
            each.play.typist.made_up for each in trial.judged if each.case.role == "usual"
        )
        if trial.share == 1 and not is_several:
            return trial
        trials += [] if is_several else [trial]
    return max(trials, key=_rank, default=None)


def _rank(trial: Trial) -> float:
    """A try that may be right comes before a wrong one, unless it seems to answer something else."""
    if trial.share is not None:
        return trial.share
    return 0.01 if any(each.is_out_of_step for each in trial.unclear) else 0.99


def trial_of(
    context: Context, program: Program, suite: ProgramSuite, policy: OutputPolicy, *, must_ask: bool
) -> Trial:
    player = Player(context, program, Sites(context.layout, context.question))
    return _Trier(context, player, suite, policy).trial(must_ask=must_ask)


class _Trier:
    def __init__(self, context: Context, player: Player, suite: ProgramSuite, policy: OutputPolicy) -> None:
        self._context, self._player, self._suite, self._policy = context, player, suite, policy
        self._program = player.program
        self._is_slow = False

    def trial(self, *, must_ask: bool) -> Trial:
        suite, first = self._suite, self._suite.cases[0]
        (opening,) = self._play([Script(first, first.entries)])
        as_written, prompts = Trial(self._program, self._judge([opening])), self._prompts(opening)
        if opening.crash and not prompts and not (suite.variables and self._program.inherited):
            return as_written
        if as_written.share == 1 and not first.entries and len({case.kind for case in suite.cases}) == 1:
            return as_written
        if not any(s.shows for s in self._program.statements) and self._program.has_function:
            return Trial(self._program, as_written.judged, doubt="It defines a function, but never calls it.")
        if self._shows_nothing(opening):
            return Trial(self._program, as_written.judged, doubt="The question does not ask it to print.")
        has_own_values = bool(first.entries) and not prompts
        asked = [f"{prompt.text} {variable_of(self._context.layout, prompt)}" for prompt in prompts]
        ways = pairings(suite, self._program, asked)
        if not ways and has_own_values:
            likeness: Likeness = "different" if must_ask or not self._program.computes else "unclear"
            return Trial(
                self._program, (Judged(opening, likeness, "does not read any input", is_out_of_step=True),)
            )
        if (
            not ways
        ):  # The solution's data cannot be put in the answer, so only the same data can be compared.
            same = [Script(case, case.entries) for case in suite.cases[1:] if case.data == first.data]
            is_free = any(variable.is_free for variable in suite.variables) and any(opening.prints)
            doubt = "Its data is not the solution's." if is_free else self._doubt(Pairing(), (), prompts)
            return Trial(self._program, self._judge([opening, *self._play(same)]), doubt=doubt)
        cases = [case for case in suite.cases if not has_own_values or _PARTS[case.role] == "valid"]
        pairing, judged = self._best_of(ways, cases, opening)
        asks = not (has_own_values and must_ask) or self._reuses_input(pairing)
        doubt = self._doubt(pairing, judged, prompts) or self._other_unit(pairing, judged)
        return Trial(self._program, judged, asks, doubt)

    def _shows_nothing(self, opening: Play) -> bool:
        """It keeps its result in a variable, which may be all that the question wants."""
        prints = any(opening.prints) or any(called(node) == "print" for node in self._program.nodes)
        is_demanded = not self._policy.prompt or demands.SHOWS.search(self._policy.prompt)
        return self._program.computes and not (prints or is_demanded or opening.crash)

    def _reuses_input(self, pairing: Pairing) -> bool:
        """It works on what an earlier answer in the same cell asked for."""
        cells = {segment.cell for segment in self._program.segments}
        is_near = any(segment.cell in cells and run.exchanges for segment, run in self._context.running.runs)
        return is_near and all(slot.node is None for slot in pairing.entries.values())

    def _best_of(
        self, ways: Sequence[Pairing], cases: Sequence[ProgramCase], opening: Play
    ) -> tuple[Pairing, tuple[Judged, ...]]:
        def run(pairing: Pairing, cases: Sequence[ProgramCase]) -> Trial:
            scripts = [pairing.script(case) for case in cases]
            known = [opening] if not scripts[0].data and scripts[0].entries == opening.script.entries else []
            return Trial(self._program, self._judge([*known, *self._play(scripts[len(known) :])]))

        chosen, best = ways[0], run(ways[0], cases)
        valid = [each for each in best.judged if _PARTS[each.case.role] == "valid"]
        if all(each.likeness == "same" for each in valid):
            return chosen, best.judged
        sites = opening.typist.sites_seen
        usual = [case for case in cases if case.role in ("usual", "edge")]
        if mapped := with_own_menu(chosen, usual, sites, self._policy, lambda *way: run(*way).agreeing == 1):
            other = run(mapped, cases)
            chosen, best = (mapped, other) if other.agreeing > best.agreeing else (chosen, best)
        # Another pairing is worth all the cases only if it mends what this one gets wrong.
        probes = [each.case for each in sorted(valid, key=lambda each: each.likeness == "same")][
            :RUNS_TO_TELL
        ]
        for pairing in ways[1:]:
            if best.agreeing < 1 and run(pairing, probes).agreeing > 0.5:
                other = run(pairing, cases)
                chosen, best = (pairing, other) if other.agreeing > best.agreeing else (chosen, best)
        return chosen, best.judged

    def _doubt(self, pairing: Pairing, judged: Sequence[Judged], prompts: Sequence[Prompt]) -> str | None:
        if self._suite.is_random:
            return "The program draws random numbers."
        if self._suite.folds_case and not self._program.folds_case:
            return "The question does not say whether letter case counts."
        known = self._program.numbers
        if unknown := [n for n in self._suite.open_limits if known.isdisjoint({n - 1, n, n + 1})]:
            return f"The question does not state the solution's limit of {unknown[0]:g}."
        choices = [e.text for case in self._suite.cases for e in case.entries if e.kind == "choice"]
        sites = [site for site in map(self._player.sites.of, prompts) if site.options.menu]
        if (
            choices
            and sites
            and not (pairing.slots or pairing.choices)
            and not any(knows_any(site, choices) for site in sites)
        ):
            return "It offers other choices than the solution."
        if pairing.slots and not any(e.likeness == "same" and e.case.role == "usual" for e in judged):
            own = [s for s in slots_of(self._program) if s.name not in {slot.name for slot in pairing.slots}]
            if any(isinstance(s.value, int | float) and not self._policy.states(s.value) for s in own):
                return "It has data that the solution does not."
        return None

    def _other_unit(self, pairing: Pairing, judged: Sequence[Judged]) -> str | None:
        """It is wrong on every usual case, but right once a rate of 5 is typed as 0.05, or the reverse."""
        usual = [each for each in judged if each.case.role == "usual"]
        if not usual or any(each.likeness == "same" or each.play.crash for each in usual):
            return None
        cases = [each.case for each in usual[:RUNS_TO_TELL]]
        numbers = dict.fromkeys(entry.slot for entry in cases[0].entries if entry.kind == "number")
        rates = [slot for slot in numbers if demands.RATE.search(self._suite.prompts[slot])]
        for slot, factor in product(rates, ("0.01", "100")):
            scripts = [pairing.script(case).scaled(slot, Decimal(factor)) for case in cases]
            if Trial(self._program, self._judge(self._play(scripts))).agreeing == 1:
                return "It takes a rate as a percentage where the solution takes a fraction, or the reverse."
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
        judged = judge_plays(plays, self._suite, self._policy)
        says = {play.prints for play in plays if not play.crash}
        if len(says) == 1 < len({play.case.prints for play in plays if not play.crash}) and len(plays) > 2:
            # One reply for everything is right only by chance.
            wrong = next((each for each in judged if each.likeness != "same"), None)
            return tuple(replace(wrong) if wrong and each.likeness == "same" else each for each in judged)
        return tuple(judged)

    def _play(self, scripts: Sequence[Script]) -> list[Play]:
        """Counting lines stops an endless loop at once. A usual case that is only slow gets the full time."""
        if self._is_slow:
            return self._player.play(scripts[:_PROBES], lines=None)
        plays = self._player.play(scripts)
        for position, play in enumerate(plays):
            stopped = play.crash if play.crash and play.crash.ending == "timeout" else None
            if stopped and play.case.role == "usual":
                if len(stopped.output) < _FLOOD + 2 * len("".join(play.case.prints)):
                    (plays[position],) = self._player.play([play.script], lines=None)
                    self._is_slow = not plays[position].crash
                return self._play(scripts) if self._is_slow and scripts[1:] else plays
        return plays

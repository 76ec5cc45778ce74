"""Reasons why an answer's output may differ from the solution's and still be right."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from statistics import mean, median_low

from ...compare.output import OutputPolicy
from ...compare.tokens import numbers_in
from ...inputs.default_inputs import Site
from ..context import Context
from .data import slots_of
from .judging import Judged
from .numbers import is_stated, open_factors
from .pairing import Pairing
from .program import Program
from .settings import ProgramSettings
from .suite import ProgramSuite
from .typist import knows_any

_ROUNDING = 0.01
_MOST = 0.7


def open_in_the_question(
    suite: ProgramSuite,
    program: Program,
    limits: Sequence[Decimal],
    settings: ProgramSettings,
    policy: OutputPolicy,
) -> str | None:
    """`limits` are the numbers that the answer's branches compare with."""
    if settings.open:
        return "The question leaves room for other programs."
    if suite.is_random:
        return "The program draws random numbers."
    if suite.folds_case and not (program.folds_case or settings.ignores_case):
        return "The question does not say whether letter case counts."
    if unknown := [
        n for n in suite.open_limits if all(abs(n - own) > (n % 1 == 0) for own in program.numbers)
    ]:
        return f"The question does not state the solution's number {unknown[0]:g}."
    unstated = [n for n in limits if suite.open_limits and not is_stated(n, policy)]
    if own := [n for n in unstated if all(abs(float(n) - limit) > 1 for limit in suite.open_limits)]:
        return f"The question leaves its limits open, and the answer has one at {own[0]}."
    return None


def other_factors(
    suite: ProgramSuite, program: Program, judged: Sequence[Judged], context: Context, policy: OutputPolicy
) -> str | None:
    """A rate or a unit that only one of the two has may explain results that are in proportion."""
    if not _are_in_proportion(judged):
        return None
    own = open_factors(program, context, policy)
    if not (differing := sorted({*suite.open_factors} ^ {*own})):
        return None
    whose = "answer" if differing[0] in own else "solution"
    return f"The {whose} works with the number {differing[0]:g}, which the question does not state."


def _are_in_proportion(judged: Sequence[Judged]) -> bool:
    """In each kind of case that differs, its last result is the same multiple of the solution's."""
    ratios: dict[int, list[Decimal]] = defaultdict(list)
    for each in (each for each in judged if each.likeness != "same"):
        printed = (numbers_in(" ".join(prints)) for prints in (each.play.prints, each.case.prints))
        got, expected = (
            [n.value for n in found if n.value not in (0, *each.case.numbers)] for found in printed
        )
        if got and expected:
            ratios[each.case.kind].append(got[-1] / expected[-1])
    spreads = [abs(ratio / median_low(found) - 1) for found in ratios.values() for ratio in found]
    return bool(spreads) and mean(spread < _ROUNDING for spread in spreads) > _MOST


def other_choices(suite: ProgramSuite, pairing: Pairing, sites: Sequence[Site]) -> str | None:
    choices = [entry.text for case in suite.cases for entry in case.entries if entry.kind == "choice"]
    menus = [site for site in sites if site.options.menu]
    if (
        not choices
        or not menus
        or pairing.slots
        or pairing.choices
        or any(knows_any(s, choices) for s in menus)
    ):
        return None
    return "It offers other choices than the solution."


def other_data(
    program: Program, pairing: Pairing, judged: Sequence[Judged], policy: OutputPolicy
) -> str | None:
    if not pairing.slots or any(each.likeness == "same" and each.case.role == "usual" for each in judged):
        return None
    rest = [slot for slot in slots_of(program) if slot.name not in {each.name for each in pairing.slots}]
    has_more = any(slot.is_number and not policy.states(slot.value) for slot in rest)
    return "It has data that the solution does not." if has_more else None

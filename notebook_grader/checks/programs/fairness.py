"""Which of the solution's runs any right answer must match. Two right programs may differ on the others."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from ...analysis.vocabulary import COMPLAINT
from ...compare.output import OutputPolicy
from ...compare.tokens import numbers_in
from .numbers import is_stated
from .playing import Play
from .settings import ProgramSettings
from .suite import ProgramCase

_LONGEST_REPLY = 4000
_FEW = 4


class Fairness:
    """A case is special if it has a one, a zero, a negative number or a tie."""

    def __init__(
        self,
        plays: Sequence[Play],
        thresholds: dict[Decimal, bool],
        policy: OutputPolicy,
        settings: ProgramSettings,
    ) -> None:
        self._policy, self._settings = policy, settings
        unstated = (n for n in thresholds if n > 2 and not is_stated(n, policy))
        self.unstated = {n + step for n in unstated for step in ((0,) if thresholds[n] else (-1, 0, 1))}
        usual = [play.case for play in plays if play.case.role == "usual"]
        self._characters = {frozenset("L"), *(_characters(case) for case in usual)}
        wordings = {play.wording for play in plays if _characters(play.case) in self._characters}
        if len(wordings) == 1:  # Its other verdict may be about those very characters.
            self._characters |= {_characters(play.case) for play in plays if play.wording not in wordings}
        self._has_negatives = any(map(_has_negative, usual)) or settings.negatives
        plain = [play for play in plays if play.case.role == "usual" or not self._is_special(play.case)]
        # What says the same to every plain case can only be about the sign.
        self._has_negatives |= len({play.prints for play in plain}) == 1 < len(plain)
        self._words = frozenset().union(*(play.wording for play in plain))
        self._lines = frozenset().union(*(play.lines_run for play in plain))
        self._below_zero = {play.wording for play in plays if _has_negative(play.case)}
        verdicts = len({play.wording for play in plain})
        self._has_verdicts = verdicts > 1
        self._is_a_table = verdicts > max(_FEW, len({play.case.label for play in plain}) / 2)
        self._has_limits = any(limit > 2 for limit in thresholds)
        self._picks = not self._has_limits and _picks_among(plain, self._has_verdicts)
        numbers, top = [n for case in usual for n in case.numbers], max(thresholds, default=Decimal(0))
        # A test such as `mean == 10` marks the top of the scale.
        is_top = thresholds.get(top) and top > 2 and max(numbers, default=top) <= top
        self._ceiling = top if is_top else 3 * max([*numbers, top])

    def case(self, play: Play) -> ProgramCase | None:
        """The case with the solution's reply. Its role is `open` if only a crash on it is surely wrong."""
        case = play.replied
        printed, numbers = "".join(case.prints), case.numbers
        kinds = {entry.kind for entry in case.entries}
        if len(printed) > _LONGEST_REPLY or not (printed or "choice" in kinds) or kinds == {"end"}:
            return None
        is_turned_down = COMPLAINT.search(printed) and (case.role != "usual" or "choice" in kinds)
        if is_turned_down and self._policy.prompt and self._settings.validates == "nothing":
            return None
        if case.role == "usual":
            return case
        is_off_the_scale = len(numbers) > 1 and max(numbers) > self._ceiling and self._has_verdicts
        if is_off_the_scale or ("text" in kinds and _characters(case) not in self._characters):
            return None
        as_open = case.model_copy(update={"role": "open"})
        # A zero that only falls in with the negative numbers is not announced with them.
        is_announced = self._is_announced(play.wording - self._words)
        is_announced &= not (0 in numbers and play.wording in self._below_zero)
        # Where each number has its own word, as the days do, so have 1 and a 0 that the question allows.
        is_announced |= self._is_a_table and len(numbers) == 1 and numbers[0] in (1, self._settings.lowest)
        if not self._is_special(case) or is_announced:
            return case if self.unstated.isdisjoint(numbers) else as_open
        has_plain_words, lowest = play.wording <= self._words, min(numbers, default=-1)
        if self._settings.lowest is not None and self._settings.lowest <= lowest <= 0:
            return case if has_plain_words else None
        if _has_negative(case):  # The largest of some numbers is the same thing below zero.
            return case if self._picks and has_plain_words and _picked(play) else None
        # On a tie, either of two verdicts may be right, or "they are equal".
        is_toss_up = case.has_tie and _picks(play) and (len(set(numbers)) == 1 or self._has_verdicts)
        if lowest > 0 and has_plain_words and (self._has_limits or not is_toss_up):
            return case
        has_own_branch = not (has_plain_words and play.lines_run <= self._lines)
        if numbers == [0] and any(number.value for number in numbers_in(printed)):
            return as_open  # It has a result, as a factorial does.
        return None if has_own_branch or (not lowest and numbers[1:]) else as_open

    def _is_special(self, case: ProgramCase) -> bool:
        is_negative = _has_negative(case) and not self._has_negatives
        return is_negative or case.has_tie or not {0, 1}.isdisjoint(case.numbers)

    def _is_announced(self, words: frozenset[str]) -> bool:
        """The question has at least half of the words that only such a case brings out."""
        stated = [self._policy.states(w) for w in words if len(w) > 3 or not re.fullmatch("[a-z]+", w)]
        return any(stated) and 2 * sum(stated) >= len(stated)


def _has_negative(case: ProgramCase) -> bool:
    return any(number.value < 0 for number in numbers_in(case.label))


def _picks(play: Play) -> bool:
    """It is given several numbers, and prints no others."""
    given, printed = ({n.value for n in numbers_in(t)} for t in (play.case.label, "\n".join(play.prints)))
    return len(numbers_in(play.case.label)) > 1 and printed <= given


def _picked(play: Play) -> bool:
    """It is given several numbers, and prints some of them."""
    given, printed = ({n.value for n in numbers_in(t)} for t in (play.case.label, "\n".join(play.prints)))
    return len(given) > 1 and bool(printed & given)


def _picks_among(plays: Sequence[Play], has_verdicts: bool) -> bool:
    """Its results are among its numbers, as the largest is. Beside those, it may work out others."""
    several = [play for play in plays if len(set(play.case.numbers)) > 2]
    leaves_out = any(set(p.case.numbers) - {n.value for n in numbers_in(" ".join(p.prints))} for p in several)
    if leaves_out and len({play.wording for play in several}) == 1 and all(map(_picked, several)):
        return True
    return not has_verdicts and all(map(_picks, plays))


def _characters(case: ProgramCase) -> frozenset[str]:
    """Whether its free text has letters (L), digits (N), spaces (Z) or signs."""
    texts = (entry.text.replace(entry.separator or "", "") for entry in case.entries if entry.kind == "text")
    found = frozenset(unicodedata.category(character)[0] for text in texts for character in text)
    return frozenset(kind if kind in "LNZ" else "P" for kind in found)

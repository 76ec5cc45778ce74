"""How one try did on the cases: which differences prove a mistake, and what the try then earns."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from ...compare.likeness import UNDERSTOOD
from .judging import Judged
from .program import Program

_WEIGHTS = {"valid": 3, "again": 1, "invalid": 1}
_MOST_IF_FAILING = 0.75
_NEAR_MISS = 0.5
_WITHOUT_ASKING = 0.5


@dataclass(frozen=True)
class Trial:
    program: Program
    judged: tuple[Judged, ...]
    asks: bool = True
    """False if the solution reads input and the try does not."""
    doubt: str | None = None
    """Why its output may differ from the solution's and still be right."""

    @cached_property
    def wrong(self) -> list[Judged]:
        """The cases that prove a mistake.

        A program that agrees on a fair share of the cases is being typed to and read as its author meant, so
        any difference counts. Any other may be misunderstood, and a vague difference is no proof.
        """
        valid = [e.likeness == "same" for e in self.judged if e.case.role in ("usual", "edge")]
        is_understood = bool(valid) and fmean(valid) >= UNDERSTOOD
        return [
            each
            for each in self.judged
            if each.likeness == "different"
            and (each.play.crash or not self.doubt)
            and (is_understood or not each.is_vague)
        ]

    @cached_property
    def unclear(self) -> list[Judged]:
        """A dialogue that can be followed, except on an unusual case, is no reason to wait for a person."""
        open_cases = [each for each in self.judged if each.likeness != "same" and each not in self.wrong]
        is_followed = not any(
            e.play.unread or e.play.typist.made_up for e in self.judged if e.case.role == "usual"
        )
        return [e for e in open_cases if e.case.role == "usual" or not (e.is_out_of_step and is_followed)]

    @cached_property
    def share(self) -> float | None:
        """From 0 to 1, or None if a person must judge. Kinds of case count, not their number."""
        if len(self.unclear) > 2 * sum(each.case.part == "valid" for each in self.wrong):
            return None
        parts: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for each in self.judged:
            if (each.likeness == "same" and each.case.role != "open") or each in self.wrong:
                credit = 1 if each.likeness == "same" else _NEAR_MISS * each.is_near
                parts[each.case.part][each.case.kind].append(credit)
        shares = {part: fmean(map(fmean, kinds.values())) for part, kinds in parts.items()}
        if not shares.get("valid"):
            return 0 if self.wrong else None
        share = fmean(list(shares.values()), [_WEIGHTS[part] for part in shares])
        return (min(share, _MOST_IF_FAILING) if self.wrong else share) * (1 if self.asks else _WITHOUT_ASKING)

    @property
    def agreeing(self) -> float:
        return fmean(each.likeness == "same" for each in self.judged) if self.judged else 0

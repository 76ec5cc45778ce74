"""Decides for each case whether the answer did what the solution does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...compare.likeness import Likeness
from ...compare.output import OutputComparison, OutputPair, OutputPolicy, compare_outputs, worst
from ...compare.printed.reading import quote
from ...compare.tokens import numbers_in
from ...inputs.code import read_literal
from ...runner.steps import Raised
from ..explore.attempts import SMALL, TOO_LARGE, UNREADABLE, WHATEVER_IS_TYPED
from ..reporting.outcomes import how_it_ended
from .data import records_of, texts_of
from .playing import Play
from .suite import ProgramCase, ProgramSuite

_OTHER_BUILD = ("TypeError", "AttributeError", "KeyError", "IndexError")
_LONGEST_WORKING = 10_000
"""An answer that prints each step of its loop may print more on a large number than is compared."""


@dataclass(frozen=True, eq=False)
class Judged:
    play: Play
    likeness: Likeness
    problem: str = ""
    """Follows "the program"."""
    is_near: bool = False
    is_vague: bool = False
    """The difference may come from how the answer was typed to, or read."""
    is_out_of_step: bool = False
    """It is unclear because the answer asks for other things than the solution."""

    @property
    def case(self) -> ProgramCase:
        return self.play.case


def judge_plays(
    plays: Sequence[Play], suite: ProgramSuite, policy: OutputPolicy, *, must_ask_again: bool
) -> list[Judged]:
    """Cases that are unfair to this answer are left out."""
    fair = [play for play in plays if not _is_unfair(play)]
    if not any(play.case.role == "usual" for play in fair) or 2 * len(fair) < len(plays):
        fair = list(plays)
    valid = [play for play in fair if play.case.part == "valid"]
    found = {
        play: Judged(play, "same")
        for play in fair
        if play.case.role == "refused" and not must_ask_again and turns_down(play, valid)
    }
    found |= {play: judged for play in fair if play not in found and (judged := _by_dialogue(play, suite))}
    compared = _by_output([play for play in fair if play not in found], policy)
    usual = [judged for judged in compared if judged.case.role == "usual"]
    # What else it asks for does not change its answers.
    is_harmless = len(usual) > 1 and all(j.play.typist.made_up and j.likeness == "same" for j in usual)
    for judged in compared:
        play, typist = judged.play, judged.play.typist
        is_out_of_step = (
            (typist.made_up and not is_harmless) or typist.misfits or typist.is_excluded or bool(play.unread)
        )
        if judged.likeness != "same" and (is_out_of_step or (play.wants_more and not any(play.prints))):
            judged = replace(judged, likeness="unclear", is_out_of_step=True)
        found[play] = judged
    agreeing = [each for each in found.values() if each.likeness == "same" and each.case.role != "open"]
    judged_plays = (_on_a_border(found[play], agreeing) for play in fair)
    return [
        each
        for each in judged_plays
        if not (_is_beyond_own_limit(each, agreeing, suite, policy) or _is_muddled(each, agreeing, policy))
    ]


def turns_down(play: Play, others: Iterable[Play]) -> bool:
    """It replies with words that it has for none of the others."""
    return not play.crash and bool(play.wording.difference(*(other.wording for other in others)))


def _on_a_border(judged: Judged, agreeing: Sequence[Judged]) -> Judged:
    """Between verdicts it may give either, or one of its own, but not a third's, and not silence."""
    case, play = judged.case, judged.play
    kinds = {each.case.kind for each in agreeing if each.play.wording == play.wording}
    speaks = all(any(each.play.prints) for each in agreeing) and not (play.wants_more or play.unread)
    is_skipped = case.role == "open" and min(case.numbers, default=0) > 1 and speaks and not any(play.prints)
    if not (is_skipped or (case.beside and kinds and kinds.isdisjoint(case.beside))) or play.crash:
        return judged
    problem = f"prints {quote(' '.join(play.prints))}, but {quote(' '.join(case.prints))} is expected"
    return Judged(play, "different", problem)


def _is_beyond_own_limit(
    judged: Judged, agreeing: Sequence[Judged], suite: ProgramSuite, policy: OutputPolicy
) -> bool:
    """It turns down or ignores a number beyond the question's, as a year must have four digits."""
    case = judged.case
    if judged.likeness == "same" or case.role != "edge" or all(e.case.kind != case.kind for e in agreeing):
        return False
    covered = [number for each in suite.cases if each.role == "usual" for number in each.numbers]
    covered += [number.value for number in numbers_in(policy.body)]
    is_beyond = bool(covered) and any(not min(covered) <= n <= max(covered) for n in case.numbers)
    highest = max(agreeing, key=lambda each: max(each.case.numbers, default=0)).case
    ends_its_scale = highest.kind == case.kind and highest.numbers < case.numbers
    is_silent = ends_its_scale and not (judged.play.crash or any(judged.play.prints))
    return is_beyond and (is_silent or turns_down(judged.play, (each.play for each in agreeing)))


def _is_muddled(judged: Judged, agreeing: Sequence[Judged], policy: OutputPolicy) -> bool:
    """The case's sentence has a word of the answer's own, such as "the", so its reply cannot be read."""
    if judged.likeness == "same" or judged.play.crash or not agreeing:
        return False
    sentences = (text.strip("'").casefold().split() for text in judged.case.texts)
    return any(words[1:] and not policy.written[0].isdisjoint(words) for words in sentences)


def _is_unfair(play: Play) -> bool:
    """Questions seldom ask for zero, fractions or large numbers, and an answer may state its own limits.

    It is a mistake, though, never to end on a 0 that has a result, as the factorial has.
    """
    numbers, role, error = play.case.numbers, play.case.role, play.crash.error if play.crash else None
    is_endless = bool(error and error.type in TOO_LARGE)
    if role == "edge" and (is_endless or len("".join(play.prints)) > _LONGEST_WORKING):
        return max(map(abs, numbers), default=0) > SMALL
    if error and role == "open" and 0 in numbers:
        return not (is_endless and any(number.value for number in numbers_in(play.case.prints[0])))
    return play.typist.drops_fraction or (play.typist.is_excluded and role != "invalid")


def _by_dialogue(play: Play, suite: ProgramSuite) -> Judged | None:
    """What shows without comparing the output: a crash, or a missing step of the dialogue."""
    role, typist = play.case.role, play.typist
    if play.crash and play.crash.error:
        return _crashed(play, play.crash.error, how_it_ended(play.crash))
    if role == "refused" and play.unread and (refused := [e for e in play.case.entries if e.is_refused]):
        return Judged(play, "different", f"does not ask again after the invalid input {refused[0].text}")
    if role == "again" and play.unread and play.unread[0].round:
        return Judged(play, "different", "does not go round again")
    goes_on = typist.ignores_no or (play.wants_more and not {"exit", "other"} & set(typist.typed))
    if role == "again" and suite.asks_again and goes_on:
        return Judged(play, "different", "goes on after the user has finished")
    if suite.is_silent and play.case.part == "valid":
        is_in_step = not (play.asks_for_more or typist.waiting)
        return Judged(
            play, "same" if is_in_step else "unclear", "does not stop asking where the solution does"
        )
    if suite.is_silent and not play.asks_for_more:
        return Judged(play, "same")
    asks_anew = play.wants_more or typist.typed[-1:] in (["other"], ["exit"])
    return Judged(play, "same") if role == "open" or (role == "invalid" and asks_anew) else None


def _crashed(play: Play, error: Raised, problem: str) -> Judged:
    role, is_unreadable = play.case.role, bool(UNREADABLE.search(error.message))
    if role in ("invalid", "open") and error.type in ("ValueError", "AssertionError") and not is_unreadable:
        return Judged(play, "same")
    has_collection = any(not isinstance(value, int | float | str) for value in play.script.data.values())
    if has_collection and error.type in _OTHER_BUILD:  # It need only suit data like its own.
        return Judged(play, "unclear", problem)
    is_out_of_step = (is_unreadable and play.case.part != "invalid") or (
        (play.typist.made_up or play.typist.misfits) and error.type not in WHATEVER_IS_TYPED
    )
    return Judged(play, "unclear" if is_out_of_step else "different", problem, is_out_of_step=is_out_of_step)


def _by_output(plays: Sequence[Play], policy: OutputPolicy) -> list[Judged]:
    rounds = [(play, pair) for play in plays for pair in _pairs(play, policy)]
    found: dict[Play, OutputComparison] = {}
    for (play, _), each in zip(rounds, compare_outputs([pair for _, pair in rounds], policy), strict=True):
        found[play] = worst(found.get(play, each), each)
    return [Judged(play, f.likeness, f.problem, f.is_near, f.is_vague) for play, f in found.items()]


def _pairs(play: Play, policy: OutputPolicy) -> list[OutputPair]:
    values = list(map(read_literal, play.case.data))
    records = tuple(record for value in values for record in records_of(value))
    data = [text for value in values if not records_of(value) for text in texts_of(value)]
    # The word that ends a list is no part of it. Known as input, it is noticed if it is printed.
    ends = [e.text for e in play.case.entries if e.kind == "end" and e.text.isalpha()]
    ends = [end for end in ends if not any(end.casefold() in words for words in policy.written)]
    pairs = []
    for number, (got, expected) in enumerate(zip(play.prints, play.case.prints, strict=True)):
        entries = [e for e in play.case.entries if e.round == number and not e.is_refused and e.kind != "end"]
        choices = tuple(entry.text for entry in entries if entry.kind == "choice")
        pairs.append(OutputPair(got, expected, (*data, *(e.text for e in entries), *ends), choices, records))
    if play.case.role != "again" and len(pairs) > 1 and not all(p.got and p.expected for p in pairs):
        # Either may read everything before it replies.
        given = tuple(text for pair in pairs for text in pair.given)
        return [OutputPair("\n".join(play.prints), "\n".join(play.case.prints), given)]
    return pairs

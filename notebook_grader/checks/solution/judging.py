"""Whether the student's runs give the solution's answers, and how to put it when they do not."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite
from statistics import median_low
from typing import Any

from ...compare.likeness import Likeness
from ...compare.output import OutputComparison, OutputPair, OutputPolicy, compare_outputs, open_ends_in
from ...compare.policy import SAME, Comparison, Policy, different
from ...compare.printed.reading import RUNS_TO_TELL
from ...compare.show import show
from ...compare.tokens import numbers_in
from ...compare.values import compare_values, too_large
from ...inputs.calls import floats_in
from ...inputs.code import literal
from ...inputs.notation import write
from ...runner.steps import Run
from ...runner.values import Table
from ..reporting.evidence import shorten
from ..reporting.outcomes import how_it_ended
from .case import STATE, Case, Tried, as_text, printed
from .leeway import has_words, left_open, takes_text
from .random_results import compare_draws
from .readings import arguments_of
from .scope import is_refusal
from .settings import JudgingSettings

_PYTHONS_OWN = re.compile(
    r"maximum recursion|unsupported operand|not supported between|can only concatenate|can't multiply"
    r"|object (?:is not|has no|cannot)|^(?:\w+ )?division (?:\w+ \w+ )?by zero|index out of range"
)
"""The messages of errors that nobody raised on purpose."""


@dataclass(frozen=True)
class JudgedCase:
    case: Case
    runs: Sequence[Run]
    likeness: Likeness
    problem: str = ""
    """To follow the name of what was run."""
    got: str | None = None
    text: str | None = None
    """What the answer said, where it is compared as text."""
    misdelivery: str = ""
    """How the result came, if not as the question asks: printed for returned, say."""
    is_near: bool = False
    """It is wrong, but a part of it is right."""


@dataclass(frozen=True)
class Judge:
    settings: JudgingSettings
    prompt: str
    included: frozenset[int] = frozenset()
    """The positions of the arguments that the solution's series may hold."""

    def all(self, tried: Tried) -> list[JudgedCase]:
        """The cases of one subject. Texts are judged together, as their wording may be the answer's own."""
        ends = (end for case in tried if self.settings.open_ends for end in _ends_of(case))
        return replace(self, included=frozenset(n for n, _, is_held in ends if is_held))._all(tried)

    def _open_ends(self, case: Case) -> list[int]:
        """A solution that includes an end leaves it out only where it does not belong, as 9 among primes."""
        return [end for n, end, is_held in _ends_of(case) if is_held or n not in self.included]

    def _all(self, tried: Tried) -> list[JudgedCase]:
        judged = [self._one(case, runs) for case, runs in tried.items()]
        texts = [item for item in judged if item.text is not None]
        pairs = _without_echo([self._pair(item) for item in texts], [item.case for item in texts])
        any_order = self.settings.any_order or any(
            i.case.any_order or isinstance(i.case.value, dict | set) for i in texts
        )
        policy = OutputPolicy(
            prompt=self.prompt,
            tolerance=self.settings.tolerance,
            any_order=any_order,
            open_length=self.settings.open_length,
            open_ends=open_ends_in(self.prompt),
        )
        settled = {
            item.case: self._by_text(item, found)
            for item, found in zip(texts, compare_outputs(pairs, policy) if pairs else (), strict=True)
        }
        muddled = _muddled(list(settled.values()))
        judged = [settled.get(item.case, item) for item in judged if item.case not in muddled]
        return [
            replace(i, likeness="unclear") if i.case.open and i.likeness == "different" else i for i in judged
        ]

    def _pair(self, item: JudgedCase) -> OutputPair:
        got, expected = item.text or "", item.case.text
        if self.settings.open_ends:
            got, expected = (_without(text, self._open_ends(item.case)) for text in (got, expected))
        is_free = self.settings.any_container or self.settings.any_wording
        if is_free and not takes_text(item.case) and numbers_in(got) and _bare(got) == _bare(expected):
            got = expected
        return OutputPair(got, expected, _given(item.case))

    def _one(self, case: Case, runs: Sequence[Run]) -> JudgedCase:
        if case.raises:
            return _raising(case, runs)
        if not runs:
            return JudgedCase(case, runs, "different", "is empty")
        if _turns_it_down(case, runs[-1]):
            return JudgedCase(case, runs, "same")
        if case.prints is None and runs[-1].ending == "ok":
            return self._by_value(case, runs)
        endings = ("ok",) if case.call and case.inputs is None else ("ok", "exited", "out_of_inputs")
        stopped = next((run for run in runs if run.ending not in endings), None)
        if stopped or case.prints is None:
            return JudgedCase(case, runs, "different", how_it_ended(stopped or runs[-1]))
        text, value = printed(runs), runs[-1].value
        if not text and case.function and value is not None:
            return JudgedCase(case, runs, "unclear", "", show(value), as_text(value), "returns its result")
        return JudgedCase(case, runs, "unclear", "", shorten(text), text)

    def _by_value(self, case: Case, runs: Sequence[Run]) -> JudgedCase:
        value = runs[-1].value
        if type(value) is type(case.value) and isinstance(value, int | str) and value == case.value:
            return JudgedCase(case, runs, "same", got=case.expected)
        if case.draws:
            found = compare_draws(value, case.value, any_wording=self.settings.any_wording)
            return JudgedCase(case, runs, found.likeness, f"is not as expected: {found.reason}", show(value))
        if case.member == STATE and isinstance(value, dict):
            held, wanted = (Counter(map(write, state.values())) for state in (value, case.value))
            problem = f"gives {show(value)}, where the solution's has {case.expected}"
            return JudgedCase(case, runs, "unclear" if wanted - held else "same", problem, show(value))
        if value is None and case.value == "" and self.settings.print_or_return and runs[-1].output.isspace():
            return JudgedCase(case, runs, "same")
        found = self._compare(value, case, self.settings)
        if found.is_same and not (value is None and case.value is False and runs[-1].output):
            return JudgedCase(case, runs, "same", got=show(value))
        problem = f"gives {show(value)}, but {case.expected} is expected"
        looks_alike = show(value) == case.expected  # A dictionary is shown with its keys sorted.
        if len(problem) > 120 or found.likeness == "unclear" or looks_alike:
            problem = f"is not as expected: {found.reason}"
        is_near = any(self._compare(*pair, self.settings).is_same for pair in _parts(value, case))
        judged = JudgedCase(case, runs, found.likeness, problem, show(value), is_near=is_near or looks_alike)
        if value is None and (text := printed(runs)):
            judged = replace(judged, problem=f"{problem}. It prints, but returns nothing")
            if case.function and not case.shows_an_argument and case.text.strip():
                return replace(judged, got=shorten(text), text=text, misdelivery="prints its result")
        elif case.function and value is not None and not too_large(value):
            is_worded = self.settings.any_wording and has_words(case.value)
            is_text = isinstance(value, str), isinstance(case.value, str)
            if is_worded or (self.settings.any_container and is_text[0] != is_text[1]):
                return replace(judged, text=as_text(value))
            if has_words(value) and not has_words(case.value):  # "Total: 7", or {"upper": 2, "lower": 8}.
                how = "" if self.settings.any_container else "returns its result as text"
                return replace(judged, text=as_text(value), misdelivery=how)
        if (unsaid := self._unsaid(case)) and found.likeness == "different":
            is_open = self._compare(value, case, self.settings.model_copy(update=unsaid)).is_same
            return replace(judged, likeness="unclear") if is_open else judged
        return judged

    def _by_text(self, item: JudgedCase, found: OutputComparison) -> JudgedCase:
        likeness = "same" if self._is_own_message(item) else found.likeness
        if any(run.truncated for run in item.runs) and likeness == "different":
            likeness = "unclear"
        if likeness == "unclear" and not re.search(r"\w", f"{item.text}{item.case.text}"):
            is_there = bool(item.misdelivery) and item.case.text in (item.text or "")
            likeness = "same" if is_there else "different"  # Signs alone have no other wording.
        wanted = item.case.value
        is_exact = isinstance(wanted, str) and not (self.settings.any_wording or self.settings.any_container)
        if is_exact and wanted not in (item.text or ""):
            likeness = "different"  # Its spaces and capitals may be the very thing that is asked for.
        item = replace(item, likeness=likeness, problem=item.problem or found.problem, is_near=found.is_near)
        if item.misdelivery and self.settings.print_or_return:
            return replace(item, misdelivery="", problem=found.problem or item.problem)
        if not item.misdelivery:
            return item
        if "print_or_return" in self._unsaid(item.case):
            return replace(item, likeness="unclear" if likeness == "same" else likeness, misdelivery="")
        return item if likeness == "same" else replace(item, likeness="different")

    def _is_own_message(self, item: JudgedCase) -> bool:
        """The function takes nothing, and only says something that the question leaves to the student."""
        is_message = all(re.search(r"[^\W\d]", text) for text in (item.text or "", item.case.text))
        is_fixed = item.case.call == f"{item.case.function}()" and not numbers_in(item.case.text)
        return self.settings.any_wording and is_message and is_fixed

    def _unsaid(self, case: Case) -> dict[str, Any]:
        """The settings that the prompt leaves open and the rubric does not give."""
        given = self.settings.model_fields_set
        given = given | {"rounding", "relative_tolerance"} if "tolerance" in given else given
        return {key: value for key, value in left_open(self.prompt, case).items() if key not in given}

    def _compare(self, got: Any, case: Case, settings: JudgingSettings) -> Comparison:
        if isinstance(got, bool) and type(case.value) is int:
            got = int(got)
        if settings.any_container and isinstance(case.value, bool) and isinstance(got, int | None):
            got = {None: False, 0: False, 1: True}.get(got, got)
        if (
            settings.any_case
            and isinstance(got, str)
            and isinstance(case.value, str)
            and not takes_text(case)
        ):
            got, case = got.rstrip(".!"), replace(case, value=case.value.rstrip(".!"))
        is_number = isinstance(got, int | float) and isinstance(case.value, float)
        if settings.rounding and is_number and got == round(case.value, int(abs(case.value) < 10)):
            return SAME
        if settings.open_ends and isinstance(got, list) and isinstance(case.value, list):
            ends = self._open_ends(case)
            got, inner = ([item for item in items if item not in ends] for items in (got, case.value))
            case = replace(case, value=inner)
        if "index" not in self.prompt.lower() and _is_renumbered(got, case.value):
            got = replace(got, index=case.value.index)
        tolerance = settings.tolerance
        if settings.relative_tolerance:
            sizes = [abs(number) for number in floats_in(case.value) if isfinite(number)] or [0]
            tolerance = max(tolerance or 0, settings.relative_tolerance * median_low(sizes))
        is_loose = settings.any_container and not isinstance(case.value, int | float | str)
        policy = Policy(
            tolerance=tolerance,
            rounding=settings.rounding,
            percent=settings.percent,
            any_case=settings.any_case,
            any_order=settings.any_order or case.any_order,
            container="any" if is_loose else "exact",
            extra_columns=is_loose and isinstance(case.value, Table),
        )
        found = compare_values(got, case.value, policy)
        is_unsorted = settings.sorted_keys and found.is_same and _is_in_another_order(got, case.value)
        return different("it has the right items, in another order") if is_unsorted else found


def _muddled(texts: Sequence[JudgedCase]) -> set[Case]:
    """Those that pass a word of the answer's own sentence, such as "a", so that its reply cannot be read."""
    said = [set(re.findall(r"[^\W\d]+", str(i.text).lower())) for i in texts if i.likeness == "same"]
    wording = set.intersection(*said) if said[RUNS_TO_TELL:] else set()
    others = (item.case for item in texts if item.likeness != "same" and not item.case.example)
    return {case for case in others if not wording.isdisjoint(" ".join(_given(case)).lower().split())}


def _is_in_another_order(got: Any, expected: Any) -> bool:
    """Keys that are sorted by equal values may come in any order."""
    if not (isinstance(got, dict) and isinstance(expected, dict)):
        return False
    return list(got) != list(expected) and list(got.values()) != list(expected.values())


def _parts(got: Any, case: Case) -> list[tuple[Any, Case]]:
    """Each of several results that are returned together, with a case for it alone."""
    if not (isinstance(got, tuple) and isinstance(case.value, tuple) and len(got) == len(case.value)):
        return []
    return [(own, replace(case, value=part)) for own, part in zip(got, case.value, strict=True)]


def _ends_of(case: Case) -> list[tuple[int, int, bool]]:
    """Each whole number that the call passes, with its position and whether the solution's answer has it."""
    held = case.value if isinstance(case.value, list) else [n.value for n in numbers_in(case.text)]
    arguments = enumerate(map(literal, arguments_of(case)))
    return [(position, end, end in held) for position, end in arguments if isinstance(end, int)]


def _without(text: str, numbers: Sequence[int]) -> str:
    return re.sub(rf"(?<![\d.])(?:{'|'.join(map(str, numbers))})(?!\.?\d)", "", text)


def _without_echo(pairs: list[OutputPair], cases: Sequence[Case]) -> list[OutputPair]:
    """Takes out a list or dict that the answer always prints beside its result, unlike the solution."""
    for column in zip(*(map(ast.unparse, arguments_of(case)) for case in cases), strict=False):
        given = list(zip(pairs, column, strict=True))
        is_echoed = all(text[0] in "[({" and text in pair.got for pair, text in given)
        if is_echoed and not all(text in pair.expected for pair, text in given):
            pairs = [replace(pair, got=pair.got.replace(text, "", 1)) for pair, text in given]
    return pairs


def _bare(text: str) -> str:
    """Without the signs in which "101" differs from [1, 0, 1], and "1 2" from (1, 2)."""
    return re.sub(r"[\s,'\"()\[\]]", "", text)


def _raising(case: Case, runs: Sequence[Run]) -> JudgedCase:
    run, wanted = runs[-1], f"but should raise {case.raises}"
    if run.ending == "ok":
        return JudgedCase(case, runs, "different", f"gives {show(run.value)}, {wanted}", show(run.value))
    if run.ending != "error" or not run.error or not run.error.stack:
        return JudgedCase(case, runs, "different", how_it_ended(run))
    raised, base = (getattr(builtins, name or "", None) for name in (run.error.type, case.raises))
    if run.error.type == case.raises or (
        isinstance(raised, type) and isinstance(base, type) and issubclass(raised, base)
    ):
        return JudgedCase(case, runs, "same")
    # The student's own exception may be a subclass of it.
    return JudgedCase(case, runs, "different" if raised else "unclear", f"raises {run.error.type}, {wanted}")


def _turns_it_down(case: Case, run: Run) -> bool:
    """Where the solution does, in any way but a crash. Else on purpose, for a zero or a tie."""
    error = run.error.type if run.ending == "error" and run.error and run.error.stack else None
    if case.refuses:
        is_nothing = isinstance(run.value, str | None) or run.value is False or is_refusal(run.value)
        is_meant = bool(error and run.error and not _PYTHONS_OWN.search(run.error.message))
        return is_nothing if run.ending == "ok" else is_meant
    words = run.output if run.value is None else run.value
    says_so = isinstance(words, str) and bool(re.fullmatch(r"\D*(?:\b0\b\D*)?", words) and words.strip())
    if case.example or case.member or type(case.value) not in (int, float):
        return False
    if not (says_so or error in ("AssertionError", "ValueError")):
        return False
    passed = list(map(literal, arguments_of(case)))
    return (0 in passed and not case.value) or (says_so and passed == [case.value] * 2)


def _given(case: Case) -> tuple[str, ...]:
    """What was typed or passed, which an answer may repeat."""
    found = re.findall(r"'([^']*)'|\"([^\"]*)\"|(?<![\w.])(-?\d[\d.]*)", case.call)
    return case.inputs or tuple(map("".join, found))


def _is_renumbered(got: Any, expected: Any) -> bool:
    """Rows that were numbered afresh, as by `reset_index`, are still the same rows."""
    if not (isinstance(got, Table) and isinstance(expected, Table) and len(got.index) == len(expected.index)):
        return False
    indexes = got.index, expected.index
    numbered = all(type(label) is int for index in indexes for label in index)
    return numbered and list(range(len(got.index))) in indexes

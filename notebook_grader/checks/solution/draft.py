"""Drafts the test of a question whose answer is functions or classes, with all that it assumes."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...analysis.scopes import DEFINITIONS
from ...errors import RubricError
from ...inputs.calls import members
from ...inputs.definitions import definitions, statements_of
from ...inputs.hints import Hints
from ...inputs.notation import write
from ..context import Context
from ..question_draft import QuestionDraft
from .case import STATE, Case, step_for
from .leeway import ORDER, PRINTS, left_open
from .members import members_in
from .question import code_so_far
from .readings import arguments_of
from .requirements import must_use, promise
from .scope import turned
from .settings import SolutionSettings
from .suite import Suite, make_suite
from .targets import Target, find_targets, is_named

_FREE_CHOICE = re.compile(r"your (?:own )?(?:choice|name|age|favou?rite)|\bchoose\b", re.IGNORECASE)
_ASKS_FOR_A_DEFINITION = re.compile(
    r"\bf[uo]n[ckç]|\bclass|\bclase|\bklasse|\bm[eé]t[h]?od|\breturn|\blambda|\bdef\b|функци|класс|函数",
    re.IGNORECASE,
)
_UNCHANGED = re.compile(
    r"\b(?:leav|keep)\w* \S+(?: \S+)? (?:unchanged|unmodified|intact)"
    r"|(?:not|n't|without) (?:modif|chang|mutat|alter)\w* (?:the|its) (?:input|original|argument|list|given)",
    re.IGNORECASE,
)
_CLOSE_ENOUGH = re.compile(r"(?:\babs\(.*\) *[<>]=?|\b(?:tol|eps)\w* *=) *(\de-\d\d?|0?\.00\d+)\b")
_SHARE = re.compile(r"percent|\brate\b|porcent|pourcent|prozent", re.IGNORECASE)
_STATES_SCALE = re.compile(r"\b0 (?:and|to|-) 1|fraction|decimal|\b0\.\d|\d ?%|out of 100", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"%[-\d.]*[a-z]|\{[^{}]*\}")
_SAMPLE = 8
"""Cases enough to see which kinds of result there are."""


def draft_functions(solution: Context, prompt: str, entry: QuestionDraft) -> None:
    """Adds a `matches_solution` test for each function or class that every right answer must have alike."""
    targets = find_targets(solution) if definitions(solution.segments) else []
    # A program may have a function of its own, which no student need have.
    is_asked_for = not prompt or (_ASKS_FOR_A_DEFINITION.search(prompt) and not _FREE_CHOICE.search(prompt))
    only_defines = all(isinstance(statement, DEFINITIONS) for statement in statements_of(solution.segments))
    if not (is_asked_for or only_defines) and not all(is_named(target.name, prompt) for target in targets):
        return
    tests = {target.name: test for target in targets if (test := _test(solution, target, prompt))}
    for name, test in tests.items():
        entry.tests.append({**({"name": name} if targets[1:] else {}), "type": "matches_solution", **test})
        if "open_thresholds" in test:
            entry.notes.append(
                f"the prompt does not state the thresholds of `{name}`, so no case lies near one."
            )
    if not tests:
        return
    entry.comments.append("More calls are made like the examples. `check` shows them, and `skip` drops any.")
    if guessed := [target.name for target in targets if target.is_guessed and target.name in tests]:
        entry.notes.append(
            f"nothing calls `{'`, `'.join(guessed)}`, so make sure that the examples are fair."
        )
    for target in targets:
        if target.name not in tests:
            criterion = f"`{target.name}` does what the question asks"
            entry.tests.append({"name": target.name, "type": "ai_rubric", "criterion": criterion})


def _test(solution: Context, target: Target, prompt: str) -> dict[str, Any]:
    hints = Hints(target.name, prompt, code_so_far(solution))
    code = re.sub(r'(?s)""".*?"""', "", ast.unparse(definitions(solution.segments)[target.name]))
    if re.search(r"\b(?:today|now|input)\(", code):
        return {}
    test: dict[str, Any] = {
        "examples": target.examples,
        "random": not hints.is_method and _is_random(solution, target, hints),
        "keeps_arguments": bool(_UNCHANGED.search(hints.prompt)),
        "open_thresholds": list(_open_thresholds(hints)),
    }
    try:
        suite = make_suite(SolutionSettings(**test, count=_SAMPLE), solution)
    except RubricError:
        return {}
    if not all(case.function for case in suite.cases) and not is_named(target.name, prompt):
        return {}  # Only a plain call can be put to a function of another name.
    if target.is_guessed and suite.cases[3:] and len({case.expected for case in suite.cases}) == 1:
        return {}  # The guess is of the wrong form, and a function that does nothing would pass.
    if suite.blocked or (hints.is_method and hints.uses_chance and re.search(r"\bnp\.|numpy|secrets", code)):
        return {}  # A class's cases seed only `random`.
    test |= _leeway(solution, suite, hints, prompt) | _tolerances(code, hints.prompt)
    test["assumes"] = promise(hints)
    test["must_use"] = must_use(solution, target.name, prompt)
    return {key: value for key, value in test.items() if value} | {"mentions": list(hints.mentions)}


def _is_random(solution: Context, target: Target, hints: Hints) -> bool:
    code = f"[{target.examples[0]} for _ in range(30)]"
    draws = solution.trial([step_for(code, target.name)])[0].value if hints.uses_chance else None
    return isinstance(draws, list) and len(set(map(write, draws))) > 1


def _leeway(solution: Context, suite: Suite, hints: Hints, prompt: str) -> dict[str, Any]:
    """The docstring counts as part of the question, as a handout's stub often has it."""
    name, words = hints.name, hints.prompt if prompt else ""
    cases = [case for case in suite.cases if not case.shows_an_argument]
    settings = {key: value for case in cases for key, value in left_open(words, case).items()}
    is_shown = any(case.example and _squeezed(case.call) in _squeezed(words) for case in cases)
    members_used = {*members_in(cases), *(case.member for case in cases if case.member == STATE)}
    # A name that only the examples show is how the solution calls it, and no demand.
    demands = re.sub(rf"\b{name}\((?=[-\d'\"\[({{]|True|False|None)", "(", prompt)
    any_name = not is_named(name, demands) or any(member not in prompt for member in members_used)
    is_class = any(case.member for case in cases)
    is_order_free = is_class or (any_name and len(suite.parameters.get(name, ())) > 1)
    parts = [part for text in hints.texts for part in _PLACEHOLDER.split(text)]
    texts = [part for part in parts if not _is_laid_down(part, words)]
    shows_itself = [case.value for case in cases if case.member in ("str({0})", "repr({0})")]
    has_a_form = any(
        re.search(r"\w\w", part) and part not in texts for part in parts if part in "".join(shows_itself)
    )
    is_worded = bool(prompt) and (
        any(_is_worded(case, texts) for case in cases)
        or (bool(shows_itself) and not has_a_form and not any(text in words for text in shows_itself))
    )
    return settings | {
        "any_name": any_name,
        "any_parameter_order": is_order_free and not re.search(rf"\b{name}\([^)]*,", prompt),
        "any_order": settings.get("any_order") or _keeps_no_order(solution, suite, words),
        "any_wording": is_worded,
        "print_or_return": settings.get("print_or_return") or (is_worded and bool(PRINTS.search(words))),
        "percent": bool(_SHARE.search(words)) and not _STATES_SCALE.search(words) and not is_shown,
    }


def _is_laid_down(text: str, prompt: str) -> bool:
    """A prompt that only speaks of even and odd numbers does not lay down the word "Even"."""
    if not re.search(r"\w{2}", text) or " " in text:
        return text.strip().lower() in prompt.lower()
    return bool(
        re.search(rf"(?:['\"`*\u2018\u201c]|(?:[Rr]eturns?|>|\u2192|:) +){re.escape(text)}\b", prompt)
    )


def _is_worded(case: Case, own_texts: Sequence[str]) -> bool:
    """It has texts of the solution's own: words in the result, or an option such as "add"."""
    result = None if case.refuses else case.value[0] if case.draws else case.value
    words = [text for text in own_texts if re.search(r"[^\W\d]{2}", text) and text not in case.call]
    takes_an_option = len(arguments_of(case)) > 1 and any(
        repr(text) in case.call for text in own_texts if text.isalpha()
    )
    return takes_an_option or (isinstance(result, str) and any(text in result for text in words))


def _keeps_no_order(solution: Context, suite: Suite, prompt: str) -> bool:
    """The solution picks some of a list's items, the same whatever their order, and no order is asked for."""
    if not prompt or ORDER.search(prompt):
        return False
    found = []
    for call in suite.examples:
        if other := turned(call):
            ours, theirs = (
                solution.trial([step_for(each.text(), call.function)])[0].value for each in (call, other)
            )
            if not (isinstance(ours, list) and isinstance(theirs, list)):
                return False
            texts, held = list(map(repr, ours)), list(map(repr, members(list(call.values))))
            is_shown = _squeezed(repr(ours)) in _squeezed(prompt) and texts != sorted(
                texts, key=lambda t: (len(t), t)
            )
            if is_shown or sorted(texts) != sorted(map(repr, theirs)) or not set(texts) <= set(held):
                return False
            found.append(
                len(ours)
                < max(len(value) for value in call.values if isinstance(value, list | tuple | str | dict))
            )
    return any(found)


def _open_thresholds(hints: Hints) -> Iterator[float]:
    """Of a function that sorts a number into labels, if the prompt states none of them."""
    thresholds = [number for number in hints.thresholds(hints.parameter(0)) if abs(number) > 2]
    stated = {
        float(number)
        for number in re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", hints.prompt))
    }
    is_stated = any(abs(number - other) <= 1 for number in thresholds for other in stated)
    if hints.prompt and not is_stated and len(hints.texts) > len(thresholds) and not hints.is_method:
        yield from thresholds


def _tolerances(code: str, prompt: str) -> dict[str, float]:
    found = {}
    places = re.findall(r"\bround\((?:.*, *)?(\d)\)", code)
    if places and not re.search(r"round|decimal", prompt, re.IGNORECASE):  # Students cannot know of it.
        found["tolerance"] = float(f"1e-{min(places)}")
    if close := _CLOSE_ENOUGH.search(code):  # Two right answers stop at different steps.
        found["tolerance"] = float(f"{10 * float(close[1]):.1g}")
    if re.search(r"\bpi\b|3\.14|22 / 7", code, re.IGNORECASE) and not re.search(r"\.pi\b", prompt):
        found["relative_tolerance"] = 0.001
        if re.search(r"(?m)\bround\([^,\n]*\)$", code):  # With 3.14 it may round the other way.
            found["tolerance"] = 1
    return found


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace('"', "'")

"""Drafts the test of a question whose answer is functions or classes, with all that it assumes."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from ...analysis.prompt_words import asks, has_text, is_named
from ...analysis.scopes import DEFINITIONS
from ...compare.output import OutputPolicy
from ...errors import RubricError
from ...inputs.calls import dimension, members
from ...inputs.code import acts_as_a_set, called
from ...inputs.definitions import definitions, nodes_of, statements_of
from ...inputs.hints import Hints
from ...inputs.notation import write
from ..context import Context
from ..question_draft import QuestionDraft
from .case import STATE, Case, step_for
from .function_examples import is_quoted
from .leeway import SAYS_PRINT, has_words, left_open, takes_text
from .members import members_in
from .question import code_so_far
from .readings import arguments_of
from .requirements import must_use, promise
from .scope import turned
from .settings import SolutionSettings
from .suite import Suite, make_suite
from .targets import Target, find_targets

_TOOLS = r"map|filter|reduce|zip|range|len|input|print|sorted|enumerate|built.?in|pr[eé]-?d[eé]fini?\w+"
_NAMES_A_TOOL = re.compile(rf"\b(?:{_TOOLS})\W+func\w*|\bf[uo]n[cç]\w+\W+(?:{_TOOLS})\b", re.IGNORECASE)
"""With "use the map function", it asks for no function of the student's."""
_UNCHANGED = re.compile(
    r"\b(?:leav|keep)\w* \S+(?: \S+)? (?:unchanged|unmodified|intact)"
    r"|(?:not|n't|without) (?:modif|chang|mutat|alter)\w* (?:the|its) (?:input|original|argument|list|given)",
    re.IGNORECASE,
)
_CLOSE_ENOUGH = re.compile(r"(?:\babs\(.*\) *[<>]=?|\b(?:tol|eps)\w* *=) *(\de-\d\d?|0?\.00\d+)\b")
_STATES_SCALE = re.compile(r"\b0 (?:and|to|-) 1|fraction|decimal|\b0\.\d|\d ?%|out of 100", re.IGNORECASE)
_RANGE = re.compile(
    r"\b(?:between|entre|zwischen|между|(?:a|given) (?:range|interval)|up to|hasta|até\b|jusqu|до\b)",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"%[-\d.]*[a-z]|\{[^{}]*\}")
_LARGE = 50
_START_OF_A_RESULT = 12
_SAMPLE = 8
"""Cases enough to see which kinds of result there are."""


def draft_functions(solution: Context, prompt: str, entry: QuestionDraft) -> None:
    """Adds a `matches_solution` test for each function or class that every right answer must have alike."""
    targets = find_targets(solution) if definitions(solution.segments) else []
    is_asked_for = all(is_named(target.name, prompt) for target in targets) or (
        _asks_for_a_function(prompt) and not asks(prompt, "choice")
    )
    if not (is_asked_for or _only_tries_it_out(solution, targets)):
        return  # A program may have a function of its own, which no student need have.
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


def _only_tries_it_out(solution: Context, targets: Sequence[Target]) -> bool:
    """The question's other code does no work of its own, so the function is the whole answer."""
    others = [s for s in statements_of(solution.segments) if not isinstance(s, (*DEFINITIONS, ast.Import))]
    nodes = [node for statement in others for node in ast.walk(statement)]
    works = any(isinstance(node, ast.For | ast.While | ast.comprehension | ast.BinOp) for node in nodes)
    calls = set(map(called, nodes)) - {None, "print", "format"}
    is_tried = all(target.name in calls and "()" not in target.examples[0] for target in targets)
    return not others or (is_tried and not works and calls <= definitions(solution.segments).keys())


def _asks_for_a_function(prompt: str) -> bool:
    text = _NAMES_A_TOOL.sub("", prompt)
    returns = re.search(r"(?i)\breturn", text) and "program" not in text.lower()
    return (
        not prompt or asks(text, "definition") or bool(returns or re.search(r"(?i)\bm[eé]th?od|lambda", text))
    )


def _test(solution: Context, target: Target, prompt: str) -> dict[str, Any]:
    hints = Hints(target.name, prompt, code_so_far(solution))
    code = re.sub(r'(?s)""".*?"""', "", ast.unparse(definitions(solution.segments)[target.name]))
    if re.search(r"\b(?:today|now|input)\(", code):
        return {}
    body = OutputPolicy(hints.prompt).body
    stated = {float(n) for n in re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", body))}
    test: dict[str, Any] = {
        "examples": target.examples,
        "random": not hints.is_method and _is_random(solution, target, hints),
        "prints": asks(prompt, "return") and bool(SAYS_PRINT.search(prompt)) and "print(" in code,
        "keeps_arguments": bool(_UNCHANGED.search(hints.prompt)),
        "open_thresholds": _open_thresholds(hints, stated),
    }
    try:
        suite = make_suite(SolutionSettings(**test, count=_SAMPLE), solution)
    except RubricError:
        return {}
    if not all(case.function for case in suite.cases) and not is_named(target.name, prompt):
        return {}  # Only a plain call can be put to a function of another name.
    is_unused = bool(suite.parameters.get(target.name)) and not any(hints.uses(hints.parameter(0)))
    if (target.is_guessed or is_unused) and suite.cases[3:] and len({c.expected for c in suite.cases}) == 1:
        return {}  # The guess is of the wrong form, or the solution works on a variable by mistake.
    if not asks(hints.prompt, "refusal"):  # That the solution turns a call down is its own idea.
        unasked = {c.call for c in suite.cases if c.refuses and not has_text(hints.prompt, c.call)}
        test["examples"] = [example for example in target.examples if example not in unasked]
    if suite.blocked or (hints.is_method and hints.uses_chance and re.search(r"\bnp\.|numpy|secrets", code)):
        return {}  # A class's cases seed only `random`.
    test |= _leeway(solution, suite, hints, prompt) | _tolerances(code, hints, stated)
    ends = {int(end) for end in re.findall(r"range\((?:\d+, )?(\d\d)\)", code)}
    test["open_length"] = any(case.prints for case in suite.cases) and any(
        stated.isdisjoint({end - 1, end}) for end in ends
    )
    test["assumes"] = promise(hints.prompt)
    test["must_use"] = must_use(solution, target.examples, prompt)
    test = {key: value for key, value in test.items() if value}
    passed = [value for call in suite.examples for value in call.values]
    is_one_result = (
        "or_program" in test and passed and not re.search(r"(?i)e[xj][ae]mpl|sample|e\.g|\bex\b", prompt)
    )
    if is_one_result and all(_is_the_data(value, prompt, stated) for value in passed):
        # "The primes below 1000" asks for one result, and the parameter is the solution's idea.
        test["count"] = 0
    return test | hints.stated.model_dump(mode="json", exclude_defaults=True)


def _is_the_data(value: Any, prompt: str, stated: set[float]) -> bool:
    """The question gives it, and it is too particular to be there by chance."""
    return (type(value) is int and value >= _LARGE and value in stated) or is_quoted(value, prompt)


def _is_random(solution: Context, target: Target, hints: Hints) -> bool:
    code = f"[{target.examples[0]} for _ in range(30)]"
    draws = solution.trial([step_for(code, target.name)])[0].value if hints.uses_chance else None
    return isinstance(draws, list) and len(set(map(write, draws))) > 1


def _leeway(solution: Context, suite: Suite, hints: Hints, prompt: str) -> dict[str, Any]:
    """The docstring counts as part of the question, as a handout's stub often has it."""
    name, words = hints.name, hints.prompt if prompt else ""
    cases = [case for case in suite.cases if not case.shows_an_argument] or suite.cases
    settings = {key: value for case in cases for key, value in left_open(words, case).items()}
    is_shown = any(_is_shown(case, words) for case in cases if case.example)
    members_used = {*members_in(cases), *(case.member for case in cases if case.member == STATE)}
    # A name that only the examples show is how the solution calls it, and no demand.
    demands = re.sub(rf"\b{name}\((?=[-\d'\"\[({{]|True|False|None)", "(", prompt)
    demands = re.sub(r'"[^"(\n]* [^"(\n]*"', "", demands)  # Nor is a word in a sentence to print.
    is_a_stub = "docstring" in prompt.lower() and hints.prompt != prompt
    any_name = not (is_named(name, demands) or is_a_stub) or any(
        member not in prompt for member in members_used
    )
    is_class = any(case.member for case in cases)
    is_maker = is_class or ")(" in cases[0].call  # What it makes is used as the question describes.
    has_no_call = any_name and not is_maker and f"{name}(" not in words
    parameters = suite.parameters.get(name, ())
    lists_them = asks(words, "arguments") or any(is_named(each, words) for each in parameters)
    is_order_free = is_class or (len(parameters) > 1 and (any_name or bool(words and not lists_them)))
    or_program = has_no_call and not _asks_for_a_function(prompt)
    is_sorted = asks(words, "order") and any(called(node) == "sorted" for node in nodes_of(solution.segments))
    is_series = any(isinstance(case.value, list) or case.prints for case in cases)
    is_worded = bool(prompt) and _is_worded(cases, hints)
    is_checked = any(isinstance(node, ast.Assert) for node in nodes_of(solution.segments))
    is_signed = not any_name and (len(parameters) < 2 or all(each in words for each in parameters))
    is_laid_down = is_checked or (
        is_signed and all(_has_one_form(case, is_worded=is_worded) for case in cases)
    )
    return settings | {
        "any_name": any_name,
        "any_parameters": has_no_call,
        "open_design": bool(prompt) and not (is_shown or is_maker or cases[0].draws or is_laid_down),
        "or_program": or_program,
        "any_parameter_order": is_order_free and not re.search(rf"\b{name}\([^)]*,", prompt),
        "any_order": settings.get("any_order") or _keeps_no_order(solution, suite, words),
        "sorted_keys": is_sorted and isinstance(cases[0].value, dict),
        "any_wording": is_worded,
        "open_ends": is_series and not is_shown and bool(_RANGE.search(words)) and "clu" not in words,
        "any_case": settings.get("any_case") or "(open(" in cases[0].call,  # Lines may keep their ends.
        "print_or_return": settings.get("print_or_return")
        or or_program
        or (any_name and cases[0].prints is not None)  # A notebook shows what is returned.
        or (is_worded and bool(SAYS_PRINT.search(words)) and not asks(words, "return")),
        "percent": asks(words, "percent") and not _STATES_SCALE.search(words) and not is_shown,
    }


def _has_one_form(case: Case, *, is_worded: bool) -> bool:
    """Its result is numbers, or a text that is made of its argument."""
    parts = case.value if isinstance(case.value, tuple) else [case.value]
    is_made_of_it = isinstance(case.value, str) and takes_text(case) and not is_worded
    return is_made_of_it or all(isinstance(part, int | float) for part in parts)


def _is_shown(case: Case, prompt: str) -> bool:
    """The question has its result, with the call or its arguments."""
    parts = [*(ast.unparse(node).strip("'") for node in arguments_of(case)), case.text]
    is_told = len("".join(parts)) > 7 and all(has_text(prompt, part) for part in parts)
    has_call = has_text(prompt, case.call) and "()" not in case.call
    return is_told or (has_call and has_text(prompt.lower(), case.text.lower()[:_START_OF_A_RESULT]))


def _is_worded(cases: Sequence[Case], hints: Hints) -> bool:
    """Results or options are texts of the solution's own making, which the question does not lay down."""
    parts = [part for text in hints.texts for part in _PLACEHOLDER.split(text) if re.search(r"[^\W\d]", part)]
    own = [part for part in parts if not _is_laid_down(part, hints.prompt)]
    lines = {line.strip() for text in own for line in text.splitlines()}
    for case in cases:
        if len(arguments_of(case)) > 1 and any(repr(text) in case.call for text in own if text.isalpha()):
            return True
        if not arguments_of(case) and set(map(str.strip, case.text.strip().split("\n"))) <= lines:
            return True
        if case.refuses or not has_words(case.value):
            continue
        written = [part for part in parts if part[1:] and part in case.text and part not in case.call]
        if set(written) & set(own):
            return True
        # Without words, it has signs of its own between the numbers, or between an object's parts.
        has_signs = case.member in ("str({0})", "repr({0})") or (
            case.example and not (takes_text(case) or re.search(r"[^\W\d]|\{", case.text))
        )
        if has_signs and not written and not has_text(hints.prompt, case.text):
            return True
    return False


def _is_laid_down(text: str, prompt: str) -> bool:
    """A prompt that only speaks of even and odd numbers does not lay down the word "Even"."""
    if not re.search(r"\w{2}", text) or " " in text:
        return text.strip().lower() in prompt.lower()
    return bool(
        re.search(rf"(?:['\"`*\u2018\u201c]|(?:[Rr]eturns?|>|\u2192|:) +){re.escape(text)}\b", prompt)
    )


def _keeps_no_order(solution: Context, suite: Suite, prompt: str) -> bool:
    """The solution picks some of a list's items, the same whatever their order, and no order is asked for."""
    takes_a_set = any(isinstance(value, set) for call in suite.examples for value in call.values)
    if prompt and not asks(prompt, "order") and (takes_a_set or acts_as_a_set(nodes_of(solution.segments))):
        return True
    found = []
    for call in suite.examples if prompt and not asks(prompt, "order") else ():
        if other := turned(call):
            runs = solution.trial([step_for(each.text(), call.function) for each in (call, other)])
            if not all(isinstance(run.value, list) for run in runs):
                return False
            ours, theirs = (list(map(repr, run.value)) for run in runs)
            is_shown = has_text(prompt, repr(runs[0].value))
            held = list(map(repr, members(list(call.values))))
            if is_shown and ours != sorted(ours, key=lambda text: (len(text), text)):
                return False
            if sorted(ours) != sorted(theirs) or not set(ours) <= set(held):
                return False
            found.append(any(len(ours) < (dimension(value, 0) or 0) for value in call.values))
    return any(found)


def _open_thresholds(hints: Hints, stated: set[float]) -> list[float]:
    """Of a function that sorts a number into labels, if the prompt states none of them."""
    thresholds = [n for n in hints.thresholds(hints.parameter(0)) or hints.limits if abs(n) > 2]
    is_stated = any(abs(number - other) <= 1 for number in thresholds for other in stated)
    is_open = hints.prompt and not is_stated and len(hints.texts) > len(thresholds) and not hints.is_method
    return thresholds if is_open else []


def _tolerances(code: str, hints: Hints, stated: set[float]) -> dict[str, float]:
    found: dict[str, float] = {}
    if (places := re.findall(r"\bround\((?:.*, *)?(\d)\)", code)) and not asks(hints.prompt, "rounding"):
        found["tolerance"] = float(f"1e-{min(places)}")  # Students cannot know of it.
    if close := _CLOSE_ENOUGH.search(code):  # Two right answers stop at different steps.
        found["tolerance"] = float(f"{10 * float(close[1]):.1g}")
    # Students look up a constant such as pi or 0.621371, to fewer digits.
    is_long = any(n % 1 and len(f"{n:g}".strip("0.")) > 2 for n in {*hints.numbers} - stated)
    if is_long or (re.search(r"\bpi\b|22 / 7", code, re.IGNORECASE) and ".pi" not in hints.prompt):
        found["relative_tolerance"] = 0.01 if is_long and "3.14" not in code else 0.001
        if re.search(r"(?m)\bround\([^,\n]*\)$", code):  # It may then round the other way.
            found["tolerance"] = 1
    return found

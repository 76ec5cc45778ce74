"""When failed cases prove nothing, so that a person must look. Each function gives the reason, or none."""

import ast
import re
from collections.abc import Iterable, Sequence

from ...inputs.code import called, literal
from ...inputs.definitions import as_function, definitions, ignored_parameter, outside_definitions, texts_in
from ...inputs.hints import Hints
from ..context import Context
from ..reporting.evidence import shorten
from .case import names_in
from .credit import Assessment
from .examples import read_call
from .judging import JudgedCase
from .readings import arguments_of, options_in
from .settings import JudgingSettings

_TELLING_EXAMPLES = 3
_MOST = 0.8
_FEW_CONSTANTS = 3
_QUOTES = "'\""
_TAKES = "(?:takes|accepts|receives|argument|parameter)"
_OTHER_ARGUMENTS = "It seems to take other arguments than the solution, so it cannot be compared."


def unfair_cases(settings: JudgingSettings, wrong: Sequence[JudgedCase], judged: Sequence[JudgedCase]) -> str:
    """An answer that passes the examples may rely on something that the generated cases do not keep to."""
    if any(item.case.example or item.case.shows_an_argument for item in wrong):
        return ""
    if settings.assumes and len(wrong) < _MOST * len(judged):
        return f"That is wrong only if the call keeps to this: {settings.assumes}"
    # A slip fails a few cases. To fail most of them, yet none of several examples, is to read it otherwise.
    examples = [item.case.expected for item in judged if item.case.example and not item.case.member]
    if len(examples) >= _TELLING_EXAMPLES and len(set(examples)) > 1 and len(wrong) > len(judged) / 2:
        return "It passes every example, so that call may lie outside the question."
    return ""


def other_design(
    context: Context,
    settings: JudgingSettings,
    assessments: Sequence[Assessment],
    wrong: Sequence[JudgedCase],
) -> str:
    """The cases may not suit an answer whose names, arguments and form of result were its own choice."""
    own = definitions(context.segments)
    if not own:
        return ""
    if unfit := _unfit(context, wrong):
        return unfit
    if wrong[0].case.member or all(assessment.is_understood for assessment in assessments):
        return ""
    if _has_own_options(context, wrong) or _takes_other_types(context, wrong):
        return _OTHER_ARGUMENTS
    has_run = any(item.got for item in wrong)
    if _is_broken(context, settings, wrong) or (
        has_run and ignored_argument(context, wrong[0].case.function)
    ):
        return ""
    if not (shown := next((item for item in wrong if item.got), None)):
        return _OTHER_ARGUMENTS if settings.open_design or settings.any_parameters else ""
    got, expected = (shorten(" ".join(text.split()), 100) for text in (shown.got or "", shown.case.expected))
    reason = f"It gives {got} where the solution gives {expected}. It may read the question in another way."
    return reason if settings.open_design else ""


def ignored_argument(context: Context, name: str) -> str:
    """A sentence that names the parameter which the answer's function has no use for, if there is one."""
    function = as_function(definitions(context.segments).get(name))
    ignored = function and ignored_parameter(function)
    return f"`{name}` ignores its parameter `{ignored}`." if ignored else ""


def _is_broken(context: Context, settings: JudgingSettings, wrong: Sequence[JudgedCase]) -> bool:
    """No reading of the question would make it right."""
    crashed = [segment for segment, run in context.runs if run.ending == "error" and not run.exchanges]
    errors = [error for item in wrong if item.runs and (error := item.runs[-1].error)]
    if len(errors) <= len(wrong) / 2:
        results = {item.got.lower() for item in wrong if item.got}
        expected = {item.case.expected.lower() for item in wrong}
        meant = [
            {text for text in expected if re.search(rf"(?<!\w){re.escape(text.strip(_QUOTES))}(?!\w)", got)}
            for got in (str(item.got).lower() for item in wrong)
        ]
        is_swapped = len(expected) == 2 and meant == [expected - {i.case.expected.lower()} for i in wrong]
        return is_swapped or (len(results) == 1 and (results == {"none"} or len(expected) > 2))
    if not errors[0].stack:  # It cannot be called.
        is_shown_bare = re.search(rf"\b{wrong[0].case.function}\(\)(?![^.]{{0,40}}{_TAKES})", context.prompt)
        takes_nothing = "takes 0 positional" in errors[0].message and not is_shown_bare
        takes_nothing |= errors[0].type == "NameError"
        return bool(definitions(crashed)) or (takes_nothing and not settings.any_name)
    defined = definitions(context.segments)
    is_tried = any(getattr(node, "id", "") in defined for node in _trying(context))
    return bool(crashed) or (not is_tried and errors[0].type not in ("TypeError", "AttributeError"))


def _trying(context: Context) -> list[ast.AST]:
    """The answer's code outside its functions."""
    nodes = (node for statement in outside_definitions(context.segments) for node in ast.walk(statement))
    return [node for node in nodes if not isinstance(getattr(node, "ctx", 0), ast.Store)]


def _takes_other_types(context: Context, wrong: Sequence[JudgedCase]) -> bool:
    """Its own calls, or else its constants, have numbers where the cases pass words, or the reverse."""
    name = wrong[0].case.function
    if not context.prompt or re.search(rf"\b{name}\([^)]", context.prompt):
        return False
    passed = {_has_string(map(literal, arguments_of(item.case))) for item in wrong}
    known = Hints(name, "", context.segments).compared_constants
    own = {_has_string([constant]) for constant in known if known[_FEW_CONSTANTS:]}
    if all(run.ending == "ok" for _, run in context.runs):
        calls = (
            ast.unparse(node)
            for node in _trying(context)
            if called(node) == name and getattr(node, "args", None)
        )
        own = {_has_string(call.values) for text in calls if (call := read_call(context, text))} or own
    return bool(own) and own.isdisjoint(passed)


def _has_string(values: Iterable[object]) -> bool:
    return any(isinstance(value, str) for value in values)


def _unfit(context: Context, wrong: Sequence[JudgedCase]) -> str:
    """A case needs a variable, a member or a constructor's parameter that the question does not give."""
    for item in wrong if context.prompt else ():
        error = item.runs[-1].error if item.runs else None
        if not error or error.stack:
            continue
        if item.case.member and error.type == "TypeError":
            return _OTHER_ARGUMENTS
        missing = re.search(r"(?:has no attribute|^name) '(\w+)'", error.message)
        is_member = item.case.member and error.type == "AttributeError"
        is_needed = missing and (is_member or missing[1] in names_in(item.case.call)[1:])
        if missing and is_needed and not re.search(rf"\b{missing[1]}\b", context.prompt):
            return f"It cannot be tried without `{missing[1]}`, but the question does not give that name."
    return ""


def _has_own_options(context: Context, wrong: Sequence[JudgedCase]) -> bool:
    """It knows none of the words that tell the solution what to do, and the question quotes none."""
    options, own = options_in([item.case for item in wrong]), texts_in(context.segments)
    quoted = re.findall(r"['\"`]([^'\"`]+)(?=['\"`])", context.prompt)
    return bool(context.prompt and options) and len(own) > 1 and set(options).isdisjoint([*own, *quoted])

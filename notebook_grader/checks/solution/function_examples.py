"""Finds example calls of one of the solution's functions: in the prompt, in the notebook, or by guessing."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ...analysis.prompt_words import bare, has_text
from ...analysis.scopes import used_names
from ...compare.show import show
from ...inputs.calls import FunctionCall, SourceText, dimension
from ...inputs.code import called, literal, read_literal
from ...inputs.definitions import (
    as_function,
    definitions,
    drivers,
    nodes_of,
    outside_definitions,
    parameter_names,
    parameters_of,
    statements_of,
)
from ...inputs.hints import Hints
from ...inputs.notation import is_plain
from ...inputs.signatures import calls_in_prompt, guesses
from ...runner.steps import Step
from ...runner.values import Opaque
from ...submission.model import Segment
from ..context import Context
from ..execution import span
from .case import LIGHT_LINES, in_turn, step_for
from .examples import last_value, read_call
from .question import code_so_far
from .scope import Answered, is_refusal, turned

_MOST_EXAMPLES, _MOST_READ = 6, 20
_LONGEST_CALL = 400
_SHORT = 12
_QUOTED = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|(?<!\w)'([^'\n]+)'(?!\w)")
_OTHER_CONTAINERS = r"\b(?:numpy|array|series|dataframe|tuple)"
"""A solution for one of these may run on a list too, where a right answer does not."""
_OPTIONAL = re.compile(
    r"op[tc]ional|default|defecto|padrão|défaut|(?:any|variable|arbitrary) n", re.IGNORECASE
)
_SPEAKS_OF_SIGNS = r"pu?o?nc?tua|special|especial|symbol|símbolo|sign|comma|\bcoma|alphan|alfan"
_SOME_LINES = "one two\nthree\nfour five six\n"
_RECORDER = """
import copy as _copy
_calls, _original = [], {name}
def {name}(*values, **named):
    global {name}
    _calls.append((_copy.deepcopy(values), list(named)))
    recorder, {name} = {name}, _original
    try:
        return _original(*values, **named)
    finally:
        {name} = recorder
"""


def function_examples(solution: Context, name: str, prompt: str) -> list[str]:
    hints = Hints(name, prompt, code_so_far(solution))
    prompt = hints.prompt  # With the docstring of a stub.
    stated, own = (
        [ast.unparse(c) for c in calls_in_prompt(text, name)] for text in (prompt, hints.docstring)
    )
    texts = dict.fromkeys([*stated, *own, *_recorded(solution, name), *_in_notebook(solution, name)])
    found: dict[str, Answered] = {}
    for text in list(texts)[:_MOST_READ]:
        call = read_call(solution, text)
        if call and not (call.values or text in stated or _OPTIONAL.search(prompt)):
            call = _with_its_defaults(solution, call)
        call = call and _with_its_file(solution, _by_position(solution, call, prompt), hints)
        if call and (item := _answer(solution, call, None)):
            is_stated = text in stated or any(is_quoted(value, prompt) for value in call.values)
            item = item if is_stated else _plainer(solution, item, hints)
            is_long = len(item.call.text()) > _LONGEST_CALL
            found.setdefault(text if is_long else item.call.text(), item)
    found = {text: item for text, item in found.items() if item.call.is_written_out} or found
    if any(isinstance(item.answer, Opaque) and item.answer.type == "function" for item in found.values()):
        return _of_a_closure(solution, name)
    calls = [item.call for item in found.values()]
    takes_text = any(len(call.values) == 1 and isinstance(call.values[0], str) for call in calls)
    quoted = _quoted_in_prompt(solution, name, prompt) if takes_text else []
    varied = (
        in_turn(list(found), lambda text: _sort_of(found[text])) if len(found) > _MOST_EXAMPLES else found
    )
    examples = list(dict.fromkeys([*quoted, *varied]))[:_MOST_EXAMPLES]
    return examples + [call.text() for call in _with_the_optional(solution, calls, prompt)]


def is_quoted(value: object, prompt: str) -> bool:
    """It is a text or a list of some length, and the question has it as it stands."""
    return isinstance(value, str | list) and len(bare(str(value))) > _SHORT and has_text(prompt, str(value))


def _sort_of(item: Answered) -> object:
    return item.path, item.answer is True, *((dimension(value, 0) or 0) > 1 for value in item.call.values)


def _with_its_defaults(solution: Context, call: FunctionCall) -> FunctionCall:
    """Students need not have the solution's defaults, so a call that has no arguments passes them."""
    function = as_function(definitions(code_so_far(solution)).get(call.function))
    values = list(map(literal, function.args.defaults)) if function else []
    return call if None in values else call.with_values(values)


def _with_its_file(solution: Context, call: FunctionCall, hints: Hints) -> FunctionCall:
    """Students lack a file that the solution made up to read, so the example writes it."""
    name = call.values[0] if call.values else None
    is_opened = any(called(use) == "open" for use in hints.uses(hints.parameter(0)))
    if not (is_opened and isinstance(name, str)) or name in solution.rubric.files:
        return call
    text = solution.trial([step_for(f"open({name!r}).read(200)")])[0].value or _SOME_LINES
    return call.with_value(
        0, SourceText(f"open({name!r}, 'w').write({text!r}) and {name!r}", stands_alone=True)
    )


def _plainer(solution: Context, item: Answered, hints: Hints) -> Answered:
    """A solution that never looks at capitals or commas counts "Dog" and "dog," apart only by chance.

    Nor need a student, unasked, take the care over them that the solution takes in making a list or a table.
    """
    if isinstance(item.answer, str | None):
        return item
    is_own_idea = bool(hints.prompt) and isinstance(item.answer, list | dict) and not item.call.values[1:]
    minds_signs = hints.sorts_out_characters or not set(",.!?").isdisjoint("".join(hints.texts))
    keeps_signs = minds_signs and (not is_own_idea or hints.says(_SPEAKS_OF_SIGNS))
    keeps_case = (hints.minds_case and not is_own_idea) or "letter_case" in hints.mentions

    def plain(text: str) -> str:
        text = text if keeps_signs else re.sub(r"(?<=[^\W\d])[,.!?]+(?= |$)", "", text)
        return text if keeps_case or "." in text else text.lower()

    values = [plain(value) if isinstance(value, str) else value for value in item.call.values]
    return _answer(solution, item.call.with_values(values), None) or item


def _with_the_optional(solution: Context, calls: list[FunctionCall], prompt: str) -> Iterator[FunctionCall]:
    """A call with one more argument, if the question says that it is optional or that any number may come."""
    longest = max(calls, key=lambda call: len(call.values), default=None)
    function = longest and as_function(definitions(code_so_far(solution)).get(longest.function))
    if not (longest and function and _OPTIONAL.search(prompt)) or any(call.keywords for call in calls):
        return
    left_out = len(parameters_of(function)) - len(longest.values)
    more = longest.values[:1] if function.args.vararg else ()
    match function.args.defaults[-left_out:] if left_out > 0 else []:
        case [ast.Constant(value=int(default) | float(default)), *_]:
            more = (not default if isinstance(default, bool) else 2 * default or 1,)
    if more and _answer(solution, call := longest.with_values([*longest.values, *more])):
        yield call


def _of_a_closure(solution: Context, name: str) -> list[str]:
    """A function that makes a function is judged by calls of that one, such as `adder(3)(4)`."""

    def written(node: ast.expr | None, depth: int = 3) -> str | None:
        match node:
            case ast.Call(func=ast.Name(id=callee)) if callee == name:
                call = read_call(solution, ast.unparse(node))
                return call.text() if call and call.is_written_out else None
            case ast.Call(maker, values, []) if depth and None not in map(read_literal, values):
                made = written(
                    last_value(solution, maker.id) if isinstance(maker, ast.Name) else maker, depth - 1
                )
                return made and f"{made}({', '.join(map(ast.unparse, values))})"
        return None

    nodes = nodes_of(solution.segments)
    codes = dict.fromkeys(filter(None, (written(node) for node in nodes if isinstance(node, ast.Call))))
    results = {code: solution.trial([step_for(code, name)])[0].value for code in codes}
    return [code for code, value in results.items() if value is not None and is_plain(value)][:_MOST_EXAMPLES]


def _quoted_in_prompt(solution: Context, name: str, prompt: str) -> Iterator[str]:
    """Texts that the prompt quotes just before the solution's answer to them: `Ab c` becomes `ab_c`."""
    quotes = ["".join(found) for found in _QUOTED.findall(prompt)][:20]
    for text, following in pairwise(quotes):
        call = FunctionCall(name, (text,))
        found = _answer(solution, call) if text != name else None
        if found and following in (found.answer, show(found.answer)) and found.answer not in (True, False):
            yield call.text()


def _recorded(solution: Context, name: str) -> Iterator[str]:
    """The calls that the question's cells really make, as in a loop over some values."""
    trying = [s for s in statements_of(solution.segments) if isinstance(s, ast.For) and name in used_names(s)]
    if not trying:
        return
    sources = [_RECORDER.format(name=name), *map(ast.unparse, trying), "_calls[:20]"]
    run = solution.trial([Step(kind="value", source=source, own_names=(name,)) for source in sources])[-1]
    for values, keywords in run.value if run.ending == "ok" and isinstance(run.value, list) else ():
        if not keywords and is_plain(values):
            yield FunctionCall(name, values).text()


def _in_notebook(solution: Context, name: str) -> list[str]:
    """Another question's variables may have changed by now, so they count only if this one has no call."""

    def calls_in(segments: Sequence[Segment]) -> list[ast.AST]:
        trying = [*outside_definitions(segments), *drivers(segments).values()]
        return [node for statement in trying for node in ast.walk(statement) if called(node) == name]

    later = solution.layout.segments[span(solution.layout, solution.question_id)[1] :]
    until_redefined = takewhile(lambda segment: name not in definitions([segment]), later)
    own, anywhere = calls_in(solution.segments), calls_in([*code_so_far(solution), *until_redefined])
    others = [call for call in anywhere if not own or used_names(call) <= {name, "np"}]
    return list(map(ast.unparse, [*own, *others]))


def _by_position(solution: Context, call: FunctionCall, prompt: str) -> FunctionCall:
    """Students need not give a parameter the solution's name, unless the prompt does."""
    start = len(call.values) - len(call.keywords)
    names = parameter_names(call.function, code_so_far(solution))[start : len(call.values)]
    if set(names) != set(call.keywords) or all(word in prompt for word in call.keywords):
        return call
    by_name = dict(zip(call.keywords, call.values[start:], strict=True))
    return FunctionCall(call.function, (*call.values[:start], *map(by_name.get, names)))


def guessed_examples(solution: Context, name: str, prompt: str) -> list[str]:
    """For a function that nothing calls. There are none if its arguments are in doubt."""
    hints = Hints(name, prompt, code_so_far(solution))
    function = as_function(definitions(code_so_far(solution)).get(name))
    for guess in guesses(code_so_far(solution), function, hints) if function else ():
        has_list = any(isinstance(value, list) for value in guess.calls[0].values)
        is_doubtful = has_list and not guess.declared and hints.says(_OTHER_CONTAINERS)
        if not is_doubtful and all(answers := [_answer(solution, call) for call in guess.calls]):
            results = [i for i in answers if i and i.answer is not None and not is_refusal(i.answer)]
            return [item.call.text() for item in _untied(solution, results, hints)] or [
                call.text() for call in guess.calls
            ]
    return []


def _answer(solution: Context, call: FunctionCall, lines: int | None = LIGHT_LINES) -> Answered | None:
    run = solution.trial([step_for(call.text(), call.function, max_lines=lines)])[0]
    return Answered(call, run.value, run.arcs) if run.ending == "ok" else None


def _untied(solution: Context, found: list[Answered], hints: Hints) -> list[Answered]:
    """Where the question picks a winner, those whose answer stays when the arguments are turned round."""
    others = [_answer(solution, turned(item.call) or item.call) for item in found]
    steady = [i for i, other in zip(found, others, strict=True) if other and other.answer == i.answer]
    return (steady if "winner" in hints.mentions and steady else found)[:_MOST_EXAMPLES]

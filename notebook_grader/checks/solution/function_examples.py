"""Finds example calls of one of the solution's functions: in the prompt, in the notebook, or by guessing."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from ...analysis.scopes import DEFINITIONS, free_names, used_names
from ...compare.show import show
from ...inputs.calls import FunctionCall
from ...inputs.code import called
from ...inputs.definitions import as_function, definitions, parameter_names, parameters_of, statements_of
from ...inputs.hints import Hints
from ...inputs.notation import is_plain
from ...inputs.signatures import calls_in_prompt, guesses
from ...runner.steps import Step
from ...runner.values import Opaque
from ..context import Context
from ..names import BUILT_IN
from .case import LIGHT_LINES, step_for
from .examples import last_value, read_call
from .question import code_so_far
from .scope import Answered, is_refusal, turned

_MOST_EXAMPLES = 6
_QUOTED = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|(?<!\w)'([^'\n]+)'(?!\w)")
_OTHER_CONTAINERS = r"\b(?:numpy|array|series|dataframe|tuple)"
"""A solution for one of these may run on a list too, where a right answer does not."""
_OPTIONAL = re.compile(r"op[tc]ional|default|defecto|padrão|défaut", re.IGNORECASE)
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
    prompt = Hints(name, prompt, code_so_far(solution)).prompt  # With the docstring.
    texts = [
        *map(ast.unparse, calls_in_prompt(prompt, name)),
        *_recorded(solution, name),
        *_in_notebook(solution, name),
    ]
    found: dict[str, FunctionCall] = {}
    for text in list(dict.fromkeys(texts))[: 3 * _MOST_EXAMPLES]:
        call = read_call(solution, text)
        if call and _answer(solution, call := _by_position(solution, call, prompt), None):
            found.setdefault(call.text() if len(call.text()) < 200 else text, call)
    if any(call.is_written_out for call in found.values()):
        found = {text: call for text, call in found.items() if call.is_written_out}
    first = _answer(solution, next(iter(found.values())), None) if found else None
    if first and isinstance(first.answer, Opaque) and first.answer.type == "function":
        return _of_a_closure(solution, name)
    takes_text = any(len(call.values) == 1 and isinstance(call.values[0], str) for call in found.values())
    quoted = _quoted_in_prompt(solution, name, prompt) if takes_text else []
    examples = list(dict.fromkeys([*quoted, *found]))[:_MOST_EXAMPLES]
    return examples + [call.text() for call in _with_the_optional(solution, list(found.values()), prompt)]


def _with_the_optional(solution: Context, calls: list[FunctionCall], prompt: str) -> Iterator[FunctionCall]:
    """A call with a number or flag that the question says is optional, if no example passes it."""
    if not calls or not _OPTIONAL.search(prompt) or any(call.keywords for call in calls):
        return
    longest = max(calls, key=lambda call: len(call.values))
    function = as_function(definitions(code_so_far(solution)).get(longest.function))
    left_out = len(parameters_of(function)) - len(longest.values) if function else 0
    match function.args.defaults[-left_out:] if function and left_out > 0 else []:
        case [ast.Constant(value=int(default) | float(default)), *_]:
            other = not default if isinstance(default, bool) else 2 * default or 1
            if _answer(solution, call := longest.with_values([*longest.values, other])):
                yield call


def _of_a_closure(solution: Context, name: str) -> list[str]:
    """A function that makes a function is judged by calls of that one, such as `adder(3)(4)`."""
    trying = (s for s in statements_of(solution.segments) if not isinstance(s, DEFINITIONS))
    found = []
    for call in (node for statement in trying for node in ast.walk(statement) if isinstance(node, ast.Call)):
        made = last_value(solution, call.func.id) if isinstance(call.func, ast.Name) else call.func
        if made and called(made) == name:
            text = ast.unparse(ast.Call(made, call.args, call.keywords))
            found += [text] * (set(free_names(ast.parse(text))) <= {name, *BUILT_IN})
    return list(dict.fromkeys(found))[:_MOST_EXAMPLES]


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


def _in_notebook(solution: Context, name: str) -> Iterator[str]:
    """Another question's variables may hold something else by now, so only its literal calls count."""
    for segments in (solution.segments, solution.layout.segments):
        trying = (s for s in statements_of(segments) if not isinstance(s, DEFINITIONS))
        calls = [node for statement in trying for node in ast.walk(statement) if called(node) == name]
        is_own = segments is not solution.layout.segments or not _is_called(solution, name)
        yield from (ast.unparse(call) for call in calls if is_own or used_names(call) <= {name, "np"})


def _is_called(solution: Context, name: str) -> bool:
    return any(
        name in used_names(s) for s in statements_of(solution.segments) if not isinstance(s, DEFINITIONS)
    )


def _by_position(solution: Context, call: FunctionCall, prompt: str) -> FunctionCall:
    """Students need not give a parameter the solution's name, unless the prompt does."""
    names = parameter_names(call.function, code_so_far(solution))
    by_name = dict(
        zip([*names[: len(call.values) - len(call.keywords)], *call.keywords], call.values, strict=False)
    )
    leading = names[: len(call.values)]
    if (
        by_name.keys() != set(leading)
        or len(leading) < len(call.values)
        or all(word in prompt for word in call.keywords)
    ):
        return call
    return FunctionCall(call.function, tuple(by_name[name] for name in leading))


def guessed_examples(solution: Context, name: str, prompt: str) -> list[str]:
    """For a function that nothing calls. There are none if its arguments are in doubt."""
    hints = Hints(name, prompt, code_so_far(solution))
    function = as_function(definitions(code_so_far(solution)).get(name))
    for guess in guesses(code_so_far(solution), function, hints) if function else ():
        has_list = any(isinstance(value, list) for value in guess.calls[0].values)
        is_doubtful = has_list and not guess.declared and hints.says(_OTHER_CONTAINERS)
        if not is_doubtful and all(answers := [_answer(solution, call) for call in guess.calls]):
            return [call.text() for call in _fair(solution, list(filter(None, answers)), hints)]
    return []


def _answer(solution: Context, call: FunctionCall, lines: int | None = LIGHT_LINES) -> Answered | None:
    run = solution.trial([step_for(call.text(), call.function, max_lines=lines)])[0]
    return Answered(call, run.value, run.arcs) if run.ending == "ok" else None


def _fair(solution: Context, found: list[Answered], hints: Hints) -> Iterator[FunctionCall]:
    """Without those that the solution refuses, and those that look like ties."""
    if any(item.answer is not None for item in found):
        found = [item for item in found if item.answer is not None and not is_refusal(item.answer)]
    others = [_answer(solution, turned(item.call) or item.call) for item in found]
    steady = [i for i, other in zip(found, others, strict=True) if other and other.answer == i.answer]
    may_tie = hints.says(r"longest|shortest|most|least|largest|smallest|highest|lowest|max|min")
    yield from (item.call for item in (steady if may_tie and steady else found)[:_MOST_EXAMPLES])

"""Example calls for a function that came without any, from its signature, its body and the question."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from ..analysis.scopes import used_names
from ..analysis.syntax import parse
from ..submission.model import Segment
from .calls import FunctionCall
from .code import code_of
from .definitions import parameters_of
from .flow import Use, use_of
from .hints import Hints
from .sampler import Sampler
from .wording import Bounds, quantity, stated_bounds, usual_texts

_ROUNDS = 4
_TRIES, _MOST_EDGES = 120, 14
# A row for each round, a column for each parameter. Two rows rise and two fall, so that code which needs
# its arguments in an order cannot fail on most of them. Any three neighbours make a triangle.
_NUMBERS = ((7, 8, 9, 10, 12, 13), (6, 4, 3, 2, 4, 5), (3, 5, 6, 8, 9, 11), (9, 7, 5, 4, 3, 2))
_USUAL: dict[str, Sequence[Any]] = {
    "bool": (True, False),
    "str": ("hello", "Apples are fun", "level", "banana"),
    "numbers": ([2, 5, 8, 10], [3, 1, 4, 1, 5], [1, 4, 6, 7, 12], [9, 6, 6, 4, 6, 2]),
    "words": (["pear", "fig", "apple"], ["a", "b", "a"], ["level", "Anna"], ["one", "two", "three", "two"]),
    "rows": ([[1, 2], [3, 4]], [[2, 9, 1], [1, 3, 5], [6, 7, 4]], [[4, 7], [2, 6]]),
    "dict": ({"a": 1, "b": 2, "c": 1}, {"x": 5, "y": 3}, {"k": 4}, {"a": 2, "b": 2}),
}
_SOUGHT = ((7, 2), (4, 4), (5, 1), (6, 4))
"""The length of a list, and how far from its end the item stands that is sought in it."""
_ANNOTATED = [
    (r"(int|float|str|bool)", None),
    (r"(?:list|sequence|iterable)\[(?:int|float)\]", "numbers"),
    (r"(?:list|sequence|iterable)\[str\]", "words"),
    (r"list\[list\[(?:int|float)\]\]", "rows"),
    (r"dict\[str, (?:int|float)\]", "dict"),
]
_NAMED = [
    (r"words|names|strings", "words"),
    (r"matri[xz]|grid|rows", "rows"),
    (r"dic|mapping|^d$", "dict"),
    (r"list|lst|arr|nums|numbers|items|values|seq|scores|^l\d?$|^xs$", "numbers"),
    (r"str|text|word|sentence|phrase|name|owner|title|char|letter|palabra|cadena|^s\d?$", "str"),
    (r"num|count|year|age|rad|^[nmkxy]\d?$", "int"),
]
_SORTED_INPUT = r"(?<!return )(?<!returns )\b(?:an?|the|two) sorted (?:list|seq|array|tuple)|binary search"


@dataclass(frozen=True)
class Guess:
    """Calls that take the parameters to be of one set of types."""

    calls: list[FunctionCall]
    declared: bool
    """Annotations give every type."""
    numeric: bool
    """It takes nothing but plain numbers."""
    looks_up: bool = False
    """An argument is an index or a key, so only the code's own data says which values are valid."""


def guesses(segments: Sequence[Segment], function: ast.FunctionDef, hints: Hints) -> list[Guess]:
    """The likeliest first. A function's parameters with a default keep it."""
    if None in function.args.kw_defaults:
        return []
    parameters = parameters_of(function)
    required = parameters[hints.is_method : len(parameters) - len(function.args.defaults)]
    if not required:
        return [Guess([FunctionCall(hints.name, ())], declared=not function.args.vararg, numeric=True)]
    uses = [use_of(code_of(tuple(segments)), parameter) for parameter in required]
    declared = list(map(_declared, required))
    kinds = [
        [kind] if kind else _likely(parameter.arg, use, hints)
        for kind, parameter, use in zip(declared, required, uses, strict=True)
    ]
    found = []
    for choice in range(min(3, max(map(len, kinds)))):
        chosen = [options[min(choice, len(options) - 1)] for options in kinds]
        columns = [
            _values(*pair, n, hints, len(required)) for n, pair in enumerate(zip(chosen, uses, strict=True))
        ]
        rows = ([column[turn % len(column)] for column in columns] for turn in range(max(map(len, columns))))
        calls = {repr(row): FunctionCall(hints.name, tuple(row)) for row in rows}
        looks_up = any(use.key for use in uses)
        numeric = set(chosen) <= {"int", "float"} and not looks_up
        found.append(Guess(list(calls.values()), all(declared), numeric, looks_up))
    return [*found, *filter(None, (_seeking_a_member(guess, hints) for guess in found[:1]))]


def _seeking_a_member(guess: Guess, hints: Hints) -> Guess | None:
    """For `f(items, item)`, which may fail unless the item is there."""
    is_list = [isinstance(value, list) for value in guess.calls[0].values]
    if sorted(is_list) != [False, True] or not hints.is_looked_up(hints.parameter(is_list.index(False))):
        return None
    items = [7, 2, 9, 4, 1, 5, 8]
    rows = ([items[:size] if each else items[size - back] for each in is_list] for size, back in _SOUGHT)
    return replace(guess, calls=[FunctionCall(hints.name, tuple(row)) for row in rows])


def edge_calls(guess: Guess, hints: Hints) -> list[FunctionCall]:
    """One call for each combination of boundaries, such as an empty list or a threshold, simplest first."""
    if guess.looks_up:
        return []
    sampler, usual = Sampler(guess.calls, hints), {call.text() for call in guess.calls}
    found: dict[object, FunctionCall] = {}
    for call in sampler.generate(Random(hints.name), _TRIES):
        if call.text() not in usual:
            found.setdefault(sampler.boundaries(call), call)
    return sorted(found.values(), key=lambda call: (not call.is_trivial, len(call.text())))[:_MOST_EDGES]


def literal_calls(segments: Sequence[Segment], function: ast.FunctionDef, prompt: str) -> list[str]:
    """Calls with literal arguments that the notebook or the question shows, and that are meant to work."""
    code = code_of(tuple(segments))
    calls = [
        call
        for call in code.calls.get(function.name, ())
        if not any(isinstance(outer, ast.Try | ast.With | ast.FunctionDef) for outer in code.around(call))
    ]
    found = []
    for call in [*calls, *calls_in_prompt(prompt, function.name)]:
        with suppress(ValueError, TypeError):
            values = [repr(ast.literal_eval(code.sole_value(argument))) for argument in call.args]
            if len(values) == len(function.args.args) and not call.keywords and "Ellipsis" not in str(values):
                found.append(f"{function.name}({', '.join(values)})")
    return list(dict.fromkeys(found))[:_ROUNDS]


def calls_in_prompt(prompt: str, name: str) -> Iterator[ast.Call]:
    """With a variable that no line above it sets, a call is the function's signature, and no example."""
    for start in re.finditer(rf"\b{re.escape(name)}\(", prompt):
        rest = prompt[start.start() : start.start() + 500]
        trees = (parse(rest[: end.end()]) for end in re.finditer(r"\)", rest))
        match next((tree.body for tree in trees if tree), None):
            case [ast.Expr(value=ast.Call() as call)]:
                stated = _stated_values(prompt[: start.start()])
                values = [stated.get(getattr(value, "id", ""), value) for value in call.args]
                call = ast.Call(call.func, values, call.keywords)
                callees = {
                    name for n in ast.walk(call) if isinstance(n, ast.Call) for name in used_names(n.func)
                }
                if used_names(call) <= callees:
                    yield call


def _stated_values(text: str) -> dict[str, ast.expr]:
    found = {}
    for name, value in re.findall(r"(?m)^[\s>`]*(\w+) = (.+?)`*$", text):
        with suppress(ValueError, TypeError, SyntaxError):
            ast.literal_eval(value)
            found[name] = ast.parse(value, mode="eval").body
    return found


def _declared(parameter: ast.arg) -> str | None:
    annotation = ast.unparse(parameter.annotation).lower() if parameter.annotation else ""
    return next(
        (kind or annotation for pattern, kind in _ANNOTATED if re.fullmatch(pattern, annotation)), None
    )


def _likely(name: str, use: Use, hints: Hints) -> list[str]:
    item = use.each or next(iter(use.parts.values()), None)
    if hints.is_a_flag(name):
        possible = ["bool"]
    elif use.methods & {"keys", "values", "items", "get"}:
        possible = ["dict"]
    elif use.character or use.methods - set(dir(list)) or _equals_text(use):
        possible = ["str"]
    elif item and (item.each or item.parts):
        possible = ["rows", "words"]
    elif item and (item.character or item.methods or item.sized or _equals_text(item)):
        possible = ["words"] if use.methods or item.sized else ["str", "words"]
    elif item or use.sized or use.methods:
        possible = ["numbers"] if item and (item.computed or item.thresholds) else ["numbers", "str", "words"]
    elif use.computed or use.thresholds or use.equals or use.kind:
        possible = ["int", "str"]
    else:
        possible = ["int", "str", "numbers"]
    named = [kind for pattern, kind in _NAMED if re.search(pattern, name.lower())][:1]
    asked = [kind for word, kind in (("list", "numbers"), ("string", "str")) if hints.says(word)]
    return list(dict.fromkeys([*(kind for kind in (*named, *asked) if kind in possible), *possible]))


def _equals_text(use: Use) -> bool:
    """`while items:` is recorded as a comparison with the empty text, though `items` may be a list."""
    is_list = bool(use.methods - set(dir(str)))
    return any(isinstance(value, str) and (value or not is_list) for value in use.equals)


def _values(kind: str, use: Use, position: int, hints: Hints, count: int) -> list[Any]:
    name = hints.parameter(position).replace("_", " ")
    if kind in ("int", "float"):
        return _numbers(name, use, position, stated_bounds("", hints.prompt, only_number=count == 1), kind)
    if kind == "str":
        choices = [value for value in dict.fromkeys(use.equals) if isinstance(value, str) and value]
        if use.methods & {"isdigit", "isnumeric", "isdecimal"}:
            digits = "9021047385"[: min(hints.lengths(hints.parameter(position)), default=4)]
            return [digits, f"{digits[:-1]}a", "hello", *choices[:5]]
        return choices[:8] if choices[1:] else [*(usual_texts(name) or _USUAL[kind]), *choices]
    usual = list(_USUAL[kind])
    if kind == "numbers":  # A second list gets the first one's length and order, but not its items.
        usual = [[item + position for item in items] for items in usual]
    if kind in ("numbers", "words") and "no_repeats" in hints.mentions:
        usual = [list(dict.fromkeys(items)) for items in usual]
    return list(map(sorted, usual)) if kind in ("numbers", "words") and hints.says(_SORTED_INPUT) else usual


def _numbers(name: str, use: Use, position: int, stated: Bounds | None, kind: str) -> list[float]:
    known = quantity(name)
    if use.key and not stated:
        return [1, 0]
    plain = known.usual if known and known.usual else [row[position % len(row)] for row in _NUMBERS]
    fitting = [number for number in plain if not stated or stated.hold(number)]
    if not fitting and stated:
        start = stated.low if abs(stated.low) < abs(stated.high) else stated.high - _ROUNDS - 1
        fitting = [number for step in range(1, _ROUNDS + 1) if stated.hold(number := int(start) + step)]
    return [float(number) if kind == "float" else number for number in fitting or plain]

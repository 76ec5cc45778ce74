"""The other ways to call an answer: by its own names, order of parameters, scale or words for options."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import permutations

from ...analysis.syntax import parse
from ...inputs.code import literal
from .case import Case
from .members import Renaming, folded
from .settings import JudgingSettings

_MOST_REORDERED = 3
_MOST_OPTIONS = 8


@dataclass(frozen=True)
class Reading:
    name: str
    order: tuple[int, ...] = ()
    """The solution's positions, in the order in which the answer takes them."""
    scaled: tuple[int, ...] = ()
    """The positions of the arguments that are multiplied by `factor`."""
    factor: float = 1
    turns_result: bool = False
    """It gives the two parts of a pair the other way round."""
    turns_delivery: bool = False
    """It changes its first argument where the solution returns a new value, or the reverse."""
    regroups: bool = False
    """It takes the items of the solution's lists one by one or, if there are none, all in one list."""
    words: tuple[tuple[str, str], ...] = ()
    """The solution's words for options, each with the answer's."""
    members: Renaming = ()
    keywords: Renaming = ()
    """The solution's names for parameters, each with the answer's."""

    def apply(self, case: Case) -> Case:
        call = case.call
        if self.order or self.scaled or self.words or self.keywords or self.regroups:
            tree = ast.parse(call)
            for node in _calls(tree, case.function):
                self._rearrange(node)
            for word in (node for node in ast.walk(tree) if isinstance(node, ast.Constant)):
                word.value = next((own for given, own in self.words if given == word.value), word.value)
            call = ast.unparse(tree)
        if self.turns_delivery and case.shows_an_argument:
            call = call.rpartition("; ")[0]
        elif self.turns_delivery:
            first, *rest = map(ast.unparse, arguments_of(case))
            call = f"items = {first}; {case.function}({', '.join(['items', *rest])}); items"
        for given, own in self.members:
            call = re.sub(rf"(?<=[\w)]\.){re.escape(given)}\b", own, call)
        if self.name != case.function:
            call = re.sub(rf"(?<![\w.'\"]){re.escape(case.function)}(?=\()", self.name, call)
        value = case.value[::-1] if self.turns_result and isinstance(case.value, tuple) else case.value
        return replace(case, call=call, function=self.name, value=value)

    def _rearrange(self, call: ast.Call) -> None:
        for keyword in call.keywords:
            keyword.arg = next((own for given, own in self.keywords if given == keyword.arg), keyword.arg)
        for position in self.scaled:
            if position < len(call.args) and isinstance(number := literal(call.args[position]), int | float):
                scaled = round(number * self.factor, 9)
                call.args[position] = ast.Constant(int(scaled) if scaled % 1 == 0 else scaled)
        if self.regroups:
            call.args = regrouped(call.args)
        if len(call.args) == len(self.order):
            call.args = [call.args[position] for position in self.order]


def arguments_of(case: Case) -> list[ast.expr]:
    tree = parse(case.call)
    return next((call.args for call in _calls(tree, case.function)), []) if tree else []


def regrouped(arguments: Sequence[ast.expr]) -> list[ast.expr]:
    spread = [item for each in arguments for item in getattr(each, "elts", [each])]
    return [ast.List(spread)] if spread == arguments and spread[1:] else spread


def options_in(cases: Sequence[Case]) -> list[str]:
    """The texts that the cases pass, if they are a few words that come again and again."""
    texts = [text for case in cases for node in arguments_of(case) if isinstance(text := literal(node), str)]
    words = list(dict.fromkeys(texts))
    return words if 1 < len(words) <= min(_MOST_OPTIONS, len(texts) / 2) and all(words) else []


def other_orders(own: Sequence[str], wanted: Sequence[str], count: int) -> list[tuple[int, ...]]:
    """With the solution's names for its parameters, an answer means them as the solution does."""
    own, wanted = ([folded(name) for name in names[:count]] for names in (own, wanted))
    if len(set(own)) == count and sorted(own) == sorted(wanted):
        return [tuple(map(wanted.index, own))] if own != wanted else []
    return list(permutations(range(count)))[1:] if count <= _MOST_REORDERED else []


def other_readings(
    name: str,
    cases: Sequence[Case],
    settings: JudgingSettings,
    own_texts: Sequence[str],
    orders: Sequence[tuple[int, ...]],
) -> Iterator[Reading]:
    """The likeliest first, without the plain one. `own_texts` are those in the student's code."""
    count = len(arguments_of(cases[0]))
    plain = Reading(name)
    scales = [plain, *_scales(plain, cases, count)] if settings.percent else [plain]
    found = [replace(scale, order=order) for order in ((), *orders) for scale in scales]
    if settings.any_container and isinstance(cases[0].value, tuple) and len(cases[0].value) == 2:
        found.append(replace(plain, turns_result=True))
    is_changeable = count and isinstance(cases[0].value, list | dict) and not cases[0].member
    if settings.print_or_return and is_changeable and not cases[0].draws:
        found.append(replace(plain, turns_delivery=True))
    if settings.any_wording and (options := options_in(cases)):
        found.append(replace(plain, words=_wordings(options, own_texts)))
    return (reading for reading in dict.fromkeys(found) if reading != plain)


def _wordings(options: Sequence[str], own_texts: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Each option with the likest text in the student's code that has its initial."""
    found = []
    for option in options:
        own = {text.lower(): text for text in reversed(own_texts) if text[:1].lower() == option[0].lower()}
        likest = get_close_matches(option.lower(), own, 1) or [option[0].lower()]
        found.append((option, own.get(likest[0], option)))
    return tuple(pair for pair in found if pair[0] != pair[1])


def _scales(plain: Reading, cases: Sequence[Case], count: int) -> Iterator[Reading]:
    rows = [row for case in cases if len(row := list(map(literal, arguments_of(case)))) == count]
    for position, column in enumerate(zip(*rows, strict=True)):
        numbers = [number for number in column if isinstance(number, int | float)]
        if len(numbers) == len(column) and 0 <= min(numbers) <= max(numbers) <= 100:
            yield replace(plain, scaled=(position,), factor=100 if max(numbers) <= 1 else 0.01)


def _calls(tree: ast.AST, name: str) -> list[ast.Call]:
    return [n for n in ast.walk(tree) if isinstance(n, ast.Call) and getattr(n.func, "id", None) == name]

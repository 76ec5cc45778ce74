"""The settings that a question's wording leaves open.

`init` writes them into the rubric, and they then earn full marks. Where a rubric does not give one, an
answer that is right only by it is pending.
"""

import re
from typing import Any

from ...inputs.calls import floats_in
from ...runner.values import Array, Items, Series, Table
from .case import Case

ORDER = re.compile(
    r"\b(?:sort|rank|[ade]+scending|(?:in|de)creasing|revers|alphabetic|chronolog|arrange|preserv|orden|ordre)"
    r"|\b(?:in|same|this|that|their|original|the) (?:\w+ )?order\b|\border(?:ed)? (?:\w+ ){0,2}(?:by|from)\b"
    r"|\b(?:\w+est|most \w+|least \w+) (?:\w+ )?(?:first|last|to (?:the )?(?:\w+est|least|most))\b",
    re.IGNORECASE,
)
_UNORDERED = re.compile(
    r"\b(?:roots|solutions|factors|divisors|common|intersection|anagrams|permutations|combinations|subsets)\b",
    re.IGNORECASE,
)
_CONTAINERS = {
    list: r"list|\[",
    tuple: r"tuple|pair|(?<!\w)\([^()]*,",
    set: r"\bset\b|\{",
    Array: r"array|vector|matrix|numpy",
    Series: "series",
    Items: "generator|iterat|yield",
    dict: r"dict|mapping|\{",
    Table: r"\b(?:drop|remov|delet|only|select|keep|exactly|columns|pars|convert)",
}
_PRECISION = re.compile(r"\bround|decimal|digit|precis|\bexact|\bplaces\b|\bd\.?p\b", re.IGNORECASE)
_APPROXIMATES = re.compile(
    r"approxim|estimat|converg|numerical|newton|bisection|babylon|heron|taylor|toleran|gradient descent",
    re.IGNORECASE,
)
_LETTER_CASE = re.compile(r"(?<!\bin )(?<!this )(?<!that )case(?!s)|upper|lower|capital|title", re.IGNORECASE)
_RETURNS = re.compile(r"ret[ou]+rn|yield|->|==|devuel|renvo|zurück|возвра|返回", re.IGNORECASE)
PRINTS = re.compile(r"\b(?:print|display|imprim|affich|ausgeb)|выве|打印", re.IGNORECASE)


def left_open(prompt: str, case: Case) -> dict[str, Any]:
    """By the name of the setting. Without a prompt, nothing is known to be open."""
    if not prompt or case.raises or case.refuses or case.draws:
        return {}
    if case.prints is not None:
        return {} if PRINTS.search(prompt) else {"print_or_return": True}
    value = case.value
    has_floats = next(floats_in(value), None) is not None
    is_unordered = isinstance(value, Series | Table) or (
        isinstance(value, list | tuple) and _UNORDERED.search(prompt)
    )
    container = _CONTAINERS.get(type(value))
    found = {
        "rounding": has_floats and not _PRECISION.search(prompt),
        "relative_tolerance": 0.01 if has_floats and _APPROXIMATES.search(prompt) else None,
        "any_order": bool(is_unordered) and not ORDER.search(prompt),
        "any_container": container is not None and not re.search(container, prompt, re.IGNORECASE),
        "any_case": _has_own_capitals(case, prompt) and not _LETTER_CASE.search(prompt),
        "print_or_return": bool(case.function) and not _RETURNS.search(prompt),
    }
    return {key: setting for key, setting in found.items() if setting}


def _has_own_capitals(case: Case, prompt: str) -> bool:
    """A text that a function works out has the letter case of its argument. A message has its author's."""
    if not isinstance(case.value, str):
        return False
    is_message = " " in case.value.strip() and case.value in prompt
    has_no_text = not re.search("['\"]", case.call)
    return case.call.isidentifier() or (is_message and has_no_text)

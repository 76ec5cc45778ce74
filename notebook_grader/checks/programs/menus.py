"""Finds which entry of an answer's menu does what each entry of the solution's does, by trying them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...compare.output import OutputPolicy
from ...inputs.code import read_literal
from ...inputs.default_inputs import Site
from .pairing import Pairing
from .suite import ProgramCase

_MOST_ENTRIES = 8


def with_own_menu(
    pairing: Pairing,
    cases: Sequence[ProgramCase],
    sites: Sequence[Site],
    policy: OutputPolicy,
    agrees: Callable[[Pairing, Sequence[ProgramCase]], bool],
) -> Pairing | None:
    """None if there is no menu of operations, the question fixes its keys, or too little of it matches."""
    by_choice: dict[str, list[ProgramCase]] = defaultdict(list)
    for case in cases:
        choices = [entry.text for entry in case.entries if entry.kind == "choice"]
        if len(choices) == 1 and any(entry.kind in ("number", "text") for entry in case.entries):
            by_choice[choices[0]].append(case)
    offered = max((site.options.usual for site in sites if site.options.menu), key=len, default=[])
    is_fixed = all(policy.states(read_literal(key) or key) and key in offered for key in by_choice)
    if is_fixed or not 1 < len(by_choice) <= _MOST_ENTRIES:
        return None
    spare, found = list(offered[:_MOST_ENTRIES]), {}
    for choice, own_cases in by_choice.items():
        keys = (key for key in spare if agrees(replace(pairing, choices={choice: key}), own_cases[:2]))
        if (key := next(keys, None)) is not None:
            found[choice] = key
            spare.remove(key)
    unmatched = [choice for choice in by_choice if choice not in found]
    if len(unmatched) == 1 and spare:  # The entry that is left over is the faulty one.
        found[unmatched[0]] = unmatched[0] if unmatched[0] in spare else spare[0]
    return replace(pairing, choices=found) if len(found) == len(by_choice) else None

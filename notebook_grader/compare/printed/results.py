"""Compares outputs that hold a few results each, such as a total or a reversed word."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..tokens import Token
from .pairs import SAME, OutputComparison, OutputPolicy, worst
from .reading import (
    RUNS_TO_TELL,
    Key,
    Reply,
    compare_value,
    constants_of,
    folded,
    key_of,
    mismatch,
    results_of,
    shown,
)

_MOST_EXTRA = 12
"""Working may be shown beside the results. Many more numbers than that could hold the right one by chance."""


def compare_results(
    got: Sequence[Reply], expected: Sequence[Reply], policy: OutputPolicy
) -> list[OutputComparison | None]:
    """None for a run whose answer is in its words alone."""
    ours, theirs = results_of(got), results_of(expected)
    if not any(theirs) and len({reply.words for reply in expected}) == 1:
        return [_compare_fixed(*pair, policy) for pair in zip(got, expected, strict=True)]
    wording = _part_of_wording(expected, theirs)
    picks = len(expected) >= RUNS_TO_TELL and all(
        value.number
        and reply.is_given(value)
        and len(reply.given_keys - {key_of(value)}) + len(reply.given) > 1
        for reply, values in zip(expected, theirs, strict=True)
        for value in values
    )
    found: list[OutputComparison | None] = []
    for n, (reply, wanted) in enumerate(zip(got, expected, strict=True)):
        has_own = any(value.number and not reply.is_given(value) for value in ours[n])
        picked = [value for value in ours[n] if value.number and reply.is_given(value)]
        if picks and picked and theirs[n]:
            found.append(_compare_picks(picked, theirs[n], reply, wanted, policy))
        elif not theirs[n] and any(theirs) and list(map(key_of, ours[n])) == [0]:
            found.append(SAME)
        elif not theirs[n] or (wording[n] and (not has_own or all(map(wanted.is_given, theirs[n])))):
            found.append(None)
        else:
            # In words that it does not always use, it may be saying "free" or "no discount".
            own = [value for value in ours[n] if not (policy.prompt and policy.states(key_of(value)))]
            omits_zero = len(own) < len(theirs[n]) and any(reply.words - other.words for other in got)
            needed = [value for value in theirs[n] if key_of(value) or not omits_zero]
            numbers = _compare_numbers(ours[n], needed, reply, wanted, policy, len(got))
            found.append(worst(numbers, _compare_text(ours[n], theirs[n], reply, wanted, policy)))
    return found


def _part_of_wording(expected: Sequence[Reply], results: Sequence[Sequence[Token]]) -> list[bool]:
    """For each run, whether its numbers only come with its verdict, as in "A (90 to 100)" or "7 is prime"."""
    groups = defaultdict(list)
    for reply in expected:
        groups[reply.words].append(reply.values)
    fixed = {words: constants_of(runs) for words, runs in groups.items()}
    is_fixed = len(fixed) > 1 and all(
        reply.is_given(value) or key_of(value) in fixed[reply.words]
        for reply in expected
        for value in reply.values
    )
    return [is_fixed and all(value.number for value in values) for values in results]


def _compare_fixed(got: Reply, expected: Reply, policy: OutputPolicy) -> OutputComparison | None:
    """For output that is the same on every input, apart from the input itself: "Hello, Ann"."""
    numbers = [value for value in expected.values if value.number and not expected.is_given(value)]
    if numbers:
        return _compare_numbers(got.values, numbers, got, expected, policy, 1)
    return _compare_echo(got, expected, policy)


def _compare_echo(got: Reply, expected: Reply, policy: OutputPolicy) -> OutputComparison | None:
    """A value that the question has too, such as the item to look for, may be the solution's wording."""
    echoes = [token for line in expected.lines for token in line.tokens if expected.is_given(token)]
    echoes = [token for token in echoes if token.is_word or token in expected.values]
    wanted = [token for token in echoes if not (policy.prompt and policy.states(key_of(token)))]
    printed = {folded(key_of(token)) for line in got.lines for token in line.tokens}
    missing = next((value for value in wanted if folded(key_of(value)) not in printed), None)
    if missing:
        is_vague = all(value.number or got.is_given(value) for value in got.values)
        return OutputComparison("different", f"does not print {shown(missing)}", is_vague=is_vague)
    typed = [folded(key) for keys in expected.given for key in keys]
    own, order = (
        [folded(key_of(v)) for v in reply.values if reply.is_given(v)][-len(typed) :]
        for reply in (got, expected)
    )
    # The solution ends with them in another order, as after a swap.
    if own != order != typed and len(own) == len(order) and Counter(order) == Counter(typed):
        return mismatch(got, expected, "unclear" if expected.words else "different")
    return SAME if echoes and all(folded(key_of(token)) in printed for token in echoes) else None


def _compare_picks(
    ours: Sequence[Token], theirs: Sequence[Token], got: Reply, expected: Reply, policy: OutputPolicy
) -> OutputComparison:
    """The results are some of the inputs, so which of them come first is the answer."""
    keys = [list(map(key_of, values)) for values in (ours, theirs)]
    is_labelled = all(line.words and len(line.values) < 2 for r in (got, expected) for line in r.lines)
    if keys[0] == keys[1]:
        return SAME
    if is_labelled and set(keys[0]) >= set(keys[1]) and (keys[1][1:] or set(keys[0]) < got.given_keys):
        return _compare_numbers(ours, theirs, got, expected, policy, RUNS_TO_TELL)
    is_said = got.words or not {"<", ">", "="}.isdisjoint(got.text)
    if keys[0][0] == keys[1][0] and 1 in map(len, keys) and is_said and not is_labelled:
        return SAME
    may_be_reworded = set(keys[0]) >= set(keys[1]) and got.words and got.words != expected.words
    return mismatch(got, expected, "unclear" if may_be_reworded else "different")


def _compare_numbers(
    ours: Sequence[Token],
    theirs: Sequence[Token],
    got: Reply,
    expected: Reply,
    policy: OutputPolicy,
    runs: int,
) -> OutputComparison:
    spare, wanted = ([value for value in values if value.number] for values in (ours, theirs))
    if runs < RUNS_TO_TELL:  # "The sum of 1 to 100 is 5050" repeats the question's numbers.
        is_repeated = [
            expected.is_given(v) or (bool(policy.prompt) and policy.states(key_of(v))) for v in wanted
        ]
        wanted = [v for v, repeated in zip(wanted, is_repeated, strict=True) if not repeated] or wanted[-1:]
    missing = []
    for value in wanted:
        match = next((own for own in spare[::-1] if compare_value(own, value, policy) == "same"), None)
        if match:
            spare.remove(match)
            if other := _mislabelled(match, value, got, expected, policy):
                return OutputComparison(
                    "different", f"prints {shown(match)} where {shown(other)} is expected"
                )
        elif wanted[1:] or spare or not _ends_with(got, value, policy, lines=1):  # It may look like an echo.
            missing.append(value)
    if not missing:
        is_flood = len(spare) > _MOST_EXTRA and not all(_ends_with(got, value, policy) for value in wanted)
        return OutputComparison("unclear", "prints the result among many other numbers") if is_flood else SAME
    needed = [value for value in missing if _is_needed(value, wanted, spare, got, expected, policy)]
    value, is_near = (needed or missing)[-1], len(missing) * 2 <= len(wanted)
    if close := next((own for own in spare if compare_value(own, value, policy) == "unclear"), None):
        return OutputComparison("unclear", f"prints {shown(close)} where {shown(value)} is expected")
    if needed and spare:
        problem = f"prints {shown(spare[-1])} where {shown(value)} is expected"
        # Beside the right last result, it prints the question's rate, where the solution has the amount.
        if value is not wanted[-1] and policy.prompt and all(_is_stated_rate(own, policy) for own in spare):
            return OutputComparison("unclear", problem)
        return OutputComparison("different", problem, is_near)
    problem = f"does not print {shown(value)}"
    counts = {sum(bool(each.number) for each in reply.values) for reply in (got, expected)}
    return OutputComparison("different" if needed else "unclear", problem, is_near, is_vague=len(counts) > 1)


def _is_stated_rate(value: Token, policy: OutputPolicy) -> bool:
    return bool(value.number and any(policy.states(value.number.value * scale) for scale in (1, 100)))


def _ends_with(got: Reply, value: Token, policy: OutputPolicy, lines: int = 2) -> bool:
    """One of its last lines gives this as its result, so that what comes before is working."""
    results = (line.values[-1] for line in got.lines[-lines:] if len(line.run) == 1)
    return any(compare_value(own, value, policy) == "same" for own in results)


def _is_needed(
    value: Token,
    wanted: Sequence[Token],
    spare: Sequence[Token],
    got: Reply,
    expected: Reply,
    policy: OutputPolicy,
) -> bool:
    """False for working or a remark that the solution adds, and that the answer makes no attempt at."""
    label = _label(value, expected)
    if not expected.words or any(label & _label(own, got) for own in spare):
        return True
    named = [v for v in wanted if policy.speaks_of(_label(v, expected))]
    is_last = value is wanted[-1]
    return value in named or (is_last and (bool(spare) or not named))


def _label(value: Token, reply: Reply) -> frozenset[str]:
    return reply.label_of(next(line for line in reply.lines if value in line.values))


def _mislabelled(
    match: Token, value: Token, got: Reply, expected: Reply, policy: OutputPolicy
) -> Token | None:
    """The result that belongs under `match`'s label, if two have changed places: area and perimeter."""
    label = {word for word in _label(match, got) if len(word) > 3}
    is_shared = any(match in line.values and line.values[1:] for line in got.lines)
    if (
        is_shared
        or label & _label(value, expected)
        or sum(key_of(v) == key_of(match) for v in got.values) > 1
    ):
        return None
    others = (line.values[-1] for line in expected.lines if line.values)
    named = [other for other in others if label & _label(other, expected)]
    is_swapped = len(named) == 1 and any(
        compare_value(own, named[0], policy) == "same" and _label(own, got) & _label(value, expected)
        for own in got.values
    )
    return named[0] if is_swapped and compare_value(match, named[0], policy) == "different" else None


def _compare_text(
    ours: Sequence[Token], theirs: Sequence[Token], got: Reply, expected: Reply, policy: OutputPolicy
) -> OutputComparison:
    """For words that were worked out from the input. Their order and letter case count."""
    wanted = [value for value in theirs if not value.number]
    # Beside a number that is worked out, a whole input only says what that is about.
    if any(value.number for value in theirs):
        words, inputs = (
            {value.text.casefold() for value in wanted},
            (set(map(folded, k)) for k in expected.given),
        )
        echoed = set[Key]().union(*(keys for keys in inputs if keys <= words))
        wanted = [value for value in wanted if value.text.casefold() not in echoed]
    if not wanted:
        return SAME
    keys = {value.text.casefold() for value in wanted}
    printed = [v for v in ours if not v.number and (got.is_given(v) or v.text.casefold() in keys)]
    texts = [[value.text for value in values] for values in (printed, wanted)]
    if policy.any_order:
        texts = [sorted(each) for each in texts]
    joined = "".join(texts[1])
    # The student's wording may hold the same word, which then does not count as worked out.
    plain = [token.text for line in got.lines for token in line.tokens if token.is_word]
    is_there = "".join(texts[0]) == joined or (not printed and joined in plain) or texts[0] == texts[1] * 2
    return SAME if is_there else replace(mismatch(got, expected), is_vague=True)

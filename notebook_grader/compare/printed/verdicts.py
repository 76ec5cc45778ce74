"""Compares verdicts, such as "even" and "odd", that each program words in its own way.

Two programs agree if they divide the inputs in the same way. Shared words are used only to notice a swap,
and to tell which runs are the wrong ones.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from ...analysis.vocabulary import COMPLAINT
from ..tokens import tokens_in
from .pairs import SAME, OutputComparison, OutputPolicy
from .reading import Reply, mismatch, word_of

_Label = frozenset[str]
_NEGATING = """not no non never neither t cannot isnt false nope nicht kein keine nein não nao falso pas faux
niet geen nie не нет ні değil değildir bukan tidak không δεν 不 非 没 否 な 아닙니다 아니다"""
_NEGATIONS = frozenset(_NEGATING.split())
_MANY = 5
_AFFIRMATIONS = frozenset({"yes", "true"})
_CLAUSE_END = re.compile(r"[,.;!\n，。]")  # noqa: RUF001


def compare_verdicts(
    got: Sequence[Reply], expected: Sequence[Reply], policy: OutputPolicy
) -> list[OutputComparison]:
    """For replies whose expected wording is not always the same."""
    examples = {reply.words: reply for reply in expected}
    keywords = _keywords(list(examples))
    common = frozenset.intersection(*[reply.words for reply in got if reply.lines] or [frozenset()])
    covered: dict[_Label, Counter[_Label]] = defaultdict(Counter)
    for ours, theirs in zip(got, expected, strict=True):
        covered[ours.words][theirs.words] += 1
    denies = any(is_negated(reply.words - common) for reply in got)
    meanings = {
        label: _meaning(reply, common, examples, keywords, denies=denies)
        for label, reply in {r.words: r for r in got}.items()
    }
    sizes = Counter(reply.words for reply in expected)
    contradicted = {
        label: meaning
        for label, meaning in meanings.items()
        if meaning is not None and meaning not in covered[label]
    }
    match list(contradicted.items()):
        case [(only, said)] if _shares_by_chance(only, keywords[said]):
            meanings[only], contradicted = None, {}
    may_refuse = any(COMPLAINT.search(reply.text) or is_negated(reply.words) for reply in examples.values())
    confirmed = [label for label, meaning in meanings.items() if meaning in covered[label]]

    def says_too(form: _Label, ours: Reply, verdict: _Label) -> bool:
        """After the right verdict it gives its reply for another, as when an `else` has the wrong `if`."""
        other = meanings.get(form) if form != ours.words else None
        is_another = other is not None and set(covered[form]) == {other} and not other <= verdict
        return is_another and bool(keywords[verdict] & (ours.words - form))

    def compare(ours: Reply, theirs: Reply) -> OutputComparison:
        label, verdict, meaning = ours.words, theirs.words, meanings[ours.words]
        wrong, unclear = mismatch(ours, theirs), mismatch(ours, theirs, "unclear")
        if len(covered) == 1 or any(says_too(line.form, ours, verdict) for line in ours.lines[1:]):
            return wrong
        if len(covered[label]) > 1:
            if verdict == (meaning if meaning in covered[label] else _most_covered(covered[label], sizes)):
                return SAME
            # The solution may draw a distinction that the question does not ask for.
            is_merged = all(count == sizes[other] for other, count in covered[label].items())
            is_merged &= verdict not in meanings.values()
            is_asked = all(any(map(policy.states, keywords[other])) for other in covered[label])
            is_opposed = len(set(map(is_negated, covered[label]))) > 1
            return unclear if is_merged and not (is_asked or is_opposed) else wrong
        if label in contradicted:
            if len(examples) > 2 or len(contradicted) > 1:
                return wrong
            has_rival = any(verdict in covered[other] for other in covered if other != label)
            return wrong if has_rival else SAME if confirmed else unclear
        if not ours.lines and theirs.lines:
            return wrong
        is_stated = any(map(policy.states, keywords[verdict]))
        if confirmed and is_stated and not may_refuse and COMPLAINT.search(" ".join(label - common)):
            return wrong  # It has the solution's words elsewhere, and turns all of this kind down.
        # Elsewhere it names this verdict, so this is another message, such as "invalid".
        is_named = any(
            meanings[o] == verdict and verdict in covered[o] and o & keywords[verdict] for o in covered
        )
        if meaning is None and is_named:
            said = [line.form for line in ours.lines if line.form in covered and line.form != label]
            if said and all(set(covered[form]) == {verdict} for form in said):
                return unclear  # It gives its usual verdict, and adds a remark.
            return wrong if label <= common or is_stated else unclear
        if meaning is None and sum(bool(keywords[other]) and other <= label for other in examples) > 1:
            return unclear  # It names several verdicts at once.
        if meaning is None and len(confirmed) >= max(_MANY, len(covered) - 1):
            # It has the solution's word for every other verdict.
            own = [word for word in label - common if len(word) > 3]
            is_misspelt = any(get_close_matches(word, own) for word in keywords[verdict])
            return SAME if is_misspelt or not keywords[verdict] else unclear
        return SAME

    return [compare(ours, theirs) for ours, theirs in zip(got, expected, strict=True)]


def is_asked_for(expected: Sequence[Reply], policy: OutputPolicy) -> bool:
    """Whether the question has a word that tells the solution's wordings apart, or one that it may deny."""
    keywords = _keywords(list({reply.words for reply in expected}))
    usual = frozenset.intersection(*keywords)
    denials = [line.form for reply in expected for line in reply.lines if is_negated(line.form - usual)]
    return any(policy.states(word) for words in keywords.values() for word in words) or any(
        map(policy.speaks_of, denials)
    )


def is_negated(words: frozenset[str]) -> bool:
    return not _NEGATIONS.isdisjoint(words)


def _keywords(verdicts: Sequence[_Label]) -> dict[_Label, _Label]:
    """The words that only one verdict has. Short ones are articles and the like, unless there is no other."""
    found = {}
    for verdict in verdicts:
        own = verdict.difference(
            _NEGATIONS, _AFFIRMATIONS, *(other for other in verdicts if other != verdict)
        )
        own -= {"a", "an", "the", "is"}
        shortest = min(4, max(map(len, own), default=0))
        found[verdict] = frozenset(w for w in own if len(w) >= shortest or w.isupper())
    return found


def _shares_by_chance(label: _Label, keywords: _Label) -> bool:
    """It has some of a verdict's words, but not most: "the second is larger", for "the first is larger"."""
    return 0 < 2 * len(label & keywords) <= len(keywords)


def _most_covered(covered: Counter[_Label], sizes: Counter[_Label]) -> _Label:
    return max(covered, key=lambda verdict: (covered[verdict] / sizes[verdict], covered[verdict]))


def _meaning(
    reply: Reply,
    common: _Label,
    verdicts: dict[_Label, Reply],
    keywords: dict[_Label, _Label],
    *,
    denies: bool,
) -> _Label | None:
    """The solution's verdict that says the same, if the words show it. `denies` if any reply does."""
    if reply.words in verdicts:
        return reply.words
    # A word that every reply has names a verdict only beside its denial, as "prime" does.
    for words in (reply.words - common, *[reply.words] * (len(verdicts) == 2)):
        named = [verdict for verdict in verdicts if keywords[verdict] & words]
        if len(named) == 1:
            (verdict,) = named
            own = frozenset.intersection(*verdicts)
            if _denies(reply, keywords[verdict], common) == _denies(
                verdicts[verdict], keywords[verdict], own
            ):
                return verdict
            return next(other for other in verdicts if other != verdict) if len(verdicts) == 2 else None
    # The solution says "prime" and "not prime".
    if len(verdicts) != 2 or len(set(map(is_negated, verdicts))) < 2:
        return None
    shared = frozenset.intersection(*verdicts)
    subject = {word for word in shared if len(word) >= min(4, max(map(len, shared)))}
    subject -= {"number", "that", "your"} if denies else common
    is_bare = not shared and not any(keywords.values()) and bool(common)  # True or False, against a sentence.
    if is_bare and not reply.words - common - _NEGATIONS:
        subject = set(common)
    if subject & reply.words or (reply.words - common and reply.words - common <= _NEGATIONS | _AFFIRMATIONS):
        return next(
            verdict for verdict in verdicts if is_negated(verdict) == is_negated(reply.words - common)
        )
    return None


def _denies(reply: Reply, keywords: _Label, common: _Label) -> bool:
    """Whether a negation shares a clause with the keyword. "No, it is odd" does not deny "odd".

    A word that every reply has denies nothing: "no" may be short for "number".
    """
    clauses = (frozenset(map(word_of, tokens_in(text))) for text in _CLAUSE_END.split(reply.text))
    return any(is_negated(clause - common) for clause in clauses if clause & keywords)

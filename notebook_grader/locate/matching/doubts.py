"""Says which matches may be wrong, and which others the checks should try by running them.

A block is a *rival* for a question if the best alignment that gives it to that question is nearly as good as
the best of all.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nsmallest
from operator import itemgetter

from ...analysis.vocabulary import asks_for_prose
from ..cell_names import name_cells
from .align import unanswered
from .evidence import CLEAR_HEADING, SUPPORT, ItemScores, backs, leaders, strongest
from .items import NotebookItem
from .reference import QuestionIndex, question_of, slot_of
from .scorer import Scorer

Alternative = dict[int, int]
"""By cell, the question that it would answer."""

_RIVAL = 2.0
_MOST_RIVALLED = 3
_MAY_SWAP = 4.5
"""Two answers that both fail are worth a run on less evidence."""
_FIRM = 1.0
"""A block that would cost this much to move holds its question firmly, whatever else may belong there too."""
_RESEMBLES = 0.9
_MAY_ANSWER = "The code in {} belongs to no question, and may answer it."


@dataclass
class Doubts:
    by_question: dict[int, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    left_over: list[int] = field(default_factory=list)
    alternatives: list[Alternative] = field(default_factory=list)


def find_doubts(scorer: Scorer, pinned: Collection[int], in_prose: Collection[int]) -> Doubts:
    """`pinned` are cells. `in_prose` are the questions that have a written answer."""
    doubts, reference = Doubts(), scorer.reference
    answers: dict[int, list[NotebookItem]] = defaultdict(list)
    for item in scorer.items:
        for question in item.questions if item.block else ():
            answers[question].append(item)
    free = [i for i in scorer.regrets if i.block and (i.questions or not _is_given(scorer, i))]
    loose = [item for item in free if item.block and not item.questions and not item.block.is_setup]
    in_turn = set() if loose else _in_turn(scorer, answers, in_prose)
    rivals: dict[int, list[NotebookItem]] = {}
    for question in range(len(reference.questions)):
        own, why = answers[question], None
        if any(item.cell in pinned for item in own) or (not own and question in in_prose):
            continue
        rivals[question] = found = _rivals(scorer, question, free, () if own else loose)
        if not (own or found or slot_of(question) in scorer.headed):
            found += _last_try(scorer, answers[question - 1])
        unclaimed = [item.cell for item in found if not item.questions]
        if own:
            why = _doubt(scorer, question, own, [] if question in in_turn else found)
        elif unclaimed:
            why = _MAY_ANSWER.format(name_cells(unclaimed))
            doubts.left_over += unclaimed
        elif found:
            why = f"Its answer may be in {_cells(found)}, which went to another question."
        elif (
            question - 1 in in_prose
            and slot_of(question) not in scorer.headed
            and asks_for_prose(reference.questions[question].prompt)
        ):
            why = "Nothing marks its answer. It may be the text below the answer before it."
        if why:
            doubts.by_question[question] = why
    if reference.has_solution or reference.testers:  # Otherwise no run could tell a right answer.
        moves = [(scorer.regrets[i][slot_of(at)], {i.cell: at}) for at, own in rivals.items() for i in own]
        ranked = sorted([*_swaps(scorer, answers), *moves], key=itemgetter(0))
        doubts.alternatives = list({tuple(each.items()): each for _, each in ranked}.values())
    if doubts.left_over or not reference.has_solution:
        doubts.flags += _flag_stray(loose, scorer.items)
    return doubts


def preamble_doubts(
    preamble: Sequence[NotebookItem],
    items: Sequence[NotebookItem],
    reference: QuestionIndex,
    in_prose: Collection[int],
) -> Doubts:
    """For a notebook that sets its own questions, where only the code above them all is unaccounted for."""
    loose = [item for item in preamble if item.block and item.question is None and not item.block.is_setup]
    cells = [item.cell for item in loose]
    missing = [question for question in unanswered(items, reference) if question not in in_prose and cells]
    why = {question: _MAY_ANSWER.format(name_cells(cells)) for question in missing}
    return Doubts(why, _flag_stray(loose, items) if reference.questions else [], cells if missing else [])


def _in_turn(scorer: Scorer, answers: dict[int, list[NotebookItem]], in_prose: Collection[int]) -> set[int]:
    """The questions that order alone can be trusted for, as all have an answer and all come in order."""
    questions = scorer.reference.questions
    order = [item.question for item in scorer.regrets if item.block and item.question is not None]
    if order != sorted(order) or len(answers.keys() | set(in_prose)) < len(questions):
        return set()
    # Two answers that nothing speaks for, though their prompts could, may have changed places.
    bare = {
        at
        for at, own in answers.items()
        if questions[at].prompt
        and all(scorer.evidence[i].total().get(slot_of(at), 0) < SUPPORT / 2 for i in own)
    }
    return answers.keys() - (bare if len(bare) > 1 else set())


def _rivals(
    scorer: Scorer, question: int, free: list[NotebookItem], loose: Collection[NotebookItem]
) -> list[NotebookItem]:
    """The likeliest first. `loose` code needs less: it is enough that no heading gives it another place."""
    slot = slot_of(question)
    found, is_blank = [], not any(question in item.questions for item in free)
    for item in free:
        regrets = scorer.regrets[item]
        # A block answers one question, so it casts doubt only on the few that it fits best.
        is_near = regrets[slot] < _RIVAL and regrets[slot] <= nsmallest(_MOST_RIVALLED + 1, regrets[1::2])[-1]
        is_near |= bool(item.questions) and regrets[slot] < _FIRM / 2
        evidence = scorer.evidence[item]
        if (
            is_near or item in loose or (is_blank and _is_more_like(evidence, slot, item))
        ) and question not in item.questions:
            assert item.block is not None
            is_alike = evidence.content.get(slot, 0) >= _RESEMBLES
            # Loading the data may be the very task.
            if is_alike or (not item.block.is_setup and (is_near or not evidence.above)):
                found.append(item)
    return sorted(found, key=lambda item: scorer.regrets[item][slot])


def _last_try(scorer: Scorer, answer: list[NotebookItem]) -> list[NotebookItem]:
    """It defines the answer's function anew, which is also how a question that builds on this one starts."""
    defining = [item for item in answer if item.block and item.block.functions and item in scorer.regrets]
    names = [item.block.functions for item in defining if item.block]
    return defining[-1:] if any(earlier & names[-1] for earlier in names[:-1]) else []


def _swaps(scorer: Scorer, answers: dict[int, list[NotebookItem]]) -> Iterator[tuple[float, Alternative]]:
    """Two answers that may each be the other's. They rank ahead of the two moves that they combine."""
    costs = {question: _costs_of_moving(scorer, own) for question, own in answers.items()}
    pairs = {
        (min(question, other), max(question, other))
        for question, own in costs.items()
        for other in nsmallest(3, range(len(own)), key=own.__getitem__)
        if other != question and costs.get(other)
    }
    for first, second in sorted(pairs):
        here, there = ({i.cell: to for i in answers[at]} for at, to in ((first, second), (second, first)))
        if (
            cost := (costs[first][second] + costs[second][first]) / 2
        ) < _MAY_SWAP and not here.keys() & there:
            yield cost - _RIVAL / 2, here | there


def _costs_of_moving(scorer: Scorer, own: list[NotebookItem]) -> list[float]:
    """By question. Code that is more like another question's may have been given the wrong number."""
    costs = list(map(min, zip(*(scorer.regrets.get(item, ()) for item in own), strict=False)))
    for item in own if costs else ():
        for slot in leaders(scorer.evidence[item].content):
            if _is_more_like(scorer.evidence[item], slot, item):
                costs[slot] = min(costs[slot], _RIVAL)
    return costs[1::2]


def _is_more_like(evidence: ItemScores, slot: int, item: NotebookItem) -> bool:
    """Whether the item's code is plainly more like this slot's than like that of its own question."""
    own = 0 if item.question is None else evidence.content.get(slot_of(item.question), 0)
    return evidence.content.get(slot, 0) >= own + _RIVAL


def _doubt(scorer: Scorer, question: int, own: list[NotebookItem], rivals: list[NotebookItem]) -> str | None:
    slot, questions = slot_of(question), scorer.reference.questions
    for item in own:
        if item.also and not _is_tested_twice(scorer, item):
            ids = ", ".join(questions[other].id for other in sorted(item.questions)[:10])
            return f"Questions {ids} share {_cells([item])}, which could not be divided."
        evidence = scorer.evidence[item]
        is_headed = evidence.is_first and not evidence.is_trial and strongest(evidence.above) >= CLEAR_HEADING
        is_part = bool(item.section and item.section.path[1:])
        if is_headed and not is_part and item.question == question and evidence.above.get(slot, 0) < SUPPORT:
            where = _cells([item]).capitalize()
            return f"{where} stands under another heading, but appears to answer this question."
    evidence, block = scorer.evidence[own[0]], own[0].block
    if (
        block
        and block.first_line > 1
        and not (own[0].section or backs(evidence.above, slot) or evidence.names)
    ):
        return f"Nothing marks its answer: {_cells(own[:1])} was divided at line {block.first_line}."
    if rivals and not any(_is_firm(scorer.regrets[item], slot) for item in own if item in scorer.regrets):
        return f"Nothing marks its answer. It was taken to be {_cells(own)}, but may be {_cells(rivals[:1])}."
    return None


def _is_firm(regrets: Sequence[float], slot: int) -> bool:
    return min((*regrets[:slot], *regrets[slot + 1 :])) >= _FIRM


def _flag_stray(loose: list[NotebookItem], items: Sequence[NotebookItem]) -> list[str]:
    """What the answers build on is their set-up, whoever wrote it. Other loose code is flagged."""
    if not loose:
        return []
    needed = {name for item in items if item.block and item.questions for name in item.block.needs}
    stray = [item for item in loose if item.block and not item.block.defines & needed]
    return [f"The code in {_cells(stray)} was matched to no question."] if stray else []


def _is_given(scorer: Scorer, item: NotebookItem) -> bool:
    """Whether it is the instructor's code, or an edited copy of that."""
    content = scorer.evidence[item].content
    if item.block and scorer.reference.was_handed_out(item.block):
        return True
    return strongest(content) >= _RESEMBLES and all(question_of(s) is None for s in leaders(content, 0.6))


def _is_tested_twice(scorer: Scorer, item: NotebookItem) -> bool:
    """Code that compiles and that each question's tests name is no doubtful match."""
    if item.block is None or item.block.tree is None:
        return False
    return all(item.block.words.intersection(scorer.reference.questions[q].names) for q in item.also)


def _cells(items: Sequence[NotebookItem]) -> str:
    return name_cells(item.cell for item in items)

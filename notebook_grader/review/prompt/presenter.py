"""Makes the items of one submission: for each open answer, what a TA would have in front of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from ...errors import SubmissionError
from ...locate.answers import locate
from ...rubric.model import Rubric
from ...scoring.findings import Criterion, Findings, Observation
from ...scoring.grouping import answer_key
from ...scoring.score import score
from ...scoring.tree import tests_under
from ...submission.model import Segment, Submission
from ..guidance import Guidance, MarkedAnswer
from ..waiting import waiting_in
from .items import Charge, Item, filled
from .materials import Materials, earlier_code
from .pictures import small_png
from .replies import CriterionReply, ItemisedMark, ItemisedReview, ItemReply, PassOrFail, ReviewReply
from .saved_notebook import Shown
from .targets import Targets
from .work_text import WorkText, excerpt

_MOST_GOOD_RUNS = 16
_MOST_FAULTS = 8
_OUTPUT_PER_ANSWER = 1500
_LEAST_OUTPUT_PER_RUN = 200
_LONGEST_SOLUTION = 6000
_WITH_DEDUCTIONS: dict[type[ItemReply], type[ItemReply]] = {
    ReviewReply: ItemisedReview,
    CriterionReply: ItemisedMark,
}


class Presenter:
    def __init__(
        self, submission: Submission, rubric: Rubric, findings: Findings, guidance: Guidance | None = None
    ) -> None:
        self._submission, self._rubric, self._findings = submission, rubric, findings
        self._guidance = guidance or Guidance()
        self._materials, self._targets = Materials(rubric), Targets(submission, rubric)
        self._tests = {placed.id: placed.test for placed in rubric.tests}
        self.text = WorkText(submission, rubric, findings.language)

    def items(self) -> list[Item]:
        waiting = waiting_in(self._findings, self._guidance.marked)
        items = [self._review(question, seen) for question, seen in waiting.observations.items()]
        items += [self._mark({test: criterion}) for test, criterion in waiting.criteria.items()]
        # A question's unclear tests are about the same code, which is sent once.
        together: dict[object, dict[str, Criterion]] = defaultdict(dict)
        for test, criterion in waiting.unclear.items():
            together[criterion.question, self._tests[test].hidden][test] = criterion
        items += map(self._mark, together.values())
        return list(_numbered(items))

    def item(
        self, reply: type[ItemReply], question: str | None, asked: dict[str, Any], work: dict[str, Any]
    ) -> Item:
        """Without a rubric, what is asked comes from the notebook, so it travels with the student's work."""
        shown = self._targets.of(known) if (known := self._rubric.question(question)) else Shown()
        asked = asked | {"question_output": self.text.output(shown.text, _OUTPUT_PER_ANSWER)}
        if self._rubric.path is None:
            asked, work = {}, asked | work
        return Item(reply, question, filled(asked), filled(work), question_figures=shown.pictures)

    def prompt(self, question_id: str | None) -> str:
        question = self._rubric.question(question_id)
        prompt = question.prompt if question else "\n".join(each.prompt for each in self._rubric.questions)
        handed_out = "\n".join(self._targets.handed_out(question, "markdown") if question else ())
        prompt = "\n".join([prompt, *(line for line in handed_out.split("\n") if line.strip() not in prompt)])
        return (prompt if self._rubric.path else self.text.prose(prompt)).strip()

    def _review(self, question: str, seen: Observation) -> Item:
        faults = [fault.evidence for fault in seen.faults if not fault.evidence.hidden][:_MOST_FAULTS]
        runs = (*faults, *[run for run in seen.runs if not run.hidden][:_MOST_GOOD_RUNS])
        limit = max(_LEAST_OUTPUT_PER_RUN, _OUTPUT_PER_ANSWER // max(1, len(runs)))
        shown = self.text.runs(runs, seen.code, limit)
        for fault, summary in zip(faults, shown, strict=False):
            if fault.error is None:
                summary["known_wrong"] = True
        known = self._rubric.question(question)
        asked = {"question": self.prompt(question), "must_handle_bad_input": known and known.validates_input}
        earlier = self.text.code(self._earlier(seen.code))
        work = self._answer(question, seen.code, seen.prose) | {"earlier_code": earlier, "runs": shown}
        code = seen.code if seen.answer == "code" else ()
        item = replace(self.item(ReviewReply, question, asked, work), runs=runs, code=code)
        parts = (placed for placed in self._rubric.tests if placed.question == question)
        decided = [placed.id for placed in parts if placed.test.parameters.get("part") == "correctness"]
        return self._for_marking(replace(item, figures=_small(seen.figures)), decided, {})

    def _mark(self, criteria: dict[str, Criterion]) -> Item:
        tests, first = tuple(criteria), next(iter(criteria.values()))
        unclear = [self._findings.outcomes[test] for test in tests if test in self._findings.outcomes]

        def joined(field: str) -> str:
            return "\n".join(filter(None, dict.fromkeys(getattr(each, field) for each in criteria.values())))

        output, expected = joined("output"), joined("expected")
        work = self._answer(first.question, first.code, first.prose, comments=first.keeps_comments) | {
            "earlier_code": self.text.code(self._earlier(first.code)) if unclear else "",
            "output": self.text.output(output, 2 * _OUTPUT_PER_ANSWER, expected.split("\n")),
            "why_open": self.text.output("\n".join(dict.fromkeys(each.report for each in unclear)), 600),
        }
        is_binary = first.all_or_nothing or all(
            self._tests[t].parameters.get("all_or_nothing") for t in tests
        )
        reply = PassOrFail if is_binary else CriterionReply
        item = self.item(reply, first.question, {"question": self.prompt(first.question)}, work)
        item = replace(
            item,
            task=item.task | filled({"criterion": joined("text"), "pass_or_fail": is_binary}),
            tests=tests,
            private=self._tests[tests[0]].hidden,
            code=first.code,
            figures=_small(image for each in criteria.values() for image in each.figures),
        )
        secrets = {"mark_scheme": first.mark_scheme, "expected": excerpt(expected, _OUTPUT_PER_ANSWER)}
        drawn = _small(image for each in criteria.values() for image in each.expected_figures)
        item = self._for_marking(item, tests, secrets, drawn)
        # Feedback on code is in terms of that code, and a crash says too little of what the code would do.
        has_crashed = any(run.error for outcome in unclear for run in outcome.evidence)
        if first.question and (item.private or not first.code) and not has_crashed:
            cells = [segment.source for segment in first.code]
            return replace(item, group=answer_key(self._findings, self._rubric, first.question, cells).group)
        return item

    def _answer(
        self, question: str | None, segments: Sequence[Segment], prose: str, *, comments: bool = False
    ) -> dict[str, Any]:
        """The student's code with its starter lines named, and their text without the question's own."""
        code, given = self.text.code(segments, comments=comments), self._starter_lines(question)
        asked = {line.strip() for line in self.prompt(question).split("\n") if len(line.split()) > 3}
        own = "\n".join(line for line in prose.split("\n") if line.strip() not in asked).strip()
        return {
            "code": code,
            "starter_code": "\n".join(line for line in code.split("\n") if line.strip() in given),
            # An answer that picks one of the question's own options consists of such a line.
            "text": self.text.prose(own if own or code else prose),
        }

    def _starter_lines(self, question_id: str | None) -> set[str]:
        question = self._rubric.question(question_id)
        return self._materials.starter_lines(
            question_id, self._targets.handed_out(question, "code") if question else ()
        )

    def _earlier(self, code: Sequence[Segment]) -> list[Segment]:
        try:
            return earlier_code(locate(self._submission, self._rubric), code)
        except SubmissionError:
            return []

    def _for_marking(
        self, item: Item, tests: Sequence[str], secrets: dict[str, Any], figures: tuple[str, ...] = ()
    ) -> Item:
        """Add the deductions, and what only staff may see. `tests` are those whose points it decides."""
        plain, question = item, item.question
        if item.reply in _WITH_DEDUCTIONS and (charges := self._charges(question, tests)):
            listed = {"deductions": {str(number): each.text for number, each in enumerate(charges, 1)}}
            item = replace(item, reply=_WITH_DEDUCTIONS[item.reply], task=item.task | listed, charges=charges)
        if item.code:
            secrets = secrets | {"solution": excerpt(self._materials.solution(question), _LONGEST_SOLUTION)}
            figures = figures or self._materials.figures(question)
        examples = tuple(
            filled(asdict(each)) | {"percent": each.percent} for each in self._examples(question)
        )
        if not (filled(secrets) or figures or examples):
            return item
        return replace(
            item,
            task=item.task | filled(secrets),
            expected_figures=figures,
            examples=examples,
            private=True,
            hint=None if item.private else plain,
        )

    def _examples(self, question: str | None) -> Sequence[MarkedAnswer]:
        # Without a rubric, another notebook's question of the same number may ask something else.
        return self._guidance.examples.get(question or "", ()) if self._rubric.path else ()

    def _charges(self, question_id: str | None, tests: Sequence[str]) -> tuple[Charge, ...]:
        question = self._rubric.question(question_id)
        if question is None:
            return ()
        listed = self._guidance.deductions.get(question.id, question.deductions)
        shares = {each.text: each.share for each in listed if each.share}
        if not shares or not (decided := sum(self._worth.get(test, 0) for test in tests)):
            return ()
        whole = sum(
            self._worth.get(each.id, 0) for each in self._rubric.tests if each.question == question.id
        )
        return tuple(Charge(text, 100 * share * whole / decided) for text, share in shares.items())

    @cached_property
    def _worth(self) -> dict[str, float]:
        """The points of each test."""
        tree = score(self._submission, self._rubric, self._findings).result_tree
        return {test.id: test.max_points for _, _, test in tests_under(tree.base)} if tree else {}


def _small(figures: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(small_png(figure) or figure for figure in figures))


def _numbered(items: Sequence[Item]) -> Iterator[Item]:
    """Give each item its `repeat`."""
    seen: Counter[str] = Counter()
    for item in items:
        digest = item.digest()
        hint = item.hint and replace(item.hint, repeat=seen[digest])
        yield replace(item, repeat=seen[digest], hint=hint)
        seen[digest] += 1

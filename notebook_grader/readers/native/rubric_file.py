"""Reads the YAML or JSON rubric."""

from pathlib import Path
from typing import Any, TypeVar

from ...checks.builtin.code_check import CodeCheck
from ...checks.registry import check_types
from ...frozen import Frozen
from ...limits import Permissions
from ...rubric.criteria import CriteriaTree, Subject, Test, standard_review
from ...rubric.model import ListedDeduction, OtherSolution, Question, Rubric
from ..course_files import course_files, handout_file, other_solution, solution_file
from ..document import ListNode, MappingNode, Node, RubricSyntaxError, ScalarNode, typed
from .deadline import read_deadline
from .format import (
    CHILDREN,
    AcceptedAnswer,
    BaseEntry,
    ExtraEntry,
    Group,
    QuestionEntry,
    ReviewParameters,
    RubricEntry,
    SubjectEntry,
    TestEntry,
)
from .setup_file import read_setup
from .validation import fields_of, fitted, suggestion, unknown, values_for

Entry = TypeVar("Entry", bound=Frozen)
_WEB_TEMPLATES = ("api", "webdev", "web_dev")


def read_rubric(document: Node, path: Path) -> Rubric:
    root = _table(document, "a rubric, which starts with `questions:` or `base:`")
    return _Reader(root, path).rubric()


class _Reader:
    def __init__(self, root: MappingNode, path: Path) -> None:
        self._root, self._path = root, path
        self._is_bare_tree = "questions" not in root
        self._settings = self._entry(RubricEntry, root)
        self._questions: dict[str, tuple[Question, int]] = {}
        self._names: list[str] = []
        self._accepted: list[OtherSolution] = []

    def rubric(self) -> Rubric:
        root, settings, folder = self._root, self._settings, self._path.parent
        if settings.test_library in _WEB_TEMPLATES:
            advice = f"`{settings.test_library}` tests web projects, which cannot be graded here"
            raise RubricSyntaxError(root.line_of("test_library"), advice)
        questions = tuple(self._question(table) for table in _tables(root, "questions"))
        tree = CriteriaTree(
            base=self._base(questions), bonus=self._extra("bonus"), penalty=self._extra("penalty")
        )
        solution = solution_file(folder, _child(root, "solution"))
        points = round(sum(question.weight for question in questions), 9) if questions else 100
        return Rubric(
            title=settings.title or self._path.stem,
            path=self._path,
            tree=tree,
            questions=tuple(question for question, _ in self._questions.values()),
            max_points=points if settings.max_points is None else settings.max_points,
            solution=solution,
            handout_file=handout_file(folder, _child(root, "handout")),
            other_solutions=self._other_solutions(),
            files=course_files(self._path, solution, _child(root, "files")),
            kernel=settings.kernel,
            limits=settings.limits,
            deadline=read_deadline(settings, root),
            setup=read_setup(setup) if (setup := _child(root, "setup")) else {},
            allow=Permissions(
                network=settings.allow.network,
                gpu=settings.allow.gpu,
                read=tuple(folder / path.expanduser() for path in settings.allow.read),
                write=tuple(folder / path.expanduser() for path in settings.allow.write),
            ),
        )

    def _other_solutions(self) -> tuple[OtherSolution, ...]:
        line = self._root.line_of("other_solutions")
        notebooks = [other_solution(self._path.parent, name, line) for name in self._settings.other_solutions]
        if (notebooks or self._accepted) and not self._settings.solution:
            raise RubricSyntaxError(line, "add `solution`, which other accepted answers stand beside")
        return (*notebooks, *self._accepted)

    def _base(self, questions: tuple[Subject, ...]) -> Subject:
        node = _child(self._root, "base")
        if node is None:
            if not questions:
                raise RubricSyntaxError(
                    self._root.line_of("questions"), "add `questions`, with at least one question"
                )
            return Subject(name="base", subjects=questions)
        table = _table(node, "`base`, with `tests` or `subjects`")
        if questions and "subjects" in table:
            raise RubricSyntaxError(
                table.line_of("subjects"), "`questions` are the base's subjects: keep one of the two"
            )
        return self._subject("base", self._entry(BaseEntry, table), table, subjects=questions)

    def _extra(self, name: str) -> Subject | None:
        if (node := _child(self._root, name)) is None:
            return None
        table = _table(node, f"`{name}`, with a `weight` and `tests`")
        entry = self._entry(ExtraEntry, table)
        return self._subject(name, entry, table, weight=entry.weight)

    def _question(self, table: MappingNode) -> Subject:
        entry = self._entry(QuestionEntry, table)
        name = entry.id.strip()
        if earlier := self._questions.get(name.casefold()):
            raise RubricSyntaxError(
                table.line_of("id"), f"the id `{name}` is also on line {earlier[1]}: change one"
            )
        self._names = []
        has_tests = _tables(table, "tests") or _tables(table, "subjects")
        review = {} if has_tests else {"tests": standard_review(weights=self._settings.review.shares)}
        subject = self._subject(name, entry, table, weight=entry.points, question=name, **review)
        own_limits = entry.limits.model_dump(exclude_unset=True) if entry.limits else None
        if any(each.points > entry.points for each in entry.deductions):
            raise RubricSyntaxError(
                table.line_of("deductions"), f"a deduction takes off more than the {entry.points:g} `points`"
            )
        question = Question(
            id=name,
            prompt=entry.prompt.strip(),
            names=tuple(dict.fromkeys(self._names)),
            inputs=entry.inputs,
            validates_input=entry.validates_input,
            deductions=tuple(
                ListedDeduction(share=each.points / entry.points, text=each.text) for each in entry.deductions
            ),
            given_code=entry.given_code,
            given_text=entry.given_text,
            limits=self._settings.limits.model_copy(update=own_limits) if own_limits else None,
        )
        for number, accepted in enumerate(entry.also_accept, 1):
            answer = AcceptedAnswer(code=accepted) if isinstance(accepted, str) else accepted
            cells = (("code", answer.setup), ("code", answer.code))
            self._accepted.append(OtherSolution(name=f"Accepted answer {number}", question=name, cells=cells))
        self._questions[name.casefold()] = question, table.line_of("id")
        return subject

    def _subject(self, name: str, entry: Group, table: MappingNode, **given: Any) -> Subject:
        subjects = []
        for child in _tables(table, "subjects"):
            inner = self._entry(SubjectEntry, child)
            if not (inner_name := inner.name or inner.subject_name):
                raise RubricSyntaxError(child.line, "give this subject a `name`")
            subjects.append(self._subject(inner_name, inner, child, weight=inner.weight))
        tests = [test for child in _tables(table, "tests") for test in self._tests(child)]
        values = {"name": name, "tests": tests, "subjects_weight": entry.subjects_weight} | given
        return fitted(Subject, table, values | {"subjects": subjects or given.get("subjects", ())})

    def _tests(self, table: MappingNode) -> tuple[Test, ...]:
        common = fields_of(TestEntry)
        entry = fitted(TestEntry, _part(table, {key: table[key] for key in table if key in common}))
        given = _listed_parameters(table) | {k: table[k] for k in table if k not in (*common, "parameters")}
        kind = entry.type or entry.name
        if self._path.suffix.lower() == ".json" and (own := check_types().get(kind)):
            given = {k: v for k, v in given.items() if not self._is_note(k, v, [*fields_of(own), *common])}
        parameters = _part(table, given)
        if kind == "review":
            review = fitted(ReviewParameters, parameters, values_for(ReviewParameters, parameters, common))
            parts = standard_review(entry.weight, (review.weights or self._settings.review).shares)
            return tuple(part.model_copy(update={"hidden": entry.hidden}) for part in parts)
        if kind not in check_types():
            known = sorted({"review", *check_types()})
            if not kind:
                raise RubricSyntaxError(table.line, f"give this test a `type`: one of {', '.join(known)}")
            raise unknown(table.line_of("type" if entry.type else "name"), "test type", kind, known)
        values = values_for(check_types()[kind], parameters, common)
        check = fitted(check_types()[kind], parameters, values)
        if isinstance(check, CodeCheck) and self._is_python and (problem := check.python_problem()):
            raise RubricSyntaxError(parameters.line_of(check.source_key), f"`{check.source_key}`: {problem}")
        self._names += check.names()
        name = entry.name or (kind if entry.hidden else _name_of(kind, values))
        file = None if entry.file == "all" else entry.file
        return (
            Test(
                name=name, type=kind, weight=entry.weight, hidden=entry.hidden, file=file, parameters=values
            ),
        )

    @property
    def _is_python(self) -> bool:
        return "py" in (self._settings.kernel or "python").lower()

    def _entry(self, model: type[Entry], table: MappingNode) -> Entry:
        known = [*fields_of(model), *CHILDREN[model]]
        own = {key: node for key, node in table.items() if key not in CHILDREN[model]}
        kept = _part(table, {key: node for key, node in own.items() if not self._is_note(key, node, known)})
        return fitted(model, kept, values_for(model, kept, CHILDREN[model]))

    def _is_note(self, key: str, node: Node, known: list[str]) -> bool:
        """Drops unknown keys that hold only text: other graders' criteria keep notes under any key."""
        is_foreign = self._is_bare_tree and key not in known and not suggestion(key, known)
        return (
            is_foreign and isinstance(node, ScalarNode) and (not node.plain or isinstance(typed(node), str))
        )


def _name_of(kind: str, values: dict[str, Any]) -> str:
    """Names an unnamed test, so that it differs from its siblings."""
    detail = values.get("call") or values.get("inputs")
    text = ", ".join(map(str, detail)) if isinstance(detail, list) else str(detail or "").strip()
    return f"{kind}: {text}" if text and len(text) <= 60 and "\n" not in text else kind


def _listed_parameters(test: MappingNode) -> dict[ScalarNode, Node]:
    """`parameters: [{name, value}]`, where the last of a name wins, or `parameters: {name: value}`."""
    if isinstance(node := _child(test, "parameters"), MappingNode):
        return dict(node)
    listed = {}
    for pair in _tables(test, "parameters"):
        name, value = pair.get(ScalarNode("name")), pair.get(ScalarNode("value"))
        if not isinstance(name, ScalarNode) or value is None:
            raise RubricSyntaxError(pair.line, "give each parameter a `name` and a `value`")
        listed[name] = value
    return listed


def _child(table: MappingNode, key: str) -> Node | None:
    node = table.get(ScalarNode(key))
    return None if isinstance(node, ScalarNode) and node.is_null else node


def _table(node: Node, what: str) -> MappingNode:
    if not isinstance(node, MappingNode):
        raise RubricSyntaxError(node.line, f"write keys and values here, for {what}")
    return node


def _tables(table: MappingNode, key: str) -> list[MappingNode]:
    node = _child(table, key)
    if node is not None and not isinstance(node, ListNode):
        raise RubricSyntaxError(
            table.line_of(key), f"`{key}`: give it a list, where each entry starts with `- `"
        )
    return [_table(item, f"one of the {key}") for item in node or ()]


def _part(table: MappingNode, items: dict[ScalarNode, Node]) -> MappingNode:
    part = MappingNode(items)
    part.line = table.line
    return part

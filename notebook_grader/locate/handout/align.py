"""Lays a submission over the handout that it was made from, whatever was done to its cells."""

from collections import defaultdict

from ...rubric.handout import Handout
from ...submission.handout_cells import key_of, names_defined, without_markup
from ...submission.model import Answer, Cell, Layout, Notebook, Segment
from ..cell_names import name_cells
from .check_calls import units_by_checks
from .overlay import HandoutOverlay
from .running_order import Unit, mend_order
from .slot import HandoutSlot
from .split_cells import as_code, joined


def align_with_handout(notebook: Notebook, handout: Handout) -> Layout:
    cells = tuple(
        cell.model_copy(update={"source": ""}) if _is_ignored(cell) else cell for cell in notebook.cells
    )
    prose: dict[str, list[Cell]] = defaultdict(list)
    if handout.only_tests:
        units, repairs, doubts = units_by_checks(cells, handout), [], {}
    else:
        sharing = HandoutOverlay(cells, handout)
        repairs, doubts = sharing.repairs, _doubts(sharing.slots)
        units = [Unit(cell.source, cell.index) for cell in sharing.opening if cell.kind == "code"]
        for slot in sharing.slots:
            units += _units(slot, notebook, prose)
    if any(unit.is_loose for unit in units):
        units, early = mend_order(units)
        if moved := [unit.cell for unit in early if unit.cell is not None]:
            repairs.append(f"{name_cells(moved).capitalize()} ran early, before the code that needs it.")
    segments: list[Segment] = []
    tested_at: dict[str, int] = {}
    tested = {question for unit in units if unit.is_test for question in unit.questions}
    for unit in units:
        if unit.is_test:
            tested_at |= dict.fromkeys(unit.questions, len(segments))
        elif unit.source.strip():
            # Starter code is no answer for a person to mark.
            own = [q for q in unit.questions if q in tested or not unit.is_stub]
            segments.append(
                Segment(
                    cell=unit.cell,
                    first_line=unit.first_line,
                    source=unit.source,
                    question=own[0] if own else None,
                    also=tuple(own[1:]),
                )
            )
    return Layout(
        kernel=handout.kernel or notebook.kernel,
        language=handout.language,
        segments=tuple(segments),
        answers={
            question: Answer(
                prose="\n\n".join(without_markup(cell.source) for cell in prose[question]),
                prose_cells=tuple(cell.index for cell in prose[question]),
                doubt=doubts.get(question),
            )
            for question in handout.questions
        },
        flags=tuple(dict.fromkeys(repairs)),
        handout=handout,
        tested_at=tested_at,
    )


def blank_layout(handout: Handout) -> Layout:
    cells = (
        Cell(
            index=index,
            kind=cell.kind,
            source=cell.source,
            metadata={"nbgrader": {"grade_id": cell.key, "solution": cell.role == "answer"}},
        )
        for index, cell in enumerate(handout.cells)
    )
    return align_with_handout(Notebook(cells=tuple(cells)), handout)


def _is_ignored(cell: Cell) -> bool:
    """Otter lets a cell be kept out of grading."""
    tags, own = cell.metadata.get("tags"), cell.metadata.get("otter")
    return (isinstance(tags, list) and "otter_ignore" in tags) or (
        isinstance(own, dict) and bool(own.get("ignore"))
    )


def _units(slot: HandoutSlot, notebook: Notebook, prose: dict[str, list[Cell]]) -> list[Unit]:
    given, anchor = slot.given, slot.anchor
    units = []
    own = list(slot.added)
    if given.role == "test":
        units.append(Unit(questions=given.questions, is_test=True, tested_names=given.names))
    elif given.role == "locked" and given.kind == "code":
        units.append(Unit(given.source, anchor.index if anchor and anchor.source == given.source else None))
    elif anchor and (given.role == "answer" or given.kind == "code"):
        own.append(anchor)
    elif given.role == "plain" and given.kind == "code" and _is_missed(given.source, notebook):
        units.append(Unit(given.source))
    questions = given.questions if slot.takes_answers else ()
    code = []
    for cell in sorted(own, key=lambda cell: cell.index):
        # A cell whose type was changed is taken for what it was handed out as.
        is_copy = cell is anchor or (given.key is not None and key_of(cell) == given.key)
        if cell.kind == "code" and (given.kind == "code" or not is_copy):
            code.append(cell)
        elif is_copy and given.kind == "code" and (retyped := as_code(cell)):
            code.append(retyped)
        elif not slot.is_untouched(cell):
            for question in questions:
                prose[question].append(cell)
    for cell in joined(code):
        is_stub = given.role == "answer" and slot.is_untouched(cell)
        is_loose = slot.is_moved or anchor is None or cell.index != anchor.index
        is_answer = is_loose and bool(questions) and not given.names.isdisjoint(names_defined(cell.source))
        units.append(
            Unit(
                cell.source,
                cell.index,
                questions=questions,
                is_loose=is_loose,
                is_answer=is_answer,
                is_stub=is_stub,
            )
        )
    return units


def _is_missed(source: str, notebook: Notebook) -> bool:
    """Whether a given cell that is gone defined something that nothing else does."""
    lost = names_defined(source) | ({"*"} if "import *" in source else set())
    for cell in notebook.cells:
        if lost and cell.kind == "code":
            lost -= names_defined(cell.source) | ({"*"} if source.strip() in cell.source else set())
    return bool(lost)


def _doubts(slots: list[HandoutSlot]) -> dict[str, str]:
    """Why finding no answer to a question may not mean that there is none."""
    answered = {q for slot in slots if slot.takes_answers and not slot.is_empty for q in slot.given.questions}
    tested = {q for slot in slots if slot.given.role == "test" for q in slot.given.questions}
    present = {q for slot in slots if slot.anchor for q in slot.given.questions}
    stray = [cell for slot in slots if not slot.takes_answers for cell in slot.added]
    doubts = {}
    for position, slot in enumerate(slots):
        if not slot.takes_answers:
            continue
        is_asked = position > 0 and slots[position - 1].anchor and slots[position - 1].given.kind != "code"
        for question in set(slot.given.questions) - answered:
            elsewhere = [cell.index for cell in stray if cell.kind == slot.given.kind]
            if question not in present and not is_asked:
                doubts[question] = "The notebook has none of this question's cells. Is it an older handout?"
            elif slot.given.role == "task":
                doubts[question] = "Nothing follows this task, which may be done anywhere in the notebook."
            elif elsewhere and slot.anchor is None and question not in tested:
                doubts[question] = (
                    f"Its answer cell is gone, and {name_cells(elsewhere)} answers nothing else."
                )
    return doubts

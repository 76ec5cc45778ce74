"""The request for a batch of items, the same for every provider."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..providers.base import Request, Tool, compact
from .items import MAX_ANSWER_CHARACTERS, Item, filled
from .replies import Proposal, batch_schema
from .wording import DRAFTING, FIELDS, GENERAL, KINDS

MAX_FIGURES = 12
_BATCH_CHARACTERS = 40_000
_BATCH_ITEMS = 20
_FIGURE_BYTES = 15_000_000
_THINKING_TOKENS = 4096

RUN_TOOL = Tool(
    name="run_notebook_cell",
    description="Run an answer again, typing these valid lines at input(), to show a suspected fault.",
    parameters={
        "type": "object",
        "properties": {
            "cell": {"type": "integer"},
            "inputs": {"type": "array", "items": {"type": "string"}},
            "item": {"type": "string", "description": "Needed if two items share the cell."},
        },
        "required": ["cell", "inputs"],
    },
)


def named(items: Iterable[Item]) -> dict[str, Item]:
    """Names each item by its position, because a question's id can come from the student."""
    return {f"item{position}": item for position, item in enumerate(items, 1)}


def request_for(items: Sequence[Item]) -> Request:
    """Builds one request. What the whole class shares comes first, so that a provider can cache it."""
    batch = named(items)
    images = list(dict.fromkeys(image for item in items for image in item.images))
    tasks, work = {}, {}
    for name, item in batch.items():
        own, shown, expected = (
            [images.index(image) + 1 for image in each]
            for each in (item.figures, item.question_figures, item.expected_figures)
        )
        targets = filled({"question_figures": shown, "expected_figures": expected})
        tasks[name] = {"do": KINDS[item.reply][0], **item.task, **targets}
        cell = {"cell": item.code[0].cell} if _reads_input(item) else {}
        work[name] = cell | item.work | filled({"figures": own, "marked_by_ta": list(item.examples)})
    rules = dict.fromkeys(text for kind, (_, text) in KINDS.items() if any(i.reply is kind for i in items))
    used = set(_keys([tasks, work]))
    legend = "\n".join(f"{field}: {meaning}." for field, meaning in FIELDS.items() if field in used)
    return Request(
        instructions="\n\n".join(
            filter(None, [_opening(items[0]), *rules, legend, f"TASKS\n{compact(tasks)}"])
        ),
        work=compact(work),
        schema=batch_schema({name: item.reply for name, item in batch.items()}),
        images=tuple(images),
        tool=RUN_TOOL if any(map(_reads_input, items)) else None,
        max_output_tokens=_THINKING_TOKENS + sum(item.reply.tokens for item in items),
    )


def wording(item: Item) -> str:
    """What a verdict depends on besides the item and the model."""
    return compact([_opening(item), KINDS[item.reply], FIELDS, vars(RUN_TOOL), list(item.reply.model_fields)])


def too_large(item: Item) -> str | None:
    """Why the item is not sent, if it is over a limit. It is not cut, as a part would pass for the whole."""
    if len(item.text) > MAX_ANSWER_CHARACTERS:
        return f"An answer is over the limit of {MAX_ANSWER_CHARACTERS:,} characters: mark it by hand."
    if not _figures_fit([item]):
        return (
            f"An answer is over the limit of {MAX_FIGURES} figures or {_FIGURE_BYTES // 10**6} MB of them: "
            "mark it by hand."
        )
    return None


def batches(items: Sequence[Item]) -> Iterator[list[Item]]:
    """As few as fit, with secret tasks apart from the rest. No item is sent twice, so cost is linear."""
    for private in (False, True):
        batch: list[Item] = []
        for item in (item for item in items if item.private == private):
            if batch and not _fits([*batch, item]):
                yield batch
                batch = []
            batch.append(item)
        if batch:
            yield batch


def _opening(item: Item) -> str:
    return DRAFTING if item.reply is Proposal else GENERAL


def _fits(batch: Sequence[Item]) -> bool:
    characters = sum(len(compact([item.task, item.work, item.examples])) for item in batch)
    return len(batch) <= _BATCH_ITEMS and characters <= _BATCH_CHARACTERS and _figures_fit(batch)


def _figures_fit(batch: Sequence[Item]) -> bool:
    figures = {figure for item in batch for figure in item.images}
    return len(figures) <= MAX_FIGURES and sum(map(len, figures)) <= _FIGURE_BYTES


def _reads_input(item: Item) -> bool:
    if item.tests or not item.code:
        return False
    return any(run.inputs for run in item.runs) or "input(" in item.work.get("code", "")


def _keys(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        yield from data
    if isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from _keys(value)

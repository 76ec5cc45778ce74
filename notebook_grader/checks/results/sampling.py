"""Runs an answer again in a trial, under other seeds if need be, and asks the runner about what it made."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from ...runner.effects import Figure
from ...runner.guest.protocol import RECORDER
from ...runner.steps import Run, Step
from ...submission.model import Segment
from ..context import Context
from .answer_effects import AnswerEffects

SEED = re.compile(
    r"(\b(?:seed|manual_seed|default_rng|RandomState|Random)\(|\b(?:random_state|seed) *= *)(\d+)\b"
)


def recorder_step(call: str) -> Step:
    return Step(kind="value", source=f"{RECORDER}.{call}")


def predict_step(code: str, probe: Any) -> Step:
    """For all the models that the code names."""
    arguments = json.dumps([sorted(set(re.findall(r"[^\W\d]\w*", code))), *probe])
    return recorder_step(f"reruns.predict(*__import__('json').loads({arguments!r}))")


def picture_of(context: Context, figure: Figure) -> str | None:
    picture = context.trial([recorder_step(f"picture({figure.number})")])[0].value
    return picture if isinstance(picture, str) and re.fullmatch(r"[A-Za-z0-9+/=]+", picture) else None


def own_cells(context: Context) -> list[Step]:
    """The question's cells, without those of no question that stand between them."""
    return [step for step in context.program if any(step.source == own.source for own in context.segments)]


def run_answer(
    context: Context, cells: Sequence[Step], last: Step | None = None, first: Sequence[Step] = ()
) -> AnswerEffects:
    """The value of `last` comes back in place of predictions."""
    runs = context.trial([*first, *cells, *([last] if last else [])], keep_going=True)
    return _effects(cells, runs[len(first) :])


def _effects(cells: Sequence[Step], runs: Sequence[Run]) -> AnswerEffects:
    segments = [Segment(cell=step.cell, first_line=step.first_line, source=step.source) for step in cells]
    predictions = runs[len(cells)].value if runs[len(cells) :] else None
    return AnswerEffects(list(zip(segments, runs, strict=False)), predictions)


def sample(context: Context, seeds: Iterable[int], probe: Any = None) -> list[AnswerEffects]:
    """On the state before the question. A seed in the code is replaced too, unless the question states it."""
    prompt = context.prompt
    program = own_cells(context)
    last = [predict_step("\n".join(step.source for step in program), probe)] if probe else []
    steps: list[Step] = []
    for seed in seeds:
        cells = [step.model_copy(update={"source": _reseeded(step.source, seed, prompt)}) for step in program]
        steps += [recorder_step(f"reruns.restart({seed + 1})"), *cells, *last]
    runs, length = context.trial(steps, keep_going=True), 1 + len(program) + len(last)
    return [_effects(program, runs[start + 1 : start + length]) for start in range(0, len(runs), length)]


def _reseeded(source: str, seed: int, prompt: str) -> str:
    def other(found: re.Match[str]) -> str:
        return found[0] if re.search(rf"\b{found[2]}\b", prompt) else f"{found[1]}{seed + 1}"

    return SEED.sub(other, source)

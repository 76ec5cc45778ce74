"""Runs, put as a student can read them."""

import ast
from collections.abc import Sequence

from ...runner.steps import Run
from ...scoring.findings import Evidence, Turn

SHOWN_CHARACTERS = 2000
_SHOWN_TURNS = 30


def shorten(text: str, limit: int = SHOWN_CHARACTERS) -> str:
    """Keep both ends: the start says what it is, and the answer is usually last."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]} … {text[-(limit // 2) :]}"


def statement_at(source: str, tree: ast.AST, line: int | None) -> str:
    """The innermost statement on that line, as one short line of text."""
    around = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.stmt) and node.lineno <= (line or 0) <= (node.end_lineno or 0)
    ]
    text = ast.get_source_segment(source, around[-1]) if around else None
    return shorten(" ".join((text or "").split()), 200)


def evidence_of(runs: Sequence[Run], *, call: str | None = None) -> Evidence:
    """The runs of one trial as one piece of evidence, with the first crash among them."""
    error = next((run.error for run in runs if run.ending == "error" or run.fatal), None)
    place = error.stack[-1] if error and error.stack else None
    has_line = all(run.error.is_located for run in runs if run.error and run.ending == "error")
    output = "".join(run.output for run in runs)
    # How far it got before the clock stopped it differs from run to run.
    is_cut_short = any(run.ending == "timeout" for run in runs) and len(output) > SHOWN_CHARACTERS
    return Evidence(
        inputs=tuple(answer for run in runs for answer in run.inputs),
        call=call,
        output=f"{output[: SHOWN_CHARACTERS // 2]} …" if is_cut_short else shorten(output),
        dialogue=() if is_cut_short else _dialogue(runs),
        error=error.type if error else None,
        message=shorten(error.message, 500) if error else None,
        expected=error.expected if error else None,
        got=error.got if error else None,
        cell=place.cell if place else None,
        line=place.line if place and has_line else None,
        out_of_inputs=any(run.ending == "out_of_inputs" for run in runs),
    )


def _dialogue(runs: Sequence[Run]) -> tuple[Turn, ...]:
    """The runs as they would look on screen. Empty if nothing was typed, or too much to follow."""
    if not 0 < sum(len(run.exchanges) for run in runs) <= _SHOWN_TURNS:
        return ()
    turns, printed = [], ""
    for run in runs:
        start = 0
        for exchange in run.exchanges:
            printed += run.output[start : exchange.position] + exchange.prompt.text
            turns.append(Turn(output=shorten(printed, 500), typed=shorten(exchange.answer, 200)))
            start, printed = exchange.position, ""
        printed += run.output[start:]
    return (*turns, Turn(output=shorten(printed))) if printed else tuple(turns)

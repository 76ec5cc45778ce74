"""Records what a cell does, as objects: what it displays, prints, stores, draws and writes."""

from __future__ import annotations

import ast
import builtins
from collections import deque
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from . import figures, reruns, written_files
from .effect_sites import EffectSite, mark_sites
from .protocol import RECORDER
from .values import encode
from .wire import Message

_MOST_EFFECTS = 200
_MOST_REPEATS = 1000
_MOST_WATCHED = 10_000
_MOST_MARKS = 1_000_000
_FIGURES_KEPT = 40


def _identities(value: Any) -> list[int] | None:
    """Enough to tell whether a plain container has changed, with no call of student code."""
    if type(value) not in (list, set, dict) or len(value) > _MOST_WATCHED:
        return None
    return [*map(id, value), *map(id, value.values() if isinstance(value, dict) else ())]


class Recorder:
    """It stands among the shell's AST transformers, and does nothing until a step asks for effects."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._step: Message | None = None
        self._sites: list[EffectSite] = []
        self._displayed: list[Any] = []
        self._containers: dict[str, tuple[EffectSite, list[int]]] = {}
        """The lists, sets and dicts that the cell names, with their items before it ran."""
        self._files: dict[str, Any] = {}
        self._drawn: deque[tuple[int, Any]] = deque(maxlen=_FIGURES_KEPT)
        self.reruns = reruns.Reruns(shell.user_ns)
        shell.ast_transformers.append(self)
        setattr(builtins, RECORDER, self)
        format_for_display = shell.display_formatter.format

        def format_and_keep(value: Any, *arguments: Any, **options: Any) -> Any:
            if self._step:
                self._displayed.append(value)
            return format_for_display(value, *arguments, **options)

        shell.display_formatter.format = format_and_keep

    def begin(self, step: Message) -> None:
        self._step = step if step["effects"] and step["kind"] == "cell" else None
        self._sites, self._displayed, self._containers = [], [], {}
        self._files = written_files.listing() if self._step and step["effects"]["files"] else {}

    @property
    def is_idle(self) -> bool:
        return self._step is None

    def visit(self, tree: ast.AST) -> Any:
        if self._step:
            self.follow(mark_sites(tree, first=len(self._sites)))
        return tree

    def follow(self, marked: Message) -> None:
        """Get ready for code that `mark_sites` has rewritten."""
        self._sites += [EffectSite(*site) for site in marked["sites"]]
        for name, line in marked["names"].items():
            if (items := _identities(self._shell.user_ns.get(name))) is not None:
                self._containers[name] = EffectSite("changed", line, name, name), items

    def __call__(self, site: int, value: Any) -> Any:
        if site < len(self._sites) and len(self._sites[site].values) < _MOST_REPEATS:
            self._sites[site].values.append(value)
        return value

    def picture(self, number: int) -> str | None:
        """A recorded figure as a PNG image. Drawing is slow, so it is done only for evidence."""
        return next((figures.as_png(figure) for known, figure in self._drawn if known == number), None)

    def end(self, stopped_at: int | None, blank_lines: int) -> list[Message]:
        """`stopped_at` is the line at which the cell failed. IPython dropped its leading `blank_lines`."""
        step, self._step = self._step, None
        if not step:
            return []
        room = step["effects"]["parts"]
        drawn = {id(figure): figure for value in self._displayed for figure in figures.shown_by(value)}
        found: list[Message] = []
        encoded: dict[int, Any] = {}
        results = list(self._values(stopped_at))[-_MOST_EFFECTS:]
        for site, value in results:
            if own := figures.shown_by(value):
                drawn.update({id(figure): figure for figure in own})
                continue
            if id(value) not in encoded:
                encoded[id(value)] = _encoded(value, room)
            place = {
                "how": site.how,
                "line": site.line + blank_lines,
                "source": site.source,
                "name": site.name,
            }
            found.append({**place, **encoded[id(value)]})
        found += self._figures(list(drawn.values())[-_FIGURES_KEPT:])
        if step["effects"]["files"]:
            written = written_files.read_changed(self._files)
            found += [
                {"how": "written", "name": name, **_encoded(content, room)} for name, content in written
            ]
        self._sites, self._displayed = [], []
        return found

    def _values(self, stopped_at: int | None) -> Iterator[tuple[EffectSite, Any]]:
        names = self._shell.user_ns
        reached = [site for site in self._sites if site.values or not stopped_at or site.line < stopped_at]
        for before, site in zip([None, *reached], reached):
            # A method that returns nothing, such as `sort`, or the object itself, such as `fit`, changed it.
            if site.how == "called" and before and before.values and site.name in names:
                is_change = before.values[-1] is None or before.values[-1] is names[site.name]
                site.how = "changed" if is_change else site.how
        known = {site.name for site in reached if site.how in ("stored", "changed")}
        reached += [
            site
            for name, (site, items) in self._containers.items()
            if name not in known and _identities(names.get(name)) != items
        ]
        last = {site.name: site for site in reached if site.how in ("stored", "changed")}
        stored = {site.name for site in reached if site.how == "stored"}
        for site in reached:
            if site.how == "described":  # `info` returns nothing, but prints a table's size.
                site.how, site.source = "printed", f"{site.source}.info()"
                site.values = [table.shape for table in site.values if hasattr(type(table), "shape")]
            if last.get(site.name) is site and site.name in names:
                site.how, site.values = "stored" if site.name in stored else "changed", [names[site.name]]
            values = [
                v for v in site.values if v is not None and not isinstance(v, (ModuleType, FunctionType))
            ]
            if values:
                yield site, values[0] if len(values) == 1 else values

    def _figures(self, drawn: list[Any]) -> Iterator[Message]:
        room = _MOST_MARKS
        for figure in drawn:
            number = next((known for known, kept in self._drawn if kept is figure), None)
            if number is None:
                number = self._drawn[-1][0] + 1 if self._drawn else 0
                self._drawn.append((number, figure))
            data = figures.as_data(figure) if room > 0 else figures.UNKNOWN
            room -= sum(len(layer.get("y", ())) for panel in data["panels"] for layer in panel["layers"])
            yield {"how": "drawn", "figure": {"number": number, **data}}


def _encoded(value: Any, room: int) -> Message:
    """A value that cannot be read counts as one of an unknown type, and costs no other its place."""
    try:
        is_model = hasattr(type(value), "predict") and "n_features_in_" in dir(value)
        return {"value": encode(value, room, consumes=False), "is_model": is_model}
    except Exception:
        return {"value": {"opaque": [type(value).__name__, "..."]}}

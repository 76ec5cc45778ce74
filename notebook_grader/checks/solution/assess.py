"""Finds the answer's function or class for some cases, and how well it does on them."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...analysis.prompt_words import is_named
from ...analysis.scopes import used_names
from ...inputs.definitions import accepts, definitions, parameter_names, sources_of, texts_in
from ...runner.steps import Run, Step
from ..context import Context
from ..names import last_binding
from .case import Case, Tried, in_turn, size
from .coverage import lines_of, names_on, unused
from .credit import Assessment, Shortfall
from .helpers import stand_ins
from .judging import Judge, JudgedCase
from .members import Renaming, is_spelling, renamings
from .question import code_so_far
from .readings import Reading, arguments_of, other_orders, other_readings, regrouped
from .run_cases import in_one_step, probe, try_cases
from .suite import Suite

_MOST_CANDIDATES = 4
_PROBES = 3
_MOST_TRACED = 6


@dataclass(frozen=True)
class Assessor:
    context: Context
    judge: Judge
    suite: Suite

    def as_written(self, cases: Sequence[Case], setup: Sequence[Step] = ()) -> Assessment:
        groups = defaultdict(list)
        for case in cases:
            groups[case.raises, case.shows_an_argument].append(case)
        if len(groups) == 1 and (together := in_one_step(self.context, cases, setup)):
            found = self.judged(together)
            return found if found.agrees else self._traced(found, setup)
        tried: Tried = {}
        for group in groups.values():
            tried |= try_cases(self.context, group, setup)
        return self.judged(tried)

    def _traced(self, found: Assessment, setup: Sequence[Step]) -> Assessment:
        """A few failing and passing cases are run again one by one, to see which lines each reaches."""
        ranked = sorted(found.judged, key=lambda item: (not item.case.example, size(item.case)))
        sample = in_turn(
            in_turn(ranked, lambda item: item.case.kind), lambda item: item.likeness, _MOST_TRACED
        )
        alone = probe(self.context, [item.case for item in sample], setup)

        def traced(item: JudgedCase) -> JudgedCase:
            [run] = item.runs
            own = alone[item.case][-1] if item.case in alone else Run(ending="ok")
            return replace(item, runs=[run.model_copy(update={"arcs": own.arcs, "output": own.output})])

        return replace(found, judged=list(map(traced, found.judged)), reached=lines_of(found.judged))

    def judged(self, tried: Tried) -> Assessment:
        subjects: dict[str, Tried] = defaultdict(dict)
        for case, runs in tried.items():
            subjects[case.subject][case] = runs
        judged = [item for group in subjects.values() for item in self.judge.all(group)]
        if item := next((item for item in judged if item.misdelivery and item.likeness == "same"), None):
            asked = "print it" if item.case.prints is not None else "return the value"
            report = f"`{item.case.function}` {item.misdelivery}, but the question asks you to {asked}."
            return Assessment(judged, (Shortfall(0.5, report),))
        return Assessment(judged)

    def best(self, cases: Sequence[Case]) -> Assessment:
        """For the cases of one function: its kindest fair reading, with what that falls short in."""
        wanted, best = cases[0].function, None
        for name, is_sure in self._candidates(cases):
            found = self._with_own_members(name, cases)
            is_offered = self.judge.settings.any_name or is_named(name, self.context.prompt)
            if not (is_offered or is_spelling(((wanted, name),))):
                if found.rank[0] < 0.5:
                    continue
                misnamed = Shortfall(0.75, f"`{wanted}` is not defined: the answer calls it `{name}`.")
                found = replace(found, shortfalls=(misnamed, *found.shortfalls))
            if (is_sure or found.agrees) and (best is None or found.rank > best.rank):
                best = found
            if found.agrees:
                break
        return self._with_techniques(best or self.as_written(cases))

    def _candidates(self, cases: Sequence[Case]) -> Iterator[tuple[str, bool]]:
        """The names that the answer may go by, and whether each is surely meant for this question."""
        wanted, layout = cases[0].function, self.context.layout
        any_name = self.judge.settings.any_name
        if last_binding(layout.segments, wanted):
            is_own = not any_name or last_binding(self.context.segments, wanted) or not self.context.segments
            yield wanted, bool(is_own)
            if not any_name and (last_binding(self.context.segments, wanted) or not self.context.segments):
                return
        passed, is_class = arguments_of(cases[0]), bool(cases[0].member)
        counts = {len(passed), len(regrouped(passed) if self.judge.settings.any_parameters else passed)}
        taken = {case.function for case in self.suite.cases}
        taken |= set(self.context.question.names if self.context.question else ())
        taken |= {helper.name for helper in self.suite.helpers} - definitions(self.context.segments).keys()
        unclaimed = [segment for segment in layout.segments if segment.question is None and any_name]
        for segments, is_sure in ((self.context.segments, True), (unclaimed, False)):
            defined = definitions(segments)
            helpers = {used for name, node in defined.items() for used in used_names(node) - {name}}
            fitting = [
                name
                for name, node in reversed(defined.items())
                if name not in taken and isinstance(node, ast.ClassDef) == is_class
                if any(accepts(node, count) for count in counts)
            ]
            fitting.sort(key=lambda n: (not is_spelling(((wanted, n),)), n in helpers))
            yield from ((name, is_sure) for name in fitting[:_MOST_CANDIDATES])

    def _with_own_members(self, name: str, cases: Sequence[Case]) -> Assessment:
        """A member of another name stands for a missing one if it is spelt alike, or behaves alike."""
        is_free = self.judge.settings.any_name
        options = renamings(name, cases, code_so_far(self.context)) if cases[0].member else []
        readings = [
            Reading(cases[0].function, members=each) for each in options if is_free or is_spelling(each)
        ]
        if readings[1:]:
            shown = [case for case in cases if case.example]
            samples = [[Reading(name).apply(reading.apply(case)) for case in shown] for reading in readings]
            mended = self._mended(samples)
            readings = [readings[mended.index(max(mended))]]
        for reading in readings:
            found = self._under_name(name, list(map(reading.apply, cases)))
            if not found.wrong or is_spelling(reading.members):
                return found
        return self._under_name(name, cases)

    def _mended(self, samples: Sequence[Sequence[Case]]) -> list[int]:
        """How many of each sample's cases are not wrong."""
        tried = probe(self.context, cases) if (cases := [c for sample in samples for c in sample]) else {}
        found = (self.judged({case: tried[case] for case in sample}) for sample in samples)
        return [len(each.judged) - len(each.wrong) for each in found]

    def _under_name(self, name: str, cases: Sequence[Case]) -> Assessment:
        if keywords := self._own_keywords(name, cases):
            cases = list(map(Reading(cases[0].function, keywords=keywords).apply, cases))
        renamed = cases if name == cases[0].function else list(map(Reading(name).apply, cases))
        best = self.as_written(renamed)
        for step in self._earlier_tries(name) if best.wrong else ():
            if (earlier := self.as_written(renamed, [step])).agrees:
                return replace(
                    earlier,
                    note=f"`{name}` is defined again later. The one in cell {(step.cell or 0) + 1} works.",
                )
        if not best.wrong or any(run.fatal for item in best.wrong for run in item.runs):
            return best
        for reading in self._promising(name, cases, best):
            found = self.as_written(list(map(reading.apply, cases)))
            if reading.order and not self.judge.settings.any_parameter_order:
                swapped = Shortfall(
                    0.5, f"`{name}` takes its arguments in another order than the question's."
                )
                found = replace(found, shortfalls=(*found.shortfalls, swapped))
            if len(found.wrong) < len(best.wrong) / 2 and found.rank > best.rank:
                best = found
            if best.agrees:
                break
        return self._with_right_helpers(best) if best.wrong else best

    def _own_keywords(self, name: str, cases: Sequence[Case]) -> Renaming:
        """A parameter that the question does not name may be passed by the name that stands in its place."""
        wanted = self.suite.parameters.get(cases[0].function, ())
        passed = {word for case in cases if case.example for word in re.findall(r"(\w+)=", case.call)}
        own = parameter_names(name, code_so_far(self.context)) if passed else []
        return tuple(
            (given, other)
            for given, other in zip(wanted, own, strict=False)
            if given in passed and given not in own and other not in wanted
            if self.context.prompt and not is_named(given, self.context.prompt)
        )

    def _earlier_tries(self, name: str) -> list[Step]:
        """The question's definitions of it that something later replaces, the latest first."""
        tries = sources_of(name, self.context.segments)[::-1]
        in_force = last_binding(self.context.segments, name)
        earlier = [s for s in tries if (s.cell, s.first_line) != in_force][:_MOST_CANDIDATES]
        return [Step(kind="value", source=s.source, cell=s.cell, first_line=s.first_line) for s in earlier]

    def _promising(self, name: str, cases: Sequence[Case], plain: Assessment) -> list[Reading]:
        """Another convention changes most results, and mends most sample cases if it is the answer's."""
        if len(plain.wrong) < len(plain.judged) / 4:
            return []
        own, wanted = parameter_names(name, code_so_far(self.context)), self.suite.parameters
        orders = other_orders(own, wanted.get(cases[0].function, ()), len(arguments_of(cases[0])))
        settings = self.judge.settings
        texts = texts_in(self.context.layout.segments) if settings.any_wording else []
        readings = list(other_readings(name, cases, settings, texts, orders))
        if settings.any_parameters and (len(own) == 1 or regrouped(arguments_of(cases[0]))[1:]):
            readings.append(Reading(name, regroups=True))
        failed = {item.case.call.removeprefix(name) for item in plain.wrong}
        usual = sorted(
            cases, key=lambda case: (case.call.removeprefix(case.function) not in failed, not case.example)
        )
        samples = [list(map(reading.apply, usual[:_PROBES])) for reading in readings]
        mended = self._mended(samples)
        return [
            each for each, count in zip(readings, mended, strict=True) if count == max(mended) > _PROBES / 2
        ]

    def _with_right_helpers(self, found: Assessment) -> Assessment:
        """One mistake costs one question. This run has the solution's code, so only verdicts are kept."""
        reached = names_on(lines_of(found.wrong), self.context.layout.segments)
        reached |= {name for item in found.wrong for name in re.findall(r"(\w+)\(", item.case.call)}
        used = stand_ins(self.context, self.suite.helpers, reached - {found.wrong[0].case.function})
        if not used:
            return found
        again = self.as_written([item.case for item in found.judged], list(used.values()))
        right = {item.case for item in again.judged if item.likeness == "same"}
        was_right = {item.case for item in found.judged if item.likeness == "same"}
        if not was_right < right:
            return found
        judged = [_forgiven(item) if item.case in right - was_right else item for item in found.judged]
        helpers = " or ".join(f"`{name}`" for name in used)
        note = f"{helpers} changes some results, but that counts only in its own question."
        return replace(found, judged=judged, note=note)

    def _with_techniques(self, found: Assessment) -> Assessment:
        wanted, lines = self.judge.settings.must_use, found.reached or lines_of(found.judged)
        missing = unused(wanted, lines, self.context.layout.segments) if wanted and lines else []
        if not missing:
            return found
        name = min(found.judged, key=lambda item: size(item.case)).case.function
        shortfall = Shortfall(0.5, f"`{name}` does not use {' or '.join(missing)}, as the question asks.")
        return replace(found, shortfalls=(*found.shortfalls, shortfall))


def _forgiven(item: JudgedCase) -> JudgedCase:
    return replace(item, likeness="same", got=item.case.expected)

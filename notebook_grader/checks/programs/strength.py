"""Finds the cases that tell mutants of the solution from it, where the chosen ones do not."""

from collections.abc import Sequence

from ...inputs.mutants import mutants
from ...runner.steps import Step
from ..context import Context
from ..explore.attempts import NO_SLEEP
from ..solution.batch import unshielded
from .data import Slot, with_sources
from .suite import ProgramCase
from .tries import Program

_MOST_MUTANTS = 40
_MOST_LINES = 2_000
_SECONDS = 5
_FOR_EACH = 4
# It runs beside the solution, in one step. Raw output will do, as it only picks cases and judges nobody.
_DRIVER = """
def _telling(original, mutants, cases, chosen, most_lines, for_each):
    import io, sys
    class Stop(BaseException):
        pass
    def output(code, case):
        data, typed = case
        waiting, left, printed = iter(typed), most_lines, io.StringIO()
        def follow(frame, event, argument):
            nonlocal left
            if (left := left - 1) < 0:
                raise Stop
            return follow
        names = dict(globals(), input=lambda *_: next(waiting))
        names["print"] = lambda *values, **options: print(*values, **dict(options, file=printed))
        names.update((f"_data_{n}", eval(source)) for n, source in enumerate(data))
        sys.settrace(lambda frame, *_: follow if frame.f_code.co_filename == "<mutant>" else None)
        try:
            exec(code, names)
        except (StopIteration, SystemExit):
            pass
        except (Exception, Stop):
            return None
        finally:
            sys.settrace(None)
        return printed.getvalue()
    original, found = compile(original, "<mutant>", "exec"), []
    right = [output(original, case) for case in cases]
    for source in mutants:
        code, own = compile(source, "<mutant>", "exec"), []
        for n, case in enumerate(cases):
            if right[n] is not None and output(code, case) != right[n]:
                own.append(n)
                if n < chosen or len(own) == for_each:
                    break
        if own and own[0] >= chosen:
            found.append(own)
    return found
"""


def telling_cases(
    solution: Context,
    program: Program,
    slots: Sequence[Slot],
    chosen: Sequence[ProgramCase],
    spare: Sequence[ProgramCase],
    *,
    has_open_limits: bool,
) -> list[list[ProgramCase]]:
    """For each mutant that passes all of `chosen`, a few of `spare` that it fails.

    Moving a limit that the question does not state is no mistake.
    """
    segments = with_sources(program, {slot: f"_data_{n}" for n, slot in enumerate(slots)})
    source, cases = "\n".join(segment.source for segment in segments), [*chosen, *spare]
    others = [
        mutant.source
        for mutant in mutants(source, _MOST_MUTANTS)
        if not (has_open_limits and mutant.kind in ("boundary", "constant"))
    ]
    if not others or not spare:
        return []
    given = [(case.data, [entry.text for entry in case.entries]) for case in cases]
    call = f"_telling({source!r}, {others!r}, {given!r}, {len(chosen)}, {_MOST_LINES}, {_FOR_EACH})"
    limits = solution.limits.model_copy(update={"seconds": _SECONDS})
    *_, run = solution.trial([NO_SLEEP, Step(kind="value", source=unshielded(_DRIVER) + call, limits=limits)])
    return [[cases[n] for n in own] for own in run.value] if run.ending == "ok" else []

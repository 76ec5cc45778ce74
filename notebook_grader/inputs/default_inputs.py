"""Answers a program's prompts as a cooperative user would, and then leaves."""

import ast
import re
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

from ..rubric.model import Question
from ..runner.steps import Answerer, Prompt
from ..submission.model import Layout
from .candidates import Asked, Candidates, candidates
from .code import Code, code_of
from .flow import Use, use_of
from .wording import Bounds, quantity

MOST_PROMPTS = 150
PATIENCE = 32
_LAST_RESORTS = ("0", "-1", "1", "100")
_LAST_WORDS = ("n", "no", "q", "quit", "exit", "0", "")


@dataclass(eq=False)
class Site:
    """One prompt of a program, however often it is shown."""

    use: Use
    asked: Asked
    steers: bool
    """A loop may go on for as long as this answer lets it."""
    located: bool
    options: Candidates = field(init=False)

    def __post_init__(self) -> None:
        self.options = candidates(self.use, self.asked)

    def takes(self, answer: str, *, like: "Site") -> bool:
        """Whether an answer made for another prompt is valid here too."""
        bounds = self.options.bounds
        if bounds is None or not re.fullmatch(
            r"-?\d+(\.\d+)?" if self.use.kind == "float" else r"-?\d+", answer
        ):
            plain = not (self.options.numeric or like.options.numeric or self.use.key or self.use.date_format)
            return plain and self.options.guessed and self.use.separator == like.use.separator is None
        return bounds.hold(float(answer))

    def learn_number(self, answer: str, unreadable: str, *, whole: bool) -> bool:
        """The program failed to read `unreadable` as a number. False if that was not this answer."""
        use = self.use
        if use.separator and unreadable in answer.split(use.separator):
            use = use.part()
        elif unreadable != answer:
            return False
        use.kind = "int" if whole else "float"
        self.options = candidates(self.use, self.asked)
        return True

    def ways_out(self) -> list[str]:
        """What to try, in order, when the prompt keeps coming back."""
        options = self.options
        if not self.located:
            return [
                *options.exits,
                *options.usual[::-1],
                *(_LAST_RESORTS if options.numeric else _LAST_WORDS),
            ]
        if options.menu:
            return list(dict.fromkeys([*options.exits, *options.usual[::-1], *options.invalid]))
        return list(dict.fromkeys([*options.exits, *options.usual, *options.tipping, *options.edges]))


class Sites:
    """The prompts of one question's program, each analysed when it is first shown."""

    def __init__(
        self, layout: Layout, question: Question | None, limits: Bounds | None = None, *, signed: bool = False
    ) -> None:
        """With `limits` on the numbers to type, the question's wording is not read."""
        self._layout, self._question, self._limits = layout, question, limits
        self._signed = signed
        self._known: dict[Hashable, Site] = {}

    def of(self, prompt: Prompt, count: int | None = None) -> Site:
        # One call may serve many prompts, as in a helper that asks for a number.
        key = (prompt.cell, prompt.line, prompt.column, re.sub(r"\d+", "", prompt.text)[:200])
        if key not in self._known:
            self._known[key] = self._analyse(prompt)
        site = self._known[key]
        if site.use.separator and site.asked.count != count:
            site.asked = replace(site.asked, count=count)
            site.options = candidates(site.use, site.asked)
        return site

    def _analyse(self, prompt: Prompt) -> Site:
        code = code_of(self._layout.segments) if self._layout.language == "python" else None
        call = code.input_call(prompt) if code else None
        above = prompt.output.strip().rpartition("\n")[2]
        text = (prompt.text if re.search(r"\w\w", prompt.text) else f"{above} {prompt.text}")[-500:]
        asked = Asked(
            text=text,
            printed=prompt.output[-2000:],
            question=self._question.prompt[:4000] if self._question and not self._limits else "",
            limits=None if self._limits == Bounds() else self._limits,
            signed=self._signed,
            position=len(self._known),
            alike=sum(quantity(site.asked.text) is quantity(text) for site in self._known.values()),
            only_number=bool(code and self._asks_once(code)),
            validates=bool(self._question and self._question.validates_input),
        )
        if code is None or call is None:
            return Site(Use(), asked, steers=True, located=False)
        use = use_of(code, call)
        held = (value for name in use.rivals for value in prompt.variables.get(name, ()))
        use.live = [value for value in held if isinstance(value, str) or abs(value) < 1e15]
        return Site(use, asked, steers=bool(use.exits) or _may_repeat(code, call), located=True)

    def _asks_once(self, code: Code) -> bool:
        own = self._layout.segments_of(self._question.id) if self._question else ()
        return sum(segment.source.count("input(") for segment in own) == 1


def _may_repeat(code: Code, call: ast.Call) -> bool:
    """Whether it is reached from a `while` loop or by recursion."""
    first, seen, waiting = code.function_of(call), set(), [call]
    while waiting:
        call = waiting.pop()
        if any(isinstance(outer, ast.While) for outer in code.around(call)):
            return True
        if (function := code.function_of(call)) and function not in seen:
            seen.add(function)
            waiting += code.calls.get(function.name, ())
        elif function and function is first:
            return True
    return False


@dataclass(frozen=True)
class Plan:
    """How one run departs from the usual answers."""

    turn: int = 0
    """Which of each prompt's usual answers to start from."""
    first: Mapping[Site, tuple[str, ...]] = field(default_factory=dict)
    """What to answer the first times that a prompt is shown."""
    script: tuple[str, ...] | None = None
    """All the answers, in order, whatever is asked."""

    def with_answers(self, site: Site, *answers: str) -> "Plan":
        return Plan(self.turn, {**self.first, site: answers})


class DefaultTypist:
    """The answerer for one run."""

    def __init__(self, sites: Sites, plan: Plan, patience: int = PATIENCE) -> None:
        """`patience` is how often a loop may show the same prompt before the inputs run out."""
        self._sites, self._plan, self._patience = sites, plan, patience
        self._visits: Counter[Site] = Counter()
        self.typed: list[tuple[Site, str]] = []
        self.broke_rules = False

    def __call__(self, prompt: Prompt) -> str | None:
        site = self._sites.of(prompt, self._count())
        if self._plan.script is not None:
            rest = self._plan.script[len(self.typed) :]
            self.typed += [(site, answer) for answer in rest[:1]]
            return rest[0] if rest else None
        visit = self._visits[site]
        planned = self._plan.first.get(site, ())
        if len(self.typed) >= MOST_PROMPTS or (site.steers and visit >= self._patience + len(planned)):
            return None
        self._visits[site] += 1
        answer = planned[visit] if visit < len(planned) else self._unplanned(site, visit, len(planned))
        self.typed.append((site, answer))
        self.broke_rules |= answer in site.options.invalid
        return answer

    def _unplanned(self, site: Site, visit: int, planned: int) -> str:
        options = site.options
        # Data that a sentinel ends gets a few items first; one choice from a menu is enough.
        stay = max(planned, 1 if options.menu else 3)
        decides = options.exits or options.menu or not site.located or self._asked_again(site)
        if site.steers and visit >= stay and decides:
            ways = site.ways_out()
            return ways[(visit - stay) % len(ways)]
        return options.usual[(self._plan.turn + visit) % len(options.usual)]

    def _asked_again(self, site: Site) -> bool:
        """Nothing else was asked in between, so the last answers may have been refused."""
        use = site.use
        tested = use.thresholds or use.equals or use.lengths or use.divisors or site.options.guessed
        return bool(tested) and [earlier for earlier, _ in self.typed[-10:]] == [site] * 10

    def _count(self) -> int | None:
        numbers = [answer for site, answer in self.typed if site.use.kind == "int" and not site.options.menu]
        return int(numbers[-1]) if numbers and re.fullmatch(r"[1-9]|1\d|20", numbers[-1]) else None


def typical_answers(layout: Layout, question: Question | None) -> Answerer:
    """Plausible answers for running a question's cells once. Nothing is analysed until a prompt comes."""
    sites = Sites(layout, question)
    typists: dict[int | None, DefaultTypist] = {}

    def answer(prompt: Prompt) -> str | None:
        return typists.setdefault(prompt.cell, DefaultTypist(sites, Plan()))(prompt)

    return answer

"""Types a case into a program whose prompts may differ from the solution's in words, order and form."""

import ast
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from ...analysis.prompt_words import asks
from ...inputs import wording
from ...inputs.candidates import as_typed
from ...inputs.code import code_of
from ...inputs.default_inputs import Site, Sites
from ...inputs.flow import Use
from ...inputs.typed import is_number
from ...runner.steps import Prompt
from ...submission.model import Layout
from .suite import TypedLine

_MOST_MADE_UP = 8
_MOST_VISITS = 3


class Typist:
    """The answerer for one run. It notes how the dialogue departs from the solution's."""

    def __init__(self, sites: Sites, entries: Sequence[TypedLine]) -> None:
        self._sites = sites
        self.waiting = list(entries)
        self.typed: list[TypedLine | Literal["yes", "no", "exit", "other"]] = []
        """What each answer was: an entry, a reply to "go on?", a way out of a loop, or something else."""
        self.made_up = False
        """It was asked for a value that the case does not have."""
        self.misfits = False
        """An entry is of a form, or is a choice, that its prompt shows no sign of taking."""
        self.is_excluded = False
        """The program's own prompt rules an entry out."""
        self.is_converted = False
        """A number was typed in another unit."""
        self.drops_fraction = False
        self.ignores_no = False
        self._visits: Counter[Site] = Counter()
        self._has_replied = False

    def __call__(self, prompt: Prompt) -> str | None:
        site = self._sites.of(prompt)
        self._has_replied |= bool(self.typed and prompt.output.strip())
        self._visits[site] += 1
        words = yes_and_no(site)
        if words and not self._is_asked_for_data(site):
            return self._go_on(site, *words)
        if self.typed[-1:] == ["no"]:
            self.ignores_no |= (
                any(isinstance(earlier, TypedLine) for earlier in self.typed) and self._visits[site] > 1
            )
        entry = self._next_for(site)
        if entry is None:
            return self._make_up(site)
        self.waiting.remove(entry)
        self.typed.append(entry)
        self._has_replied = False
        return self._spelt(entry, site)

    @property
    def sites_seen(self) -> list[Site]:
        return list(self._visits)

    def _is_asked_for_data(self, site: Site) -> bool:
        """As in "Are you a member?", or a menu that only looks like yes or no."""
        return any(
            entry.kind == "choice"
            and (wording.polarity(entry.text) is not None or _own_spelling(entry.text, site))
            for entry in self._round()[:1]
        )

    def _go_on(self, site: Site, yes: str, no: str) -> str | None:
        """Yes while there is more to type, or if the program asks before it has answered."""
        has_more = any(entry.kind != "end" for entry in self.waiting)
        is_early = not self._has_replied and not site.steers
        agrees = (has_more or is_early) and self.typed[-2:] != ["yes", "yes"]
        if self.typed[-_MOST_VISITS:] == ["no"] * _MOST_VISITS:
            return None
        self.typed.append("yes" if agrees else "no")
        return yes if agrees else no

    def _round(self) -> list[TypedLine]:
        return [entry for entry in self.waiting if entry.round == self.waiting[0].round]

    def _next_for(self, site: Site) -> TypedLine | None:
        """The first entry of the kind that is wanted, so that a menu may come before or after its numbers."""
        entries, options = self._round(), site.options
        if not entries or entries[0].is_refused or entries[0].kind == "end":
            return entries[0] if entries else None
        wanted = "choice" if options.menu else "number" if options.numeric else "text"
        entry = next((each for each in entries if each.kind == wanted), entries[0])
        if wanted == "text" and entry.kind != "text":
            entry = next((each for each in entries if each.kind != "end" and not is_number(each.text)), entry)
            if is_number(entry.text) and not entry.separator and wording.usual_texts(site.asked.text):
                return None  # It asks for a name as well.
        return entry

    def _make_up(self, site: Site) -> str | None:
        last = self.typed[-1] if self.typed else None
        is_rejected = isinstance(last, TypedLine) and last.kind in ("choice", "text") and not last.is_refused
        self.misfits |= is_rejected and self._visits[site] > 1 and bool(_known_words(site))
        tried = self.typed.count("other") + self.typed.count("exit")
        if tried >= _MOST_MADE_UP or (self._visits[site] > 1 and not site.options.exits):
            return None
        if not self.waiting and site.options.exits:
            self.typed.append("exit")
            named = [word for word in re.findall(r"-?\w+", site.asked.text) if word in ("0", "-1")]
            exits = [*named[::-1], *site.ways_out()] if site.options.numeric else site.ways_out()
            return exits[tried % len(exits)]
        self.typed.append("other")
        options = site.options
        is_used = options.numeric or options.guessed or options.menu or site.use.separator
        self.made_up |= bool(is_used) or not site.located
        return options.usual[0]

    def _spelt(self, entry: TypedLine, site: Site) -> str:
        """The entry in the form that this program wants."""
        use, options, text = site.use, site.options, entry.text
        if entry.is_refused:
            return text
        self.is_excluded |= text.isupper() and entry.kind == "text" and asks(site.asked.text, "letter_case")
        if entry.kind == "end":
            own = as_typed(use.exits) or ([] if is_number(text) else options.exits)
            return _own_spelling(text, site) or (own[0] if own and text not in own else text)
        if (words := yes_and_no(site)) and (agrees := wording.polarity(text)) is not None:
            return words[not agrees]
        if entry.kind == "choice" and not options.numeric:
            return _own_spelling(text, site) or self._in_own_style(text, site)
        if entry.separator and use.evaluated and not (use.separator or (options.numeric and use.computed)):
            return f"[{text.replace(entry.separator, ', ')}]"
        if entry.separator and not use.separator and options.numeric:
            text, *rest = [part.strip() for part in text.split(entry.separator)]
            self.waiting[:0] = [
                entry.model_copy(update={"text": p, "separator": None, "kind": "number"}) for p in rest
            ]
        elif use.separator and not entry.separator and (size := _parts_read(use)):
            more = self._round()[: size - 1]
            self.waiting = self.waiting[len(more) :]
            return use.separator.join([text, *(each.text for each in more)])
        elif entry.separator and use.separator:
            return text.replace(entry.separator, use.separator)
        wants_a_word = options.menu and not any(map(is_number, options.usual))
        self.misfits |= (options.numeric and not is_number(text)) or (wants_a_word and entry.kind == "number")
        if is_number(text):
            self.is_excluded |= (converted := _in_own_unit(text, site)) is None
            self.is_converted |= converted is not None and float(converted) != float(text)
            text = converted or text
            self.drops_fraction |= use.kind == "int" and not use.evaluated and "." in text
            stated = wording.stated_bounds(site.asked.text, "", only_number=True)
            self.is_excluded |= stated is not None and not stated.hold(float(text))
        return text

    def _in_own_style(self, text: str, site: Site) -> str:
        """Students may fix the letter case that their program takes."""
        known = _known_words(site)
        styles = (style for style in (str.lower, str.title, str.upper) if all(style(w) == w for w in known))
        return next(styles, str)(text) if known else text


def _parts_read(use: Use) -> int:
    """How many values a line that is split must hold. Numbers may go on, and a sentence is one value."""
    is_open = use.each and use.each.kind and len(use.parts) < 2
    return use.size or (99 if is_open else max(use.parts, default=-1) + 1)


def _in_own_unit(text: str, site: Site) -> str | None:
    """A height of 1.75 is 175 to a prompt for centimetres. None if it is absurd in either unit."""
    known = wording.quantity(site.asked.text)
    if (
        not known
        or not known.usual
        or max(known.usual) > 1.5 * min(known.usual)
        or known.bounds.high < math.inf
    ):
        return text
    scaled = (float(text) * factor for factor in (1, 100 if "." in text else 0.01))
    return next(iter(as_typed(n for n in scaled if min(known.usual) / 3 < n < max(known.usual) * 3)), None)


def yes_and_no(site: Site) -> tuple[str, str] | None:
    """The program's own words for yes and no, if that is what the prompt asks."""
    words = _known_words(site) or wording.offered(site.asked.text, "")
    meant = [(word, agrees) for word in words if (agrees := wording.polarity(word)) is not None]
    if site.options.numeric or len(meant) * 2 <= len(words):
        return None
    yes, no = ([word for word, agrees in meant if agrees is wanted] for wanted in (True, False))
    return yes[0] if yes else wording.opposite(no[0]), no[0] if no else wording.opposite(yes[0])


def knows_any(site: Site, texts: Sequence[str]) -> bool:
    """False if the prompt's choices are other words altogether, as in another language."""
    known = [_fold(word) for word in _known_words(site)]
    return not known or any(_fold(text).startswith(word.strip()) for text in texts for word in known)


def _known_words(site: Site) -> list[str]:
    return [word for word in (*site.use.equals, *site.use.live) if isinstance(word, str) and word]


def _own_spelling(text: str, site: Site) -> str | None:
    return next((word for word in _known_words(site) if _fold(word) == _fold(text)), None)


def _fold(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def variable_of(layout: Layout, prompt: Prompt) -> str:
    """The name that the answer to a prompt is assigned to, if any."""
    code = code_of(layout.segments)
    call = code.input_call(prompt)
    statement = (
        next((node for node in code.around(call) if isinstance(node, ast.stmt)), None) if call else None
    )
    return ast.unparse(statement.targets[0]) if isinstance(statement, ast.Assign) else ""

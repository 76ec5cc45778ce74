"""What a question's text asks of its results. These words are read when a test is drafted, and only then."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from ...analysis import prompt_words
from ...compare.tokens import numbers_in

_WORDS = {
    "direction": r"[ade]+scend|(?:in|de)creasing|crescent|croissant|steigend|revers|\w{3}est\b|\bmost\b"
    r"|\bleast\b"
    r"|\btop\b|\b(?:high|low) to|ma[iy]or|menor|убыва|возраста|[升降]序",
    "share": r"propor[tcç]|fraction|\b(?:share|ratio)\b|probab",
    "made_up": r"\byour\b|\banother\b|\b(?:cr[ei][aeé]|make|defin|declar|initiali|instan[ct]|add\b|append"
    r"|insert|remov|delet|adicion|añad|agreg|elimin|созда|добав|удал)\w*\b"
    r"(?! (?:the|all|every|each|el|l?[ao]s|la|o)\b)",
    "series": r"first \d+|\d+ (?:first|prime[ir]|premi)|(?:prime[ir]r?[oa]s|erste\w*|перв\w+) \d+",
    "several": r"\b(?:and|then|also|both|each|y|e|et|und|и)\b|[,;]|[.?!:]\W*\n?\W+\w",
    "count": r"how many|number of|\bcount|cu[aá]nt[oa]s|quant[oa]s|combien|wie viele|сколько|多少",
    "rows": r"\brows?\b|entries|observations|records|filas|linhas|lignes|zeilen|строк",
    "columns": r"colum?n|colonne|spalte|столб|features|variables",
    "which": r"\b(?:which|who|cu[aá]l|qual|quel(?:le)?|welche[rs]?|как(?:ой|ая))\b",
    "highest": r"\b(?:more|most|(?:high|larg|great|bigg)e(?:r|st)|max\w*|m[aá]i?s|ma[iy]or|plus|meisten)\b",
    "lowest": r"\b(?:less|least|(?:low|small|few)e(?:r|st)|min(?:imum)?|meno[sr]|moins|wenigsten)\b",
    "denominator": r"(?:sample|population) (?:standard|std|varian)|ddof|bessel|unbiased|denominator",
    "imports": r"\bimport(?:e[rz]?|ar?|ier\w+)?\b|импорт",
    "grids": r"joint|marginal|pair|matrix|do the same",
    "target": r"(?:match|recreate|reproduce|replicate|create|like|as)\W+(?:\w+\W+){0,3}(?:below|above"
    r"|following)",
    "title": r"title|t[ií]tulo|titre|titel|заголов|标题",
    "labels": r"label|axis names?|name the ax|r[óo]tulo|etiquet|[ée]tiquet|beschrift|подпи|标签",
    "legend": r"legend|leyenda|légende|легенд|图例",
    "grid": r"\bgrid ?lines?|(?:add|with|show|on) (?:an? |the )?grid\b",
    "limits": r"limit|[xy]lim|\bzoom|axis range",
    "scale": r"\blog\b|logarit|semilog|loglog",
    "figure": r"plot|graph|chart|visuali|figur|histogra|scatter|heat ?map|draw|curv"
    r"|gr[aá]fi|diagram|dibuj|график|图",
    "axes": r"against|\b[xy][- ]?axis|as a function|\b[xy] ?=|\bei?[jx][eo] [xy]\b",
    "lines": r"regress|regresi|trend|\bfit|\bline\b|lmplot|regplot|\brecta\b",
    "bars": r"\bbar|count ?plot|балк|столб|柱",
    "bins": r"\bbins?\b",
    "groups": r"\bhue\b|colou?r(?:ed|-coded)? (?:\w+ ){0,3}by|different colou?r",
    "line_style": r"dashed|dotted|['\"`]--['\"`]",
    "markers": r"marker",
    "panels": r"subplots|side.by.side|panels|(?:two|three|four|\d) axes",
}
_NUMBER_WORDS = [
    "one uno um un eins",
    "two dos dois duas deux zwei",
    "three tres três trois drei",
    "four cuatro quatro quatre vier",
    "five cinco cinq fünf",
    "six seis sechs",
    "seven siete sete sept sieben",
    "eight ocho oito huit acht",
    "nine nueve nove neuf neun",
    "ten diez dez dix zehn",
]
_INTRODUCES = (
    r"(?:variable|called|named|call (?:it|this\b[\w ]*?)|name it|vari[aá]vel|llamad[oa]|chamad[oa]"
    r"|nomm[ée]e?|namens"
    r"|(?:assign|stor|sav|put|keep)\w* (?:[\w-]+ ){0,6}?(?:to|in|into|as)(?: the| an?)?(?: [\w-]+){0,2}?)"
)
_QUOTES = "'\"`“”«»\u2018\u2019"
_STEM = 4


@dataclass(frozen=True)
class QuestionText:
    text: str

    def asks(self, topic: str) -> bool:
        if topic not in _WORDS:
            return prompt_words.asks(self._plain, cast(prompt_words.Request, topic))
        return bool(re.search(_WORDS[topic], self._plain, re.IGNORECASE))

    @cached_property
    def demands(self) -> "QuestionText":
        """Without its hints, and what it leaves to the student."""
        return QuestionText("\n".join(prompt_words.demands(self.text)))

    @cached_property
    def _plain(self) -> str:
        """Without links, emphasis and a leading label such as `Step 3.`"""
        text = re.sub(r"\]\([^)]*\)|https?://\S+|\*", "", self.text)
        return re.sub(r"^\W*(?:\w+ )?\d[\d.]*[.:)]?\s", "", text).strip()

    @cached_property
    def _numbers(self) -> set[float]:
        words = set(re.findall(r"\w+", self._plain.casefold()))
        spelt = {count for count, names in enumerate(_NUMBER_WORDS, 1) if words.intersection(names.split())}
        digits = (
            float(number.value)
            for number in numbers_in(re.sub(r"(?<=\d)(?=[^\d.])|(?<=,)", " ", self._plain))
        )
        return {*spelt, *map(abs, digits), *(abs(float(number.value)) for number in numbers_in(self._plain))}

    def states(self, literal: object) -> bool:
        """Whether it gives a number or a text that the solution uses. 30% states 0.3."""
        if isinstance(literal, int | float):
            return any(round(number, 9) in self._numbers for number in (abs(literal), abs(literal) * 100))
        return " ".join(str(literal).casefold().split()) in " ".join(self.text.casefold().split())

    def quotes(self, text: str) -> bool:
        return bool(text) and bool(
            re.search(rf"[{_QUOTES}]{re.escape(text)}[{_QUOTES}]", self.text, re.IGNORECASE)
        )

    def mentions(self, name: object) -> bool:
        """A column or a word of code, however it is spaced or spelt: `TotalPay` as "total pay"."""
        words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold())
        joined = r"[\W_]*".join(rf"{re.escape(word.removesuffix('s') or word)}s?" for word in words)
        return bool(words) and bool(re.search(rf"(?<![^\W_]){joined}(?![^\W_])", self._plain, re.IGNORECASE))

    def shares_a_word(self, words: set[str]) -> bool:
        own = re.findall(r"[^\W\d_]{3,}", self._plain.casefold())
        return any(each.startswith(word[:_STEM]) for word in words for each in own)

    def introduces(self, name: str) -> bool:
        """It tells the student to give something that name, and does not only use it as a word."""
        word = re.escape(name)
        is_marked = _is_code(name) or re.search(rf"[`'\"]{word}[`'\"]|\b{word} ?=[^=]", self._plain)
        is_word = name in ("a", "an", "the") or re.search(rf"\b(?:a|an|the|new) {word}\b", self._plain)
        is_named = re.search(rf"(?i:{_INTRODUCES}) (?:[`'\"]{word}[`'\"]|{word}\b(?! ?\w*\())", self._plain)
        return bool(is_named and (is_marked or not is_word))

    def names(self, name: str) -> bool:
        """It has the name as code, though maybe only as that of given data."""
        text = prompt_words.without_hints(self.text)
        return f"`{name}`" in text or (_is_code(name) and name in re.findall(r"\w+", text))


def _is_code(name: str) -> bool:
    return len(name) > 2 and bool(re.search(r"_|\d|[a-z][A-Z]", name))

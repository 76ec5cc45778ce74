"""What a prompt or a question says about the value that it wants."""
# ruff: noqa: RUF001

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from ..analysis.markup import without_html

_NUMBER = r"(-?\d{1,12}(?:\.\d+)?)"
_RANGE = re.compile(
    rf"(?<![\w.]){_NUMBER}\s*(?:-|\u2013|~|\.\.+|to|through|a|à|bis|ile|до|到|至)\s*{_NUMBER}"
    rf"|(?:between|entre|zwischen|между|rang[eo]|from|\()\D{{0,30}}?{_NUMBER}\s*(?:and|e|y|et|und|и)\s*{_NUMBER}"
    rf"|{_NUMBER}\s*(?:<=?|≤)\s*[^\W\d]\w*\s*(?:<=?|≤)\s*{_NUMBER}|\[{_NUMBER},\s*{_NUMBER}\]"
)
_OR_EQUAL = r"(?P<equal> or equal to)?"
_ABOVE = re.compile(
    rf"(?:(?:greater|more|larger|bigger) than{_OR_EQUAL}|above|>|mayor que|maior que|größer als|больше|大于"
    rf"|(?P<least>at least|min(?:imum)?\.?:?|>=|≥))\s*{_NUMBER}"
)
_BELOW = re.compile(
    rf"(?:(?:less|smaller|fewer) than{_OR_EQUAL}|below|<|menor que|kleiner als|меньше|小于"
    rf"|(?P<least>at most|up to|out of|max(?:imum)?\.?:?|<=|≤))\s*{_NUMBER}"
)
_ARROW = re.compile(r"[-=]+>|<-(?!\d)|^>+|>>>", re.MULTILINE)
_NON_NEGATIVE = re.compile(r"\b(?:non|not|no|não|nicht)[- ]?negati[vf]|неотрицат|非负")
_POSITIVE = re.compile(r"positi[vf]|pozitif|natural|natürlich|положительн|натуральн|正整数|正数|自然数")
_NEGATIVE = re.compile(r"n[eé]gati[vf]|отрицат|负数")
_NON_ZERO = re.compile(r"non[- ]?0|not (?:be )?0|cannot be 0|!= ?0|≠ ?0|(?:distinto|diferente) de 0")
_DIGITS = re.compile(r"\b(\d|two|three|four|five|six)[- ](?:digit|dígito|stellig)")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_ASKS = re.compile(
    r"constraint|enter|input|user|read|ask|accept|given|assume|usu[aá]rio|ingres|digit|lei?a|eingabe|вв|输入"
)
_SETS_NO_LIMIT = re.compile(
    r"\W*(?:if|when|else|si|se|wenn|falls|если|如果|(?:for |por )?(?:e[xj][ae]mpl[eo]|instance|sample))\b"
)
"""The start of a sentence that tells of one case."""
_NUMERIC = re.compile(r"\b(?:num|int|n[uú]mero|nombre entier|zahl|числ|how m|amount|operand)|数")
_HANDLES = re.compile(
    r"handl|catch|avoid|prevent|\bfix|correct|debug|without|manej|captur|trat[ae]|abfang|обработ"
)
_PROVOKES = re.compile(
    r"(?:what|which) (?:\w+ ){0,2}(?:error|exception)|what (?:will |would )?happens?"
    r"|(?:caus|produc|trigger|generat|provok|demonstrat)\w* (?:\w+ ){0,2}(?:error|exception)(?! message)"
    r"|\b(?:show|prove|demonstrate|verify|confirm) [^.]{0,60}(?:cannot|can't|immutable|is gone|no longer)"
)
_ENDS_IN = {"AssertionError": r"\bus(?:e|ing) (?:\w+ )?\W?assert", "StopIteration": r"exhaust"}
_YES_AND_NO = {"y": "n", "yes": "no", "s": "n", "si": "no", "sí": "no", "sim": "não", "j": "n", "ja": "nein"}
_YES_AND_NO |= {
    "o": "n",
    "oui": "non",
    "да": "нет",
    "tak": "nie",
    "evet": "hayır",
    "是": "否",
    "true": "false",
}
_MENU_LINE = re.compile(r"^\W*(\d{1,2}|[a-zA-Z])\s*[.):\]-]\s*[^\W\d]", re.MULTILINE)


@dataclass(frozen=True)
class Bounds:
    low: float = -math.inf
    high: float = math.inf
    excluded: frozenset[float] = frozenset()
    parity: int | None = None

    def hold(self, number: float) -> bool:
        inside = self.low <= number <= self.high and number not in self.excluded
        return inside and self.parity in (None, number % 2)


@dataclass(frozen=True)
class Quantity:
    """Something with well-known sizes, such as an age."""

    usual: tuple[float, ...]
    bounds: Bounds = Bounds(low=0)


_HEIGHT = r"height|altura|estatura|taille|größe|рост|身高"
_QUANTITIES = [
    (rf"(?=.*(?:{_HEIGHT})).*(?:\bcm|cent[ií]m|см|厘米)", Quantity((175, 160, 182, 168))),
    (rf"(?=.*(?:{_HEIGHT})).*(?:\bm\b|met[er]|mètre|метр|米)", Quantity((1.75, 1.6, 1.82, 1.68))),
    (r"weight|\bmass|\bpeso|poids|gewicht|\bвес|体重|\bkg\b|kilogram", Quantity((70, 45, 95, 58))),
    (r"\bage\b|how old|\bedad|\bidade|\bâge|\balter\b|возраст|年龄", Quantity((25, 12, 70, 40))),
    (
        r"how many|number of|\bcount\b|cu[aá]nt[oa]s|quant[oa]s|quantidade|cantidad|anzahl|combien|сколько",
        Quantity((3, 4, 2, 5)),
    ),
    (
        r"\byear\b|\baño\b|\bano\b|année|jahr\b|\bгод\b|年份",
        Quantity((2004, 1999, 2000, 1900), Bounds(1, 9999)),
    ),
    (r"\bmonth\b|\bm[eê]s\b|\bmois\b|monat\b|месяц|月份", Quantity((3, 7, 2, 11), Bounds(1, 12))),
    (r"\bday\b|\bd[ií]a\b|\bjour\b|\btag\b|\bдень", Quantity((5, 2, 7, 3), Bounds(1, 28))),
    (r"\bmarks?\b|score|grade|percent|punkte|балл|成绩|分数", Quantity((75, 92, 48, 63), Bounds(0, 100))),
    (r"salary|income|sal[aá]rio|sueldo|gehalt|balance|principal", Quantity((2500, 48000, 900, 120000))),
    (r"binary|bin[aá]rio", Quantity((101, 1100, 111, 10))),
    (
        rf"{_HEIGHT}|side|length|width|radi[uo]|\blado|price|pre[cç]i?o|cost|hour|\bhora|dist[aâ]nc",
        Quantity(()),
    ),
]
_TEXTS = [
    (r"e-?mail|correo", ("ada@example.com", "alan.turing@example.org")),
    (r"password|contraseña|senha|passwort|пароль|密码", ("Secret#2024x", "sunshine")),
    (r"full name|nombre completo|nome completo", ("Ada Lovelace", "Alan Turing")),
    (r"(?:\b|user)name|\bnombre|\bnome?\b|\bимя|姓名|名字", ("Alice", "Omar", "Mei")),
    (
        r"sentence|phrase|frase|\bsatz|paragraph|предложение|句子",
        ("A quick brown fox", "Never odd or even"),
    ),
    (r"\b(?:letter|character|char|letra|buchstabe)\b|букв|字母", ("a", "k", "E")),
    (r"weekday|day of (?:the )?week", ("Monday", "Saturday", "Wednesday")),
    (r"\bmonth\b", ("March", "July", "February")),
    (r"phone|tel[eé]fon", ("5550123456",)),
]
_DATE_FIELDS = {"yyyy": "%Y", "aaaa": "%Y", "jjjj": "%Y", "yy": "%y", "mm": "%m", "dd": "%d", "tt": "%d"}


def without_markup(question: str) -> str:
    """In lower case, and without the tags and arrows whose brackets compare nothing."""
    return _ARROW.sub(" ", without_html(question).lower())


def stated_bounds(prompt: str, question: str, *, only_number: bool) -> Bounds | None:
    """The prompt's own limits, else those that the question sets on what is typed."""
    if bounds := _bounds(prompt.lower()):
        return bounds
    text = without_markup(question)
    sentences = [s for s in re.split(r"(?<=[.!?])\s+|[•●]|\n\s*[-*]", text) if not _SETS_NO_LIMIT.match(s)]
    asking = " ; ".join(_without_test(sentence) for sentence in sentences if _ASKS.search(sentence))
    return _bounds(asking if only_number else _RANGE.sub("", asking), parity=False) or _sign(question.lower())


def open_boundaries(question: str) -> set[float]:
    """The numbers for which it says what to do below and above but not on, or that two bands claim."""
    sides = [list(pattern.finditer(question.lower())) for pattern in (_ABOVE, _BELOW)]
    above, below = ({float(found[3]) for found in side} for side in sides)
    closed = {float(found[3]) for side in sides for found in side if found["equal"] or found["least"]}
    is_spelt_out = re.search(r"equal|exactly|igual|gleich|равн|等于", question.lower())
    return (set() if is_spelt_out else (above & below) - closed) | (_shared_ends(question) - above - below)


def _shared_ends(question: str) -> set[float]:
    """As 60 is, in "40 to 60" beside "60 to 80" or "60 and over"."""
    text = re.sub(r"r?[$€£] ?", "", question.lower())
    bands = [[float(end) for end in found.groups() if end] for found in _RANGE.finditer(text)]
    if len(set(map(tuple, bands))) < 2:
        return set()
    mentions = Counter(map(float, re.findall(_NUMBER, text)))
    settled = set(map(float, re.findall(rf"{_NUMBER}\W{{1,3}}(?:not |não )?(?:in|ex)[ck]lu", text)))
    lows, highs = (Counter(band[side] for band in bands) for side in (0, 1))
    shared = {n for n in highs if mentions[n] > highs[n]} | {n for n in lows if mentions[n] > lows[n]}
    return shared - settled


def _without_test(sentence: str) -> str:
    """In "ask for a speed and say if it is above 50", 50 is a threshold, and no limit on what is typed."""
    refuses = re.search(r"valid|again|error|keep asking", sentence)
    return sentence if refuses else re.split(r"\b(?:if|whether)\b", sentence)[0]


def _bounds(text: str, *, parity: bool = True) -> Bounds | None:
    text = re.sub(r"\b[zc]ero\b", "0", text)
    signed = _sign(text)
    low, high, excluded = (
        (signed.low, signed.high, set(signed.excluded)) if signed else (-math.inf, math.inf, set())
    )
    ranges = [[float(end) for end in match.groups() if end] for match in _RANGE.finditer(text)]
    if ranges := [ends for ends in ranges if ends[0] < ends[1]]:
        low, high = min(ends[0] for ends in ranges), max(ends[1] for ends in ranges)
        if ranges[1:] and any(float(found[3]) > high for found in _ABOVE.finditer(text)):
            return None  # They are bands, and a further one lies above them.
    elif digits := _DIGITS.search(text):
        count = _COUNTS.get(digits[1]) or int(digits[1])
        low, high = 10 ** max(count - 1, 0), 10**count - 1
    else:
        above, below = _ABOVE.search(text), _BELOW.search(text)
        low, high = float(above[3]) if above else low, float(below[3]) if below else high
        excluded |= {float(m[3]) for m in (above, below) if m and not m["equal"] and not m["least"]}
    kinds = {word for word in ("even", "odd") if parity and re.search(rf"\b{word}\b", text)}
    found = Bounds(low, high, frozenset(excluded), int("odd" in kinds) if len(kinds) == 1 else None)
    return found if found != Bounds() and low < high else None


def _sign(text: str) -> Bounds | None:
    if _NON_NEGATIVE.search(text):
        return Bounds(low=0)
    if _POSITIVE.search(text) and not _NEGATIVE.search(text):
        return Bounds(low=0, excluded=frozenset({0}))
    return Bounds(excluded=frozenset({0})) if _NON_ZERO.search(text.replace("zero", "0")) else None


def has_both_signs(question: str) -> bool:
    """It speaks of positive and of negative values, so neither is ruled out."""
    text = _NON_NEGATIVE.sub("", question.lower())
    return bool(_POSITIVE.search(text) and _NEGATIVE.search(text))


def asks_for_error(question: str, error: str, *, on_input: bool) -> bool:
    """Whether the question wants the error to be shown, as opposed to handled."""
    text = question.lower()
    if _HANDLES.search(text):
        return False
    if error.lower() in text:
        return not on_input or bool(
            re.search(rf"(?:rais|throw)\w* (?:\w+ )?\W?{re.escape(error.lower())}", text)
        )
    return not on_input and bool(_PROVOKES.search(text) or re.search(_ENDS_IN.get(error, "(?!)"), text))


@lru_cache(maxsize=1024)
def quantity(prompt: str) -> Quantity | None:
    return next((found for pattern, found in _QUANTITIES if re.search(pattern, prompt.lower())), None)


def asks_number(prompt: str) -> bool:
    return bool(_NUMERIC.search(prompt.lower()) or quantity(prompt))


def asks_any_items(text: str) -> bool:
    """It speaks of a list's elements and of no words. Numbers then suit every program."""
    return bool(re.search(r"(?i)element|элемент", text)) and not re.search(
        r"(?i)word|string|sentence|name|palab|palav|слов|строк", text
    )


def usual_texts(prompt: str) -> tuple[str, ...]:
    return next((texts for pattern, texts in _TEXTS if re.search(pattern, prompt.lower())), ())


def date_format(prompt: str) -> str | None:
    """A pattern such as DD/MM/YYYY or HH:MM, as `strftime` spells it."""
    if clock := re.search(r"hh:mm(:ss)?", prompt.lower()):
        return "%H:%M:%S" if clock[1] else "%H:%M"
    field = "|".join(_DATE_FIELDS)
    found = re.search(rf"\b(?:{field})(?:[-/. ]?(?:{field})){{1,2}}\b", prompt.lower())
    return re.sub(field, lambda match: _DATE_FIELDS[match[0]], found[0]) if found else None


def offered(prompt: str, printed: str) -> list[str]:
    """The choices that a prompt lists, such as (y/n), or that a menu just above it numbers."""
    for inside in re.findall(r"[(\[]([^()\[\]]+)[)\]]", prompt):
        pieces = re.split(r",|\bor\b|\band\b" if "," in inside else r"(?<=\S) ?[/|] ?(?=\S)|\bor\b", inside)
        choices = [piece.strip(" '\"") for piece in pieces if piece.strip()]
        plain = all(re.fullmatch(r"\w+|[^\w\s]{1,2}", choice) for choice in choices)
        if len(choices) > 1 and plain and not re.search(r"\b(?:km|m|kg|g|mi)/", inside):
            return choices
    lines = _MENU_LINE.findall(f"{printed}\n{prompt}")
    return list(dict.fromkeys(lines)) if len(lines) > 1 else []


def polarity(word: str) -> bool | None:
    """True for a word that means yes, False for no, and None for any other."""
    return True if word.lower() in _YES_AND_NO else False if word.lower() in _YES_AND_NO.values() else None


def opposite(word: str) -> str:
    """No for yes and yes for no, in the same language and letter case."""
    other = _YES_AND_NO.get(word.lower()) or next(
        yes for yes, no in _YES_AND_NO.items() if no == word.lower()
    )
    return other.upper() if word.isupper() else other.title() if word.istitle() else other


def file_name(prompt: str, question: str) -> str | None:
    if not re.search(r"\bfile|archivo|arquivo|fichier|datei|файл|文件", prompt.lower()):
        return None
    named = re.search(r"[\w-]+\.(?:txt|csv|json|dat|tsv|log)\b", f"{prompt} {question}")
    return named[0] if named else "data.txt"


def example(prompt: str) -> str | None:
    found = re.search(r"\((?:e\.?g|ex|ej|z\.b|for example|example)[.:,]+ *([^()]+)\)", prompt, re.IGNORECASE)
    return found[1].strip(" '\"") if found else None

"""What a question's wording demands of a program. Where no pattern matches, nothing is demanded."""

import re


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


ASKS_THE_USER = _any_of(
    r"\b(?:ask|prompt|input|enter|user|read(?!y|ab)|accept|usu[aá]rio|pe[çd][aei]r?\b|pid|pergunt|pregunt|"
    r"solicit|le[ie]?a\b|ingres|digit[ae]|utilisateur|demand|saisi|eingabe|einles|benutzer|"
    r"ввод|введ|запрос|пользоват)|输入"
)
SHOWS = _any_of(
    r"\b(?:print|display|show|output|say|tell|report|imprim|mostr|muestr|exib|escrev|inform|affich|ausg|gib\b|"
    r"выве|напечат)|输出|打印|显示"
)
ASSUMES_VALID = _any_of(r"(?:assum|supon|asum|suppos)\w*[^.]{0,60}v[aá]lid")
HANDLES_LETTERS = _any_of(
    r"v[aá]lid|isdigit|isnumeric|ValueError|non-?numeric|not a number|try\W+(?:and\W+)?except|exception|"
    r"excep?[cç]|gültig|некоррект|无效"
)
HANDLES_NUMBERS = _any_of(
    r"keep asking|re-?prompt|ask\w* (?:\w+ ){0,3}again|\buntil\b|"
    r"erro|erreur|fehler|ошибк|hasta que|até que|重新"
)
ASKS_AGAIN = _any_of(
    r"\b(?:again\b|keep|re-?(?:prompt|enter|ask|try)|repe[at]|repit|contin|until|while|loop|hasta|até|enquanto|"
    r"mientras|nuev|nov[ao]|volv|vuelv|wieder|erneut|jusqu|повтор|пока|снова)|重新|直到"
)
REPEATS = _any_of(
    r"\b(?:again\b|repe[at]|repit|contin[uú]|until|another|each time|exit|quit(?:s|ting)?\b|stop|loop|"
    r"sal?ir\b|sa(?:ia|lga)\b|hasta|até|termin|encerr|wieder|beend|jusqu|повтор|пока\b|выход)|继续|退出"
)
ON_LINES = _any_of(
    r"(?:each|per|new|separate|own|same|single|one) line\b(?! of code)|(?:cada|misma|mesma) l[ií]n"
)
ROUNDS = _any_of(
    r"\bround(?:ed|ing)?\b|decimal (?:place|point|digit)|decima(?:ls|les|is)|redond|arrondi|округл"
)
FROM_ZERO = _any_of(r"(?<![\d.,])0 ?(?:[-\u2013]|[^\W\d]{1,6}) ?[1-9]")
LEAVES_OPEN = _any_of(r"\bexperiment(?:a|e| with)\b|\b(?:program|example|loop)s? of your (?:own )?choice")
LETTER_CASE = _any_of(r"case|capital|(?:ma[iy]|min)[uú]scul|großschr|kleinb|регистр|[大小]写")
_LOOP_WORDS = r"loop|statement|schleife|ciclo|bucle|laço|estructura|estrutura|boucle|цикл\w*|循环"
_NAMES_A_LOOP = _any_of(
    rf"\b(for|while)\W{{0,3}}(?:{_LOOP_WORDS})\b|(?:{_LOOP_WORDS}) \W?(for(?! [a-z])|while(?! [a-z]))"
)
_IS_OPTIONAL = _any_of(
    r"\b(?:hint|tip|may|might|can|could|dica|pista|pode|puede|tipp)\b"
    r"|\b(?:for|while)\W+(?:(?:or|ou|o|oder)\W+)?(?:an? \W?)?(?:for|while)\b"
)


def loop_demanded(prompt: str) -> str | None:
    """`for` or `while`, if the question names just one, and not as a hint or as one of two options."""
    sentences = [s for s in re.split(r"(?<=[.!?])\s", prompt) if _NAMES_A_LOOP.search(s)]
    named = {loop.lower() for found in _NAMES_A_LOOP.findall(prompt) for loop in found if loop}
    return named.pop() if len(named) == 1 and not all(map(_IS_OPTIONAL.search, sentences)) else None

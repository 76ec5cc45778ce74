"""What a question's words ask for, where drafts of several test types need to know the same thing."""

import re
from typing import Literal

Request = Literal[
    "arguments",
    "choice",
    "definition",
    "example",
    "letter_case",
    "order",
    "percent",
    "print",
    "refusal",
    "return",
    "rounding",
]
_WORDS: dict[Request, str] = {
    "arguments": r"\b(?:tak(?:e|es|ing)|accept|acept|aceit|re[cç][ei]+[bvp]|given|dad[oa]s?\b|tom[ae]|pren)"
    r"|pass|argument|param[eèé]t|parâmet|parámet|аргумент|параметр|принима|参数",
    "choice": r"\byour (?:own|choice|name|age|favou?rite)|\b(?:any|some) (?:\w+ )?(?:you|of your)"
    r"|you (?:like|want|wish)|\bchoose\b|\bpick\b|feel free|experiment|\btry (?:out|different|other)"
    r"|\bmake up\b|how would you (?:estimate|guess|decide|approximate)|à sua escolha|\belige\b"
    r"|\b(?:seu|tu|votre|ton) (?:nom|favorit)|(?:ваш|свои|свое|свой)\w* (?:им[яе]|возраст|фамил|любим)",
    "definition": r"\bf[uo]n(?:[ckç]|zion|gsi)|\b[ck]lass?e?\b|\bdef\b|функци|класс|函数|関数|함수|ฟังก์ชัน",
    "example": r"(?:sample|example|\be\.g\b|\bex\b|such as|e[jx]empl|beispiel|пример|例如)"
    r"[^.]{0,20}[:\[{'\"]",
    "letter_case": r"upper|lower ?-?case|capital|sensitiv|(?<!\bin )(?<!this )(?<!that )\bcase\b"
    r"|(?:ma[iy]|min|maj)[uú]scul|großschr|kleinb|регистр|[大小]写",
    "order": r"sort|\brank|[ade]+scend|(?:in|de)creasing|revers|alphabetic|chronolog|\barrange|preserv"
    r"|\b(?:in|by|same|this|that|their|original|the) (?:\w+ )?order\b"
    r"|\border(?:ed)? (?:\w+ ){0,3}(?:by|from)\b"
    r"|\b(?:\w+est|most \w+|least \w+) (?:\w+ )?(?:first|last|to (?:the )?(?:\w+est|least|most))\b"
    r"|\borde[nm]|\bordre|\btri(?:e[rz]|é)|\bordin[ae]\b|\burut|s.rala|сортир|排序|정렬|순서|차순",
    "percent": r"%|percent|porcent|pourcent|prozent|процент|\brate\b",
    "print": r"\b(?:print|display|show|output|say|tell|report|imprim|mostr|muestr|exib|escrev|inform|affich"
    r"|ausg|gib\b|stamp|cetak|tampil|yazd.r|wypis|выве|напечат)|输出|打印|显示|表示|出力|출력",
    "refusal": r"v[aá]lid|\berr|rais|exce[pç]|negati|empty|wrong|otherwise|if not|messag|mensa[gj]|feedback"
    r"|\b(?:check|handl|only|ensur|reject|verifi|compr[ou])|zero|(?<![\w.])0(?![.\d])|none|-1|vac[ií]|vazi|ошибк|fehler",
    "return": r"ret[ou]+rn|yield|dev(?:uel|olv)|renvo|zurück|restitu|ritorn|kembali|döndür|zwr[aó]c"
    r"|возвра|верн[иеё]|返回|返す|반환|리턴|คืนค่า",
    "rounding": r"\bround(?:ed|ing|s)?\b|decimal (?:place|point|digit)|decima(?:ls|les|is)|\bplaces\b"
    r"|redond|arrond|\brunde|arroton|округл|반올림",
}
_HINT = re.compile(r"\b(?:hints?|tipp?s?|pista|dica)[*_]*:", re.IGNORECASE)
_OPTIONAL = re.compile(
    r"\b(?:hint|tip|may|might|can|could|pode|puede|if you|feel free|op[tc]ional|encourag\w+|recommend\w*)\b",
    re.IGNORECASE,
)
_LOOP = r"loop|statement|schleife|ciclo|bucle|laço|estructura|estrutura|boucle|цикл\w*|循环"
_NAMES_A_LOOP = re.compile(
    rf"\b(for|while)\W{{0,3}}(?:{_LOOP})\b|(?:{_LOOP}) \W?(for(?! [a-z])|while(?! [a-z]))", re.IGNORECASE
)
_EITHER_LOOP = re.compile(r"\b(?:for|while)\W+(?:(?:or|ou|o|oder)\W+)?(?:an? \W?)?(?:for|while)\b", re.I)


def asks(prompt: str, request: Request) -> bool:
    return bool(re.search(_WORDS[request], prompt, re.IGNORECASE))


def counts_capitals(prompt: str) -> bool:
    """A capital is a vowel too, whether or not the question says so."""
    return asks(prompt, "letter_case") or bool(
        re.search(r"(?i)vowel|vocal|voga[il]|voyelle|consonan", prompt)
    )


def has_text(prompt: str, text: str) -> bool:
    """However it is spaced and quoted."""
    return bare(text) in bare(prompt)


def bare(text: str) -> str:
    return re.sub(r"[\s'\"\u2018\u2019\u201c\u201d]", "", text)


def without_hints(prompt: str) -> str:
    return _HINT.split(prompt)[0]


def demands(prompt: str) -> list[str]:
    """Its sentences, without the hints and those that leave something to the student."""
    sentences = re.split(r"(?<=[.!?])\s+(?=[A-Z*_`])|\n\s*\n|\n(?=\W)", without_hints(prompt))
    return [sentence for sentence in sentences if not _OPTIONAL.search(sentence)]


def is_named(name: str, prompt: str) -> bool:
    """It has the word as a name in code. "Such a number is called perfect" does not."""
    word = re.escape(name)
    plain = rf"\b{word}\b" if re.search(r"_|\d|[a-z][A-Z]", name) else rf"\b{word}\("
    introduced = (
        r"(?:variable|function|class|method|def|(?<!is )(?<!are )(?<!be )called|named|llamada|chamada"
        r"|assign\w* (?:\w+ ){0,3}to|stor\w+ (?:\w+ ){0,3}in) "
    )
    return bool(re.search(rf"[`*'\"]{word}[`*'\"(]|{plain}|{introduced}{word}\b|\b{word} class\b", prompt))


def loop_demanded(prompt: str) -> str | None:
    """`for` or `while`, if the question demands just one of them."""
    text = " ".join(sentence for sentence in demands(prompt) if not _EITHER_LOOP.search(sentence))
    named = {loop.lower() for found in _NAMES_A_LOOP.findall(text) for loop in found if loop}
    return named.pop() if len(named) == 1 else None

"""A question's text without the HTML that only sets its type."""

import html
import re
from functools import lru_cache

_ATTRIBUTE = r"""\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[\w#%]+)"""
_REPLACEMENTS = {
    **dict.fromkeys(["b", "i", "u", "em", "strong", "span", "font", "center", "mark", "ul", "ol"], ""),
    **dict.fromkeys(["br", "p", "div", "pre", "h1", "h2", "h3", "h4", "h5", "h6"], "\n"),
    "li": "\n• ",
    "code": "`",
}
_TAG = re.compile(rf"</?({'|'.join(_REPLACEMENTS)})(?:{_ATTRIBUTE})*\s*/?>", re.IGNORECASE)


@lru_cache(maxsize=1024)
def without_html(text: str) -> str:
    """`between <b>-5</b> and <b>5</b>` reads as `between -5 and 5`."""
    return html.unescape(_TAG.sub(lambda tag: _REPLACEMENTS[tag[1].lower()], text)).replace("\xa0", " ")

"""Gives a text back the pictures that it shows, and no others of its cell's."""

import re
from typing import Any

from ...submission.notebook import PASTED_IMAGE

_PLACE = re.compile(r"data:(?=[)\"'])")
"""What the notebook's reader leaves of a pasted picture."""


def with_pasted_pictures(text: str, whole: str, stored: dict[str, Any]) -> str:
    """`text` is part of `whole`, which is the `stored` cell's text as the reader gives it."""
    if not (first := _PLACE.search(text)):
        return text
    # The text may have gained a heading or lost a note, so its longest unchanged part is looked for.
    starts = [0, *(found.end() for found in re.finditer("\n", text[: first.start()]))]
    parts = (text[start:end] for start in starts for end in (len(text), first.end()))
    part = next((part for part in parts if part in whole), "")
    earlier = len(_PLACE.findall(whole[: whole.find(part)]))
    pictures = iter(PASTED_IMAGE.findall("".join(stored.get("source") or ""))[earlier:])
    return _PLACE.sub(lambda _: next(pictures, "data:"), text)


def attachments_of(text: str, stored: dict[str, Any]) -> dict[str, Any]:
    attached = stored.get("attachments") or {}
    return {name: data for name, data in attached.items() if f"attachment:{name}" in text}

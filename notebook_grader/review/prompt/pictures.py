"""Pictures as the model gets them: small PNG images in base64."""

import base64
import io
from functools import lru_cache

MOST_PICTURES = 4
"""Of a question, or of its solution."""
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_MOST_PIXELS = 40_000_000
_LONGEST_SIDE = 1024
_COLOURS = 64


@lru_cache(maxsize=32)
def small_png(encoded: str) -> str | None:
    """A plot takes a third of its bytes, and loses its metadata. None if it cannot be read."""
    from PIL import Image  # Most gradings send no picture.

    try:
        with Image.open(io.BytesIO(base64.b64decode(encoded)), formats=_FORMATS) as image:
            if image.width * image.height > _MOST_PIXELS:
                return None
            picture = image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    file = io.BytesIO()
    # This method keeps a rare colour, such as that of one thin line.
    on_white.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode()

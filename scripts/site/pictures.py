"""The pictures that the notebooks hold as text become files."""

import base64
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

PICTURE = re.compile(r'src="data:image/(webp|png);base64,([^"]+)"')


def move_pictures(html: str, site: Path, link_to: Callable[[str, bool], str]) -> str:
    """Store each picture in a file, which the browser fetches when the reader comes near it."""
    (site / "_images").mkdir(exist_ok=True)

    def store(match: re.Match[str]) -> str:
        picture = base64.b64decode(match[2])
        name = f"_images/{hashlib.sha256(picture).hexdigest()[:16]}.{match[1]}"
        (site / name).write_bytes(picture)
        return f'loading="lazy" decoding="sync" src="{link_to(name, True)}"'

    return PICTURE.sub(store, html)

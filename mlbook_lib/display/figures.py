"""Figures with a caption and alt text: still, or with a slider over precomputed frames."""

import base64
import io
from collections.abc import Callable, Iterable
from html import escape
from typing import TypeVar

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .markup import emit, inline_html

Value = TypeVar("Value")

DPI, CSS_PIXELS_PER_INCH, MAX_FRAMES = 150, 100, 60

# Inline, and without ids, so that it needs no kernel and no script, and survives being shown twice.
_SHOW_FRAME = (
    "const figure = this.closest('figure'), frames = figure.querySelectorAll('img');"
    "frames.forEach((frame, i) => { frame.hidden = i != this.value; });"
    "const text = frames[this.value].dataset.value;"
    "figure.querySelector('output').textContent = text; this.setAttribute('aria-valuetext', text);"
)
# In a notebook that it does not trust yet, JupyterLab strips that handler and any attribute without
# a value. So the frames stay hidden, and the note appears just when the slider is still.
_HIDDEN = ' hidden="hidden"'
_NOTE = (
    '<p class="mlbook-note" hidden><em>To move this slider, choose Run ▸ Run All Cells.</em></p>'
)


def show(figure: Figure, caption: str, alt: str) -> None:
    """Output a figure and close it. The caption states its point; `alt` says what is drawn."""
    _emit_figure(_image(figure, alt), caption, "mlbook-figure")


def slider(
    draw: Callable[[Value], Figure],
    values: Iterable[Value],
    label: str,
    caption: str,
    alt: str,
    start: int = 0,
    text: Callable[[Value], str] = "{:g}".format,
) -> None:
    """Output `draw(value)` for each value, behind a slider that needs no kernel.

    `label` names the quantity in plain text, `text` formats its value, and `start` is the position
    of the first frame shown, which is also the still picture in print and without JavaScript.
    """
    steps = list(values)
    if not 2 <= len(steps) <= MAX_FRAMES:
        raise ValueError(f"A slider takes 2 to {MAX_FRAMES} values; got {len(steps)}.")
    start = range(len(steps))[start]
    frames = "".join(
        _image(
            draw(value),
            f"{alt} ({label}: {text(value)})",
            f' data-value="{escape(text(value))}"{"" if i == start else _HIDDEN}',
        )
        for i, value in enumerate(steps)
    )
    shown = escape(text(steps[start]))
    control = (
        '<div class="mlbook-control" style="display:flex;gap:.75em;align-items:center">'
        f"<span>{escape(label)}</span>"
        f'<input type="range" min="0" max="{len(steps) - 1}" value="{start}" autocomplete="off" '
        f'aria-label="{escape(label)}" aria-valuetext="{shown}" style="flex:1;min-width:0" '
        f'data-lm-suppress-shortcuts="true" oninput="{_SHOW_FRAME}">'
        f'<output style="min-width:{max(len(text(v)) for v in steps)}ch">{shown}</output></div>'
    )
    _emit_figure(frames + control + _NOTE, caption, "mlbook-figure mlbook-slider")


def _emit_figure(body: str, caption: str, classes: str) -> None:
    emit(
        f'<figure class="{classes}" style="max-width:700px;margin:1em auto">{body}'
        f"<figcaption>{inline_html(caption)}</figcaption></figure>",
        f"Figure: {' '.join(caption.split())}",
    )


def _image(figure: Figure, alt: str, attributes: str = "") -> str:
    width, height = np.rint(figure.get_size_inches() * CSS_PIXELS_PER_INCH).astype(int)
    return (
        f'<img alt="{escape(" ".join(alt.split()))}" width="{width}" height="{height}" '
        f'style="max-width:100%;height:auto"{attributes} '
        f'src="data:image/webp;base64,{base64.b64encode(_webp(figure)).decode()}">'
    )


def _webp(figure: Figure) -> bytes:
    plt.close(figure)
    figure.set_dpi(DPI)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    # Thirty-two levels a channel look the same, keep white white, and compress far better.
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3] | 7)
    file = io.BytesIO()
    picture.save(file, "webp", lossless=True, method=1, quality=20)
    return file.getvalue()

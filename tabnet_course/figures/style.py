"""The course's one look: its colours, its plot style, and plots that follow the page's theme."""

import html
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .svg import as_svg

STYLE = Path(__file__).parent / "course.mplstyle"

# One concept keeps one colour. Most are Okabe and Ito's, which colour-blind readers can tell
# apart, and all are mid-tones that show on light and dark pages.
COLOURS = {
    "feature": "#8892a0",
    "score": "#3d8bd4",
    "softmax": "#e69f00",
    "entmax": "#cc79a7",
    "mask": "#009e73",
    "prior": "#b5793c",
    "gate": "#8e6fd8",
    "gradient": "#d55e00",
    "class0": "#56b4e9",
    "class1": "#cc6677",
    "class2": "#999933",
}


@dataclass(frozen=True, repr=False)
class Output:
    """Something for a notebook or the book to display, with words for where it cannot."""

    html: str
    description: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.description


def use_style() -> None:
    """Make the course's style the default for Matplotlib."""
    plt.style.use(STYLE)


def axes_or_new(ax: Axes | None, height: float = 3.2) -> Axes:
    """The caller's axes, or new ones in the course's style."""
    if ax is not None:
        return ax
    with plt.style.context(STYLE):
        return plt.subplots(figsize=(plt.rcParams["figure.figsize"][0], height))[1]


def shorten(name: object, width: int = 32) -> str:
    """A user's name, cut to fit beside an axis. A Chinese or Japanese letter counts twice."""
    text = str(name)
    for place, letter in enumerate(text):
        width -= 2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1
        if width < 0:
            return text[: place - 1] + "…"
    return text


def show(plot: Axes | Figure, alt: str) -> Output:
    """Display a plot in the page's own text colour. ``alt`` says what it shows, in words."""
    figure = plot.get_figure(root=True)
    assert figure is not None
    plt.close(figure)
    drawing = as_svg(figure, salt=alt).partition("</metadata>")[2]
    # Matplotlib's style sheet would apply to the whole page, and its ids repeat in every plot.
    drawing = re.sub(r"<style.*?</style>|<!--.*?-->", "", drawing, flags=re.DOTALL)
    drawing = re.sub(r'<g id="[^"]*"', "<g", drawing)
    drawing = re.sub(r"<[^>]*>", lambda tag: tag[0].replace("#000000", "currentColor"), drawing)
    # MathJax would read text between two dollar signs as maths.
    drawing = drawing.replace("<text ", '<text class="tex2jax_ignore mathjax_ignore" ')
    width, height = figure.get_size_inches() * 72
    opening = (
        f'<svg class="course-plot" role="img" aria-label="{html.escape(alt)}" '
        f'viewBox="0 0 {width:g} {height:g}" fill="currentColor" stroke-linejoin="round" '
        f'style="display:block;width:100%;max-width:{1.35 * width:.0f}px;margin:auto">'
    )
    return Output(opening + re.sub(r"\s+", " ", drawing), alt)

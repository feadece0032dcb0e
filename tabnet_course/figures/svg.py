"""Draw a figure as SVG, and leave to the browser any text that Matplotlib's font lacks."""

import codecs
import io
import unicodedata
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

POINTS_PER_INCH, IMAGE_DPI = 72, 200
FIRST_EMOJI = "\U0001f000"


def as_svg(figure: Figure, salt: str) -> str:
    """The text of an SVG file. ``salt`` keeps its ids apart from those of other plots."""
    buffer = io.BytesIO()
    _Canvas(figure)
    with mpl.rc_context({"svg.hashsalt": salt}):
        figure.savefig(buffer, format="svg", transparent=True, dpi=IMAGE_DPI)
    return buffer.getvalue().decode()


def _needs_browser(letter: str, font: FontProperties) -> bool:
    is_right_to_left = unicodedata.bidirectional(letter) in ("R", "AL")
    return is_right_to_left or not get_font(findfont(font)).get_char_index(ord(letter))


def _stand_in(letter: str, font: FontProperties) -> str:
    """A letter that the font has, at least as wide as the one that the browser will draw."""
    if not _needs_browser(letter, font):
        return letter
    return "Щ" if letter < FIRST_EMOJI else "‰"


class _Renderer(RendererSVG):
    """Draws text as outlines, which look the same everywhere, unless it needs the browser."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        measured = "".join(_stand_in(letter, prop) for letter in s)
        return super().get_text_width_height_descent(measured, prop, ismath)

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: FontProperties, *more: Any, **options: Any
    ) -> None:
        stays_text = any(_needs_browser(letter, prop) for letter in s)
        with mpl.rc_context({"svg.fonttype": "none" if stays_text else "path"}):
            super().draw_text(gc, x, y, s, prop, *more, **options)


class _Canvas(FigureCanvasSVG):
    def print_svg(self, filename: Any, **_: Any) -> None:
        self.figure.set_dpi(POINTS_PER_INCH)
        width, height = self.figure.get_size_inches()
        size, text_file = self.figure.bbox.size, codecs.getwriter("utf-8")(filename)
        drawing = _Renderer(*size, text_file, image_dpi=IMAGE_DPI)
        with_images: Any = MixedModeRenderer(self.figure, width, height, IMAGE_DPI, drawing)
        self.figure.draw(with_images)
        drawing.finalize()

"""Plots of experiments and of small images."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure

from ..tables.frames import as_frame
from .style import COLOURS, axes_or_new, shorten

SIGNED_SHADES = LinearSegmentedColormap.from_list(
    "signed", [COLOURS["gradient"], "white", COLOURS["score"]]
)


def plot_runs(
    runs: Any,
    value: str,
    by: str,
    *,
    colours: Mapping[str, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a dot for every run and a tick for their mean, on one line for each group."""
    groups = list(as_frame(runs).groupby(by, sort=False)[value])
    ax = axes_or_new(ax, height=0.9 + 0.45 * len(groups))
    for line, (name, values) in enumerate(groups):
        colour = (colours or {}).get(str(name), COLOURS["score"])
        spread = np.linspace(-0.2, 0.2, len(values) + 2)[1:-1]  # so that equal runs all show
        ax.scatter(values, line + spread, color=colour, alpha=0.8, linewidths=0)
        ax.vlines(values.mean(), line - 0.3, line + 0.3, color="black", linewidth=1.2)
    ax.set_yticks(range(len(groups)), [str(name) for name, _ in groups], parse_math=False)
    ax.set_ylim(len(groups) - 0.5, -0.5)
    ax.set_xlabel(value, parse_math=False)
    ax.grid(axis="x")
    return ax


def plot_runs_by_table(
    runs: Any,
    values: Sequence[str],
    by: str,
    *,
    colours: Mapping[str, str] | None = None,
) -> Figure:
    """A grid of :func:`plot_runs`: a row for each entry of ``runs["table"]``, a column a value."""
    runs = as_frame(runs)
    tables = list(runs.groupby("table", sort=False))
    height = len(tables) * (0.95 + 0.28 * runs[by].nunique())
    figure, axes = plt.subplots(
        len(tables), len(values), sharey=True, squeeze=False, figsize=(5.6, height)
    )
    for row, (name, table_runs) in zip(axes, tables, strict=True):
        for ax, value in zip(row, values, strict=True):
            plot_runs(table_runs, value, by, colours=colours, ax=ax)
        row[0].set_title(str(name), parse_math=False)
    return figure


def plot_calibration(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw ``practice.calibration_table``'s groups, with two standard errors each way."""
    ax = axes_or_new(ax, height=3.6)
    predicted, about = table["predicted"], shorten(table.index.name)
    ax.axline((predicted.mean(),) * 2, slope=1, color="black", linewidth=0.8, linestyle="--")
    bars = 2 * table["standard error"]
    ax.errorbar(predicted, table["actual"], bars, fmt="o", color=COLOURS["softmax"])
    ax.set_xlabel(f"predicted {about}", parse_math=False)
    ax.set_ylabel(f"actual {about}", parse_math=False)
    return ax


def plot_images(images: Any, titles: Sequence[object], *, signed: bool = False) -> Figure:
    """Draw each row of ``images`` as a square picture, of ink or of ``signed`` weights."""
    images = np.asarray(images)
    side, n_across = math.isqrt(images.shape[1]), min(len(images), 5)
    n_down = -(-len(images) // n_across)
    size = (min(5.6, 1.4 * n_across), (1.55 if side == 2 else 1.35) * n_down)
    figure, axes = plt.subplots(n_down, n_across, figsize=size, squeeze=False)
    largest = np.abs(images).max()
    shades = SIGNED_SHADES if signed else "gray_r"
    for unused in axes.flat[len(images) :]:
        unused.remove()
    for ax, image, title in zip(figure.axes, images, titles, strict=True):
        grid = image.reshape(side, side)
        ax.imshow(grid, cmap=shades, vmin=-largest * signed, vmax=largest, interpolation="none")
        ax.set(xticks=[], yticks=[])
        ax.set_title(str(title), loc="center", parse_math=False)
        ax.spines[:].set_visible(True)
        for (row, column), value in np.ndenumerate(grid) if side == 2 else ():
            ink = "#fefefe" if value > 0.6 * largest else "#010101"  # pure black follows the theme
            ax.text(column, row, f"{value:g}", ha="center", va="center", color=ink)
    return figure


def plot_confusion(counts: Any, *, ax: Axes | None = None) -> Axes:
    """Draw a confusion matrix, with its errors shaded and its empty cells blank."""
    counts = np.asarray(counts)
    ax = axes_or_new(ax, height=3.9)
    errors = counts * (1 - np.eye(len(counts)))
    shades = LinearSegmentedColormap.from_list(
        "errors", [to_rgba(COLOURS["gradient"], a) for a in (0, 0.7)]
    )
    ax.imshow(errors, cmap=shades, vmin=0, interpolation="none")
    for row, column in zip(*counts.nonzero(), strict=True):
        ax.text(column, row, str(counts[row, column]), ha="center", va="center", size=10)
    ticks = range(len(counts))
    ax.set(xticks=ticks, yticks=ticks, xlabel="predicted class", ylabel="true class")
    return ax

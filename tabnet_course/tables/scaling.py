"""Three ways to bring a column of numbers near 0. All work in float64 and pass NaN through."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

N_QUANTILES = 256


@dataclass
class StandardScale:
    """Subtract the mean and divide by the standard deviation."""

    mean: float
    deviation: float

    @classmethod
    def fit(cls, values: np.ndarray) -> Self:
        return cls(float(values.mean()), float(values.std()) or 1.0)

    def forward(self, values: np.ndarray) -> np.ndarray:
        return (values - self.mean) / self.deviation

    def inverse(self, scores: np.ndarray) -> np.ndarray:
        return scores.astype(np.float64) * self.deviation + self.mean


@dataclass
class QuantileScale:
    """Send each value to the point of the same rank in a standard normal distribution.

    Skew and outliers vanish. A value beyond the fitted range counts as the end of that range.
    """

    knots: np.ndarray
    scores: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray) -> Self:
        knots, counts = np.unique(values, return_counts=True)
        scores = ndtri((counts.cumsum() - counts / 2) / len(values))  # ties share their mid-rank
        above = np.searchsorted(scores, np.linspace(scores[0], scores[-1], N_QUANTILES // 2))
        kept = np.union1d(above, (above - 1).clip(0))  # both sides, so a much-tied value is kept
        return cls(knots[kept], scores[kept])

    def forward(self, values: np.ndarray) -> np.ndarray:
        # With a single knot, interp would turn NaN into a number.
        return np.where(np.isnan(values), np.nan, np.interp(values, self.knots, self.scores))

    def inverse(self, scores: np.ndarray) -> np.ndarray:
        return np.interp(scores, self.scores, self.knots)


@dataclass
class SquashedScale:
    """Keep the distances between ordinary values, and draw far ones in as a logarithm would.

    A value beyond the fitted range counts as the end of that range.
    """

    lowest: float
    highest: float
    median: float
    width: float  # of the middle 80% of the values
    standard: StandardScale

    @classmethod
    def fit(cls, values: np.ndarray) -> Self:
        lowest, low, median, high, highest = np.quantile(values, [0, 0.1, 0.5, 0.9, 1]).tolist()
        has_width = high - low > 1e-12 * (highest - lowest)  # or nearly all are one value
        width = high - low if has_width else highest - lowest
        standard = StandardScale.fit(np.arcsinh((values - median) / width))
        return cls(lowest, highest, median, width, standard)

    def forward(self, values: np.ndarray) -> np.ndarray:
        within = np.minimum(np.maximum(values, self.lowest), self.highest)
        return self.standard.forward(np.arcsinh((within - self.median) / self.width))


Scale = StandardScale | QuantileScale
SCALES: dict[str, type[Scale]] = {"standard": StandardScale, "quantile": QuantileScale}

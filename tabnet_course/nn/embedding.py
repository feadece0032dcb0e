"""From the encoded inputs of a table to one short vector for each of its columns.

An input is a scaled number or a category's code. NaN means missing, or an unknown category.
"""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn


class NumberEmbedding(nn.Module):
    """A straight line for each number, plus a learned piecewise-linear curve that starts flat.

    The curve's bins hold equal shares of a standard normal input. The paper has ``width=1`` and
    ``n_bins=0``, which passes each number on as it is.
    """

    def __init__(self, n_numbers: int, width: int, n_bins: int, curve_rate: float) -> None:
        super().__init__()
        self.n_bins, self.curve_rate = n_bins, curve_rate
        slopes = torch.ones(n_numbers, 1) if width == 1 else torch.randn(n_numbers, width)
        self.slopes = nn.Parameter(slopes)
        # With room to spare, "missing" starts off the line, so it is not taken for some value.
        missing = torch.zeros(n_numbers, 1) if width == 1 else torch.randn(n_numbers, width)
        self.missing = nn.Parameter(missing)
        self.rises = nn.Parameter(torch.zeros(n_numbers, width, n_bins)) if n_bins else None

    def forward(self, x: Tensor) -> Tensor:
        """From ``(numbers, rows)`` to ``(numbers, width, rows)``."""
        known = x.nan_to_num().unsqueeze(1)
        is_missing = x.isnan().unsqueeze(1).to(x.dtype)
        vectors = known * self.slopes.unsqueeze(2) + is_missing * self.missing.unsqueeze(2)
        if self.rises is None:
            return vectors
        return vectors + self._curve(known, self.curve_rate * self.rises)

    def _curve(self, x: Tensor, rises: Tensor) -> Tensor:
        starts = rises.cumsum(dim=2) - rises  # (numbers, width, bins)
        starts = starts - starts[:, :, self.n_bins // 2, None]  # 0 stays at 0
        position = (1 + torch.erf(x / 2**0.5)) * (self.n_bins / 2)  # its rank, counted in bins
        left_edge = position.floor().clamp_max(self.n_bins - 1)
        bins = left_edge.long().expand(-1, rises.shape[1], -1)
        return starts.gather(2, bins) + rises.gather(2, bins) * (position - left_edge)


class CategoryEmbedding(nn.Module):
    """A learned vector for each category. Code 0 of each input is reserved for the unknown."""

    first_codes: Tensor

    def __init__(self, n_codes: Sequence[int], width: int) -> None:
        super().__init__()
        *first_codes, total = accumulate(n_codes, initial=0)
        self.vectors = nn.Parameter(0.1 * torch.randn(total, width))
        self.register_buffer("first_codes", torch.tensor(first_codes, dtype=torch.long), False)

    def forward(self, codes: Tensor) -> Tensor:
        """From ``(categories, rows)`` to ``(categories, width, rows)``."""
        places = codes.nan_to_num().long() + self.first_codes.unsqueeze(1)
        table = self.vectors.T  # (width, codes)
        vectors = table.gather(1, places.flatten().expand(len(table), -1))
        return vectors.unflatten(1, places.shape).transpose(0, 1)


class ColumnEmbedding(nn.Module):
    """Embed every input, and add up those that came from the same column (a date gives several).

    Args:
        n_columns: How many columns the table has. One with no input gets a vector of zeros.
        owners: The column that each input came from.
        n_codes: How many codes each input has, or 0 if it is a number.
        width: The length of a column's vector.
        n_bins: How many pieces a number's curve has.
        curve_rate: A factor on the curves, and so on how fast they learn, and memorise.
    """

    number_inputs: Tensor
    category_inputs: Tensor
    owners: Tensor

    def __init__(
        self,
        n_columns: int,
        owners: Sequence[int],
        n_codes: Sequence[int],
        *,
        width: int = 1,
        n_bins: int = 0,
        curve_rate: float = 1.0,
    ) -> None:
        super().__init__()
        self.n_columns, self.width = n_columns, width
        is_number = torch.tensor(n_codes, dtype=torch.long) == 0
        self.register_buffer("number_inputs", is_number.nonzero()[:, 0], False)
        self.register_buffer("category_inputs", (~is_number).nonzero()[:, 0], False)
        self.register_buffer("owners", torch.tensor(owners, dtype=torch.long), False)
        self.numbers = NumberEmbedding(len(self.number_inputs), width, n_bins, curve_rate)
        self.categories = CategoryEmbedding([count for count in n_codes if count], width)
        self.is_all_numbers = not any(n_codes) and list(owners) == list(range(n_columns))

    def forward(self, x: Tensor) -> Tensor:
        """From ``(rows, inputs)`` to ``(rows, columns * width)``."""
        x = x.T.contiguous()  # (inputs, rows), so that each input meets its own parameters
        if self.is_all_numbers:
            return self.numbers(x).flatten(0, 1).T
        columns = self.numbers.slopes.new_zeros(self.n_columns, self.width, x.shape[1])
        for embed, inputs in (
            (self.numbers, self.number_inputs),
            (self.categories, self.category_inputs),
        ):
            if len(inputs):  # MPS refuses an empty index
                vectors = embed(x.index_select(0, inputs)).to(columns.dtype)
                columns = columns.index_add(0, self.owners[inputs], vectors)
        return columns.flatten(0, 1).T

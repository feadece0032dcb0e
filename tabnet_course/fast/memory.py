"""Let a recording's passing results share memory, so that more of it stays in the cache."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from torch import Tensor, UntypedStorage


def address(tensor: Tensor) -> int:
    """A tensor and its views have one address."""
    return tensor.untyped_storage().data_ptr()


def share_memory(uses: Sequence[Sequence[Tensor]], passing: Collection[int]) -> None:
    """Move each result into the memory of an earlier one that is no longer needed.

    ``uses`` has the tensors of each kernel in turn. Only those at the ``passing`` addresses move,
    and their values are lost.
    """
    views: dict[int, list[Tensor]] = defaultdict(list)
    born, last_use = defaultdict(list), {}
    for turn, tensors in enumerate(uses):
        for tensor in tensors:
            if (place := address(tensor)) in passing:
                if place not in views:
                    born[turn].append(place)
                views[place].append(tensor)
                last_use[place] = turn
    free: dict[int, list[UntypedStorage]] = defaultdict(list)  # by size, the latest used last
    freed_after = defaultdict(list)
    for turn in range(len(uses)):
        for place in born[turn]:
            storage = views[place][0].untyped_storage()
            if spare := free[storage.nbytes()]:
                storage = spare.pop()
                for view in views[place]:
                    layout = view.storage_offset(), view.shape, view.stride()
                    view.data = view.new_empty(0).set_(storage, *layout)
            freed_after[last_use[place]].append(storage)
        for storage in freed_after[turn]:
            free[storage.nbytes()].append(storage)

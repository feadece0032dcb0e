"""Whatever a release offered is still offered. Never edit a record: a new release adds its own."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tabnet_course.estimators.recipes import RECIPES
from tests.released.record import attributes_and_weights, public_names

RECORDS = sorted(Path(__file__).parent.glob("*.json"))
EARLIER_SIZES = {"5fe4a74": {"embeds_distances": False}}


def breaks(released, today):
    for name, entry in released.items():
        if name not in today:
            yield f"{name} is gone"
            continue
        now = today[name]
        yield from (f"{name}: {key} changed" for key in entry if now.get(key, "gone") != entry[key])
        if name.startswith("tabnet_course."):
            in_order = [key for key, (kind, _) in entry.items() if kind.startswith("POSITIONAL")]
            if list(now)[: len(in_order)] != in_order:
                yield f"{name}: the arguments moved"
            for key in now.keys() - entry.keys():
                if now[key][1] == "_empty" and not now[key][0].startswith("VAR"):
                    yield f"{name}: {key} is new, and has no default"


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.stem)
def test_every_released_name_argument_and_weight_is_kept(record, monkeypatch):
    released = json.loads(record.read_text(encoding="utf-8"))
    # The default may choose other sizes, but it keeps every key.
    for name, entry in attributes_and_weights().items():
        assert released[name].keys() <= entry.keys()
    # With the sizes that a release chose, which its files have, the shapes are the same too.
    for name, value in EARLIER_SIZES.get(record.stem, {}).items():
        monkeypatch.setitem(RECIPES, "modern", replace(RECIPES["modern"], **{name: value}))
    assert list(breaks(released, public_names() | attributes_and_weights())) == []


def test_a_break_is_noticed():
    required, optional = ["POSITIONAL_OR_KEYWORD", "_empty"], ["POSITIONAL_OR_KEYWORD", "1"]
    released = {"tabnet_course.f": {"x": required, "y": optional}}
    for arguments in [
        {"x": required},
        {"y": optional, "x": required},
        {"x": required, "y": required},
        {"x": required, "y": optional, "z": required},
    ]:
        assert list(breaks(released, {"tabnet_course.f": arguments}))
    assert list(breaks(released, {}))
    assert not list(
        breaks(released, {"tabnet_course.f": released["tabnet_course.f"] | {"z": optional}})
    )

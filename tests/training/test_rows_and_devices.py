import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tabnet_course import TabNetClassifier, TabNetPretrainer, TabNetRegressor
from tabnet_course.training import devices, rows
from tabnet_course.training.loop import Trainer
from tabnet_course.training.optimizers import make_optimizers
from tabnet_course.training.rows import Batch, Rows, split_rows
from tests.estimators.helpers import UNTRAINED, mixed

each_kind = pytest.mark.parametrize("kind", [TabNetClassifier, TabNetRegressor, TabNetPretrainer])


@given(n_rows=st.integers(2, 300), size=st.integers(2, 70))
def test_an_epoch_has_every_row_once_and_no_batch_of_one(n_rows, size):
    table = Batch(*[torch.arange(n_rows)] * 3)
    batches = Rows.of(table).batches(size, torch.device("cpu"), np.random.default_rng(0))
    seen = [batch.inputs for batch in batches]
    assert sorted(torch.cat(seen).tolist()) == list(range(n_rows))
    assert 2 <= min(map(len, seen)) <= max(map(len, seen)) <= 1.5 * size


@given(n_rows=st.integers(70, 300), size=st.integers(2, 70))
def test_equal_batches_leave_out_or_repeat_at_most_half_a_batch(n_rows, size):
    table, rng = Rows.of(Batch(*[torch.arange(n_rows)] * 3)), np.random.default_rng(0)
    seen = [batch.inputs for batch in table.batches(size, torch.device("cpu"), rng, equal=True)]
    assert [len(each) for each in seen] == [size] * rows.count_batches(n_rows, size)
    times_seen = torch.cat(seen).bincount(minlength=n_rows)
    assert (times_seen - 1).abs().sum() <= size / 2


@given(st.lists(st.integers(0, 4), min_size=2, max_size=200), st.floats(0, 0.99))
def test_a_split_loses_no_row_and_every_class_is_trained_on(strata, fraction):
    strata = np.array(strata)
    training, held_out = split_rows(strata, fraction, np.random.default_rng(0))
    assert sorted([*training, *([] if held_out is None else held_out)]) == list(range(len(strata)))
    assert set(strata[training]) == set(strata)


@pytest.mark.parametrize(
    ("present", "expected"),
    [({"cuda", "mps", "cpu"}, "cuda"), ({"mps", "cpu"}, "mps"), ({"cpu"}, "cpu")],
)
def test_auto_prefers_cuda_then_mps(monkeypatch, present, expected):
    monkeypatch.setattr(devices, "is_present", present.__contains__)
    monkeypatch.delenv("TABNET_COURSE_DEVICE")
    assert devices.choose_device("auto").type == expected
    monkeypatch.setenv("TABNET_COURSE_DEVICE", "cpu")
    assert devices.choose_device("auto").type == "cpu"
    assert devices.choose_device(expected).type == expected


@pytest.mark.parametrize("fits", [True, False])
def test_data_moves_whole_if_it_fits_and_otherwise_by_the_batch(monkeypatch, fits):
    monkeypatch.setattr(rows, "fits_on", lambda device, n_bytes: fits)
    meta = torch.device("meta")
    table = Batch(torch.ones(9, 2), torch.ones(9), torch.ones(9)).placed(meta)
    assert table.inputs.is_meta == fits
    assert all(part.is_meta for batch in Rows.of(table).batches(4, meta) for part in batch)


@each_kind
def test_fitting_on_each_device(kind, device):
    X, y = mixed(80)
    model = kind(**UNTRAINED, device=str(device)).fit(X, y == "yes")
    assert {tensor.device.type for tensor in model.network_.buffers()} == {device.type}
    assert np.allclose(model.explain(X).importance.sum(axis=1), 1, atol=1e-4)


@each_kind
@pytest.mark.parametrize("recipe", ["modern", "paper"])
def test_an_epoch_reads_nothing_back_and_leaves_nothing_on_the_cpu(monkeypatch, kind, recipe):
    """The meta device holds no values, so waiting for one raises, as does mixing in the CPU's."""
    captured = []
    monkeypatch.setattr(Trainer, "train", lambda *arguments, **_: captured.extend(arguments) or 1)
    X, y = mixed(80)
    kind(**UNTRAINED, recipe=recipe, virtual_batch_size=8, device="cpu").fit(X, y == "yes")
    trainer, training, *_ = captured
    network = trainer.network.to("meta")
    on_meta = Trainer(
        network,
        trainer.objective,
        make_optimizers(network, 0),
        trainer.schedule,
        32,
        0.1,
        trainer.rng,
    )
    meta_rows = Rows.of(training.table.placed(torch.device("meta")))
    assert on_meta.run_epoch(meta_rows).is_meta
    assert on_meta.evaluate(meta_rows).is_meta
    assert all(tensor.is_meta for tensor in on_meta.objective.buffers())

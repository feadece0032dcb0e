import copy

import numpy as np
import pytest
import torch
from torch import nn
from torch.testing import assert_close

from tabnet_course.nn import TabNet
from tabnet_course.training.averaging import WeightAverage
from tabnet_course.training.optimizers import Muon, make_optimizers, orthogonalise


@pytest.mark.parametrize("shape", [(3, 4, 9), (3, 9, 4)])
def test_singular_values_come_near_one_and_the_vectors_stay(shape):
    matrices = torch.randn(shape) * torch.tensor([1e-4, 1, 1e4])[:, None, None]
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    middle = left.mT @ orthogonalise(matrices) @ right.mT
    values = middle.diagonal(dim1=1, dim2=2)
    assert_close(middle, values.diag_embed(), atol=1e-3, rtol=0)
    assert values.min() > 0.6 and values.max() < 1.25


def test_three_rounds_are_enough_for_a_direction_a_fortieth_as_strong():
    values = torch.linalg.svdvals(orthogonalise(torch.tensor([1, 0.3, 0.025]).diag()[None], 3))
    assert values.min() > 0.6 and values.max() < 1.25


def test_a_gradient_of_zero_gives_no_update():
    assert not orthogonalise(torch.zeros(1, 3, 2)).any()


def test_each_member_moves_as_under_pytorchs_muon_and_the_rest_as_under_adamw():
    model = TabNet(5, 2, n_steps=2, n_members=2)
    block = model.encoder.transformers[1].blocks[0]
    member, head = (
        copy.deepcopy(w.detach()) for w in (block.linear.weight[32:], model.head.weight)
    )
    start = member.clone()
    ours = make_optimizers(model, 0.1, "muon")
    for group in (group for optimizer in ours for group in optimizer.param_groups):
        group["lr"] = 0.02
    references = [
        torch.optim.Muon([member], lr=0.02, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([head], lr=0.02, weight_decay=0.1),
    ]
    for _ in range(3):
        for parameter in model.parameters():
            parameter.grad = torch.randn_like(parameter)
        member.grad, head.grad = block.linear.weight.grad[32:].clone(), model.head.weight.grad
        for optimizer in (*ours, *references):
            optimizer.step()
    assert_close(model.head.weight, head)
    moved = (member - start).norm()
    assert (block.linear.weight[32:] - member).norm() < 0.03 * moved  # PyTorch's is in bfloat16


def test_muon_keeps_the_contract_of_an_optimiser():
    def step(layer, optimizer, x):
        def closure():
            optimizer.zero_grad()
            (loss := layer(x).square().sum()).backward()
            return loss

        return optimizer.step(closure)

    layer, unused, x = (
        nn.Linear(4, 3, bias=False),
        nn.Parameter(torch.ones(2, 2)),
        torch.randn(5, 4),
    )
    optimizer = Muon([{"params": layer.parameters()}, {"params": [unused]}], lr=0.1)
    schedule = torch.optim.lr_scheduler.StepLR(optimizer, 1, gamma=0.5)
    first_loss = step(layer, optimizer, x)
    schedule.step()
    twin = copy.deepcopy(layer)
    resumed = Muon([{"params": twin.parameters()}, {"params": [unused]}])
    resumed.load_state_dict(copy.deepcopy(optimizer.state_dict()))
    assert resumed.param_groups[0]["lr"] == 0.05
    for pair in [(layer, optimizer), (twin, resumed)]:
        assert step(*pair, x) < first_loss
    assert torch.equal(twin.weight, layer.weight)
    assert (unused == 1).all()


def test_the_average_of_all_updates_is_their_mean():
    layer, values = nn.BatchNorm1d(1), [3.0, 5.0, 10.0]
    average = WeightAverage(layer, share=1.0)
    for value in values:
        layer.weight.data.fill_(value)
        layer.running_mean.fill_(-value)
        average.update()
    assert average.network.weight.item() == pytest.approx(np.mean(values))
    assert average.network.running_mean.item() == pytest.approx(-np.mean(values))

"""The figures of masks, gates and normalisation compute what the package computes."""

import torch
from torch.testing import assert_close

from tabnet_course.exercises.catalogue.selection import soft_question
from tabnet_course.functional import glu
from tabnet_course.nn import GhostBatchNorm
from tests.site.driving import given, numbers, random_drags


def test_tree_and_masks(visit):
    figure = visit("06-tables").locator("tabnet-tree-and-masks")
    figure.get_by_role("slider", name="Sharpness").fill("5")
    figure.get_by_role("slider", name="Leak").fill("0.3")
    for shown in random_drags(figure, 3):
        questions = zip(shown.masks, shown.corner, strict=True)
        first, second = (soft_question(shown.grid, *each, shown.sharpness) for each in questions)
        assert_close(shown.outputs, (first + second - 1).relu())


def test_gate(visit):
    for shown in random_drags(visit("07-gating").locator("tabnet-gate")):
        halves = torch.stack([shown.value, shown.gate]).requires_grad_()
        (output,) = glu(halves)
        assert_close(shown.output, output)
        assert_close(shown.slopes, torch.autograd.grad(output, halves)[0])


def test_ghost_noise(visit):
    figure = visit("08-feature-transformer").locator("tabnet-ghost-noise")
    companions = given(figure, "companions")
    one = torch.ones(1, dtype=torch.float64)
    for power in (1, 4, 8):
        figure.locator("input").fill(str(power))
        runs = torch.cat([one.expand(30, 1), companions[:, : 2**power - 1]], dim=1).reshape(-1, 1)
        expected = GhostBatchNorm(1, 2**power).double()(runs)[:: 2**power, 0]
        assert_close(numbers(figure).results, expected)


def test_the_variance_formula_fits_what_was_measured(visit):
    figure = visit("08-feature-transformer").locator("tabnet-depth-variance")
    for place in range(len(given(figure, "factors"))):
        figure.locator("input").fill(str(place))
        shown = numbers(figure)
        assert_close(shown.predicted, shown.measured, rtol=0.15, atol=0)

import pytest
import torch
from torch.testing import assert_close

from tabnet_course.nn import TabNet
from tabnet_course.nn.modern import MemberLinear
from tabnet_course.nn.selecting import make_selective


def test_each_member_of_a_linear_layer_is_a_layer_of_its_own():
    layer, x = MemberLinear(5, 2, n_members=3), torch.randn(7, 3, 5)
    weights = layer.weight.view(3, 2, 5)
    assert_close(layer(x), torch.einsum("bmi,moi->bmo", x, weights).flatten(1))
    assert_close(layer(x[:, 0]), torch.einsum("bi,moi->bmo", x[:, 0], weights).flatten(1))


def test_members_have_one_mask_a_step_and_their_outputs_are_averaged():
    model, x = TabNet(5, 2, n_members=3, n_steps=2, feature_width=2).eval(), torch.randn(7, 10)
    result, outputs = model(x), model.by_member(x).output
    assert result.masks.shape == (2, 7, 5)
    assert outputs.shape == (7, 3, 2)
    assert not torch.allclose(outputs[:, 0], outputs[:, 1])
    assert_close(result.output, outputs.mean(dim=1))


@pytest.mark.parametrize("width", [1, 2])
def test_with_split_features_a_member_reads_only_its_own_share_of_each(width):
    model = TabNet(5, 2, n_members=3, n_steps=1, feature_width=3 * width, split_features=True)
    make_selective(model.encoder, gain=1.0)  # so that no input reaches a member through the mask
    x = torch.randn(50, 5, 3, width, requires_grad=True)  # (rows, features, members, width)
    outputs = model.eval().by_member(x.flatten(1)).output
    for member in range(3):
        (gradient,) = torch.autograd.grad(outputs[:, member].sum(), x, retain_graph=True)
        is_read = (gradient != 0).any(dim=0)
        assert is_read[:, member].all() and is_read.sum() == 5 * width


def test_a_feature_that_cannot_be_split_evenly_is_refused():
    with pytest.raises(ValueError, match="multiple of n_members"):
        TabNet(5, 2, n_members=3, feature_width=4, split_features=True)

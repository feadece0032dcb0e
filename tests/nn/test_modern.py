import torch
from torch.testing import assert_close

from tabnet_course.nn import TabNet
from tabnet_course.nn.modern import MemberLinear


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

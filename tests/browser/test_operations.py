"""Each operation against PyTorch's, on random shapes and types: values, gradients and errors."""

import zlib

import numpy as np
import pytest
import torch

from tests.browser.comparing import Refusal, outcome

UNARY = """exp exp2 expm1 log log2 log10 log1p sqrt rsqrt reciprocal sin cos tan atan sinh cosh tanh
    sigmoid erf neg abs square relu sign floor ceil trunc round nan_to_num isnan isinf isfinite
    logical_not clone detach flatten ravel squeeze t fliplr flipud diag diag_embed tril triu trace
    nonzero argwhere numel sum mean nansum nanmean prod var std max min amax amin argmax argmin
    all any norm count_nonzero sort argsort diff unbind diagonal"""
BINARY = """add sub mul div true_divide floor_divide remainder pow maximum minimum max min xlogy
    eq ne lt le gt ge logical_and logical_or logical_xor clamp_min clamp_max equal isclose
    allclose matmul mm bmm dot outer"""
ALONG = """sum mean nansum prod var std max min amax amin argmax argmin all any logsumexp median"""
WHOLE = """cumsum cumprod softmax log_softmax sort argsort squeeze unsqueeze unbind flatten size"""

# x has any shape, y has a shape that may suit it, z and the mask m have the same shape as x, and i
# holds positions. d and e are dimensions that x may have, k is a small count, and c is a number.
CASES = [
    *[f"torch.{name}(x)" for name in UNARY.split()],
    *[f"x.{name}(y)" for name in BINARY.split()],
    *[f"x.{name}(dim=d, keepdim=k > 1)" for name in ALONG.split()],
    *[f"x.{name}(d)" for name in WHOLE.split()],
    *[
        case.replace("OP", sign)
        for sign in ["+", "-", "*", "/", "%", "**", "<", ">=", "==", "@"]
        for case in ("x OP y", "x OP c", "c OP x", "w = x.clone(); w OP= y; w")
        if ("OP=" not in case or sign in "+-*/") and (case, sign) != ("c OP x", "%")
    ],
    *"""
    (m & (x > 0)) | (~m ^ (z > 0))
    x.detach() // z.detach()
    x.detach() // c, c % (x.detach().abs() + 1)
    torch.add(x, z, alpha=2)
    torch.div(x, c, rounding_mode="floor")
    torch.div(x, c, rounding_mode="trunc")
    torch.logaddexp(x.float(), z.float())
    x.clamp(-1, c)
    x.clip(min=c)
    x.clamp(z, z + 1)
    x.float().round(decimals=1)
    torch.where(m, x, y)
    torch.where(m, x, c)
    torch.where(m, 1, c)
    torch.where(m)
    x.where(y > 0, z)
    x.masked_fill(y > 0, c)
    x.masked_fill(m, -torch.inf)
    x.masked_select(m)
    x.float().lerp(z.float(), 0.3)
    x.float().addcmul(z.float(), z.float(), value=2)
    x.float().addcdiv(z.float(), z.float())
    torch.special.entr(x)
    torch.special.expit(x)
    x.float().sigmoid().logit()
    x.sum((d, e))
    x.mean(axis=d, keepdims=True)
    x.amax((d, e), True)
    x.var(d, correction=0)
    x.std(d, unbiased=False, keepdim=True)
    torch.var_mean(x, d, False)
    torch.std_mean(x, dim=d)
    x.norm(1, d)
    torch.dist(x.float(), y.float())
    x.detach().quantile(0.3, d, k > 1)
    x.detach().median()
    torch.linalg.norm(x.float(), dim=d)
    torch.linalg.vector_norm(x, torch.inf)
    x.sort(dim=d, descending=True, stable=True)
    x.topk(k, d).values.detach()
    (x + torch.arange(x.numel()).view_as(x) / 100).topk(k, d, largest=False)
    (x + torch.arange(x.numel()).view_as(x) / 100).kthvalue(k, d)
    x.detach().unique(return_inverse=True, return_counts=True)
    i.flatten().bincount(minlength=k)
    torch.bucketize(x, torch.tensor([-1.0, 0, 1]), right=k > 1)
    torch.searchsorted(torch.tensor([-1.0, 0, 1]), x, right=k > 1)
    torch.isin(i, torch.tensor([0, 2]))
    x.reshape(k, -1)
    x.view(-1, 2)
    x.transpose(d, e).view(-1)
    x.transpose(d, e).reshape(-1)
    x.transpose(d, e).contiguous().view(-1)
    x.unflatten(d, (2, -1))
    x.flatten(d, e)
    x.permute(d, e)
    x.movedim(d, e)
    x.T
    x.expand(2, *y.shape)
    x.expand_as(y)
    x.repeat(2, k)
    x.tile((k,))
    x.repeat_interleave(k, d)
    x.flip(d)
    torch.flip(x, [d, e])
    x.roll(k, d)
    x.roll(-k)
    torch.cat([x, y], d)
    torch.cat([x, z, x], dim=d)
    torch.stack([x, y], d)
    torch.stack((x, z), axis=d)
    torch.hstack([x, y])
    torch.vstack([x, y])
    torch.column_stack([x, y])
    torch.broadcast_tensors(x, y)
    x.chunk(k, d)
    x.split(k, d)
    x.split([1, k], d)
    x.tensor_split(k + 1, d)
    x.hsplit(k)
    x.vsplit([k])
    torch.dstack([x, z])
    x.narrow(d, 1, k)
    x.select(d, k)
    list(x)
    x[k]
    x[-k:, None]
    x[:, k]
    x[..., 1::2, None]
    x[m]
    x[y > 0]
    x[i]
    x[:, i]
    x[i, k]
    x[0, :, i]
    x[i, ..., [0, 1]]
    x[[0, 1], [1, 0]]
    w = x.clone(); w[m] = c; w
    w = x.clone(); w[m] = z[m]; w
    w = x.clone(); w[m] *= 2; w
    w = x.clone(); w[0] = y; w
    w = x.clone(); w[..., [1, 0]] = y; w
    w = x.clone(); w[:, 1:] += z[:, 1:]; w
    w = torch.zeros(x.shape); v = w.flatten(); w[k:] = x[k:]; v
    w = x * 1; v = w[..., :1]; w.mul_(z); v
    w = x * 1; w.transpose(d, e)[0].zero_(); w
    w = x.float().exp(); w += 1; w
    w = x * 1; v = w * z; w.relu_(); v
    x.gather(d, i)
    x.take_along_dim(x.argsort(d), d)
    x.scatter(d, i, c)
    x.scatter(d, z.argsort(d), z)
    x.scatter_add(d, i, z)
    x.index_select(d, torch.tensor([k, 0, 0]))
    x.index_fill(d, torch.tensor([0]), c)
    torch.einsum("ij,jk->ik", x.float(), y.float())
    torch.einsum("...i,...i", x.float(), z.float())
    torch.einsum("ibj,ib->bj", torch.stack([x, z], -1), z)
    torch.einsum("ii->i", x.flatten().outer(z.flatten()))
    torch.bmm(x[None], z[None].transpose(1, -1))
    x.mm(z.t())
    x.mv(z.flatten()[: x.size(-1)])
    x.flatten().dot(y.flatten())
    torch.tensordot(x.float(), z.float(), x.ndim)
    torch.addmm(y.float(), x.float(), z.float().t())
    torch.linalg.vecdot(x.float(), z.float(), dim=d)
    torch.rsub(x, c), x.detach().heaviside(z.detach()), x.detach().msort()
    x.to(y)
    x.double().long().bool().int()
    x.item()
    x.tolist()
    bool(x), len(x)
    float(x), int(x)
    torch.zeros_like(x), torch.full_like(x, c), x.new_ones(k, 2)
    repr(x.detach())
    repr(x.detach() * 10.0 ** (3 * d))
    F.glu(x.float(), d)
    F.softmax(x.float())
    F.leaky_relu(x.float()), F.elu(x.float()), F.silu(x.float()), F.gelu(x.float())
    F.softplus(x.float()), F.logsigmoid(x.float()), F.hardtanh(x.float(), 0, 1)
    F.relu6(4 * x.float()), F.hardsigmoid(x.float())
    F.instance_norm(x.float()[None, None, None], eps=0.1)
    F.normalize(x.float(), dim=d)
    F.one_hot(i, k + 1)
    F.pad(x[None], (1, k))
    F.linear(x.float()[None, None], z.float().reshape(-1, 1))
    F.layer_norm(x.float()[None], x[None].shape[-1:], eps=0.1)
    F.mse_loss(x.float(), y.float())
    F.huber_loss(x.float(), z.float(), delta=1.5)
    F.group_norm(torch.stack([x, z, x, x])[None].float(), 2, eps=0.1)
    F.l1_loss(x.float(), z.float(), reduction="sum")
    F.cross_entropy(x.float(), z.float().softmax(-1), reduction="none")
    F.cross_entropy(x.float().reshape(-1, 2), i.flatten()[: x.numel() // 2])
    F.binary_cross_entropy(x.float().sigmoid(), m.float())
    F.binary_cross_entropy_with_logits(x.float(), m.float())
    """.strip().split("\n    "),
]
# Here, and on a single number, PyTorch's kernels have words of their own for the same refusal.
OTHER_WORDS = {
    "x.matmul(y)",
    "x @ y",
    "x.flatten().dot(y.flatten())",
    "x[i, ..., [0, 1]]",
    "w = x.clone(); w[0] = y; w",
    "w = x.clone(); w[..., [1, 0]] = y; w",
    "x.index_select(d, torch.tensor([k, 0, 0]))",
}
TYPES = ["float32"] * 5 + ["float64", "int64"]


def draw(random):
    """Few distinct values, so that ties and zeros are common."""
    shape = tuple(random.integers(1, 5, random.choice([0, 1, 1, 2, 2, 2, 2, 3, 3])))
    others = [shape, shape, shape[1:], shape[::-1], (*shape[:-1], 1), (), (3, 2)]
    own_type = random.choice(TYPES)

    def values(shape, dtype):
        return np.asarray(random.integers(-4, 5, shape) / 2).astype(dtype)

    d, e = random.integers(-len(shape), len(shape) + (random.random() < 0.15 or not shape), 2)
    return {
        "x": values(shape, own_type),
        "y": values(others[random.integers(len(others))], random.choice([own_type, *TYPES])),
        "z": values(shape, own_type),
        "m": np.asarray(random.random(shape) < 0.5),
        "i": np.asarray(random.integers(0, 2, shape)),
        "d": int(d),
        "e": int(e),
        "k": int(random.integers(1, 4)),
        "c": [2, -1.5, 0.5, 3][random.integers(4)],
    }


@pytest.mark.parametrize("code", CASES)
def test_an_operation_does_what_pytorchs_does(stand_in, code):
    random = np.random.default_rng(zlib.crc32(code.encode()))
    for _ in range(20):
        arrays = draw(random)
        expected = outcome(torch, code, arrays, gradients=True)
        found = outcome(stand_in, code, arrays, gradients=True)
        if isinstance(expected, Refusal) and (arrays["x"].ndim == 0 or code in OTHER_WORDS):
            assert isinstance(found, Refusal), arrays
        else:
            assert found == expected, arrays

"""The networks of the course, as ``torch.nn.Module`` classes. Start with ``tabnet.py``."""

from .decoder import TabNetAutoencoder, TabNetDecoder
from .embedding import NumberEmbedding
from .output import TabNetOutput
from .softmax_regression import SoftmaxRegression
from .tabnet import (
    AttentiveTransformer,
    FeatureTransformer,
    GhostBatchNorm,
    GLUBlock,
    TabNet,
    TabNetEncoder,
)

__all__ = [
    "AttentiveTransformer",
    "FeatureTransformer",
    "GLUBlock",
    "GhostBatchNorm",
    "NumberEmbedding",
    "SoftmaxRegression",
    "TabNet",
    "TabNetAutoencoder",
    "TabNetDecoder",
    "TabNetEncoder",
    "TabNetOutput",
]

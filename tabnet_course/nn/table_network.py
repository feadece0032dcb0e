"""The network inside an estimator."""

from torch import Tensor, nn

from .decoder import TabNetAutoencoder
from .embedding import ColumnEmbedding
from .output import TabNetOutput
from .tabnet import TabNet


class TableNetwork(nn.Module):
    """A column embedding in front of a TabNet, so that a mask has one entry for each column."""

    def __init__(self, embedding: ColumnEmbedding, body: TabNet | TabNetAutoencoder) -> None:
        super().__init__()
        self.embedding = embedding
        self.body = body

    def forward(self, x: Tensor, hidden: Tensor | None = None) -> TabNetOutput:
        """``hidden``, of shape ``(rows, columns)``, is for an autoencoder."""
        features = self.embedding(x)
        return self.body(features) if hidden is None else self.body(features, hidden)

    def by_member(self, x: Tensor) -> TabNetOutput:
        """Each member's own output, for training."""
        assert isinstance(self.body, TabNet)
        return self.body.by_member(self.embedding(x))

    def encode(self, x: Tensor) -> TabNetOutput:
        """Stop at the encoder, whose output is the learned representation."""
        return self.body.encoder(self.embedding(x))

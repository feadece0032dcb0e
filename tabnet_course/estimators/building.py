"""Build the network that a table and a set of settings call for."""

import inspect
import threading
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from ..functional import entmax15, softmax, sparsemax
from ..nn import TabNet, TabNetAutoencoder, TabNetEncoder
from ..nn.embedding import ColumnEmbedding
from ..nn.hedging import HedgedHead
from ..nn.modern import Scaled
from ..nn.selecting import make_selective
from ..nn.table_network import TableNetwork
from ..tables.encoding import TableEncoding
from ..training.objectives import output_spans
from .recipes import is_small, resolve_settings
from .settings import FACTS, Settings

NORMALISERS = {"sparsemax": sparsemax, "entmax": entmax15, "softmax": softmax}
ENCODER_SETTINGS = FACTS.keys() & inspect.signature(TabNetEncoder).parameters.keys()
_global_generator_lock = threading.Lock()


def new_network(
    encoding: TableEncoding,
    best_constant: np.ndarray | None,
    parameters: Mapping[str, Any],
    n_rows: int,
    rng: np.random.Generator,
    pretrainer: Any = None,
) -> tuple[TableNetwork, Settings]:
    """The network that a fit starts from, and the settings that it will be trained with.

    ``best_constant`` is the output that does best without reading a row, or ``None`` in
    pretraining. A head with a bias starts there.
    """
    if not (pretrainer or is_small(n_rows, len(encoding.columns))):
        parameters = {**parameters, "screening": False}  # many rows keep a needed column open
    settings = resolve_settings(parameters, n_rows, pretrainer.settings_ if pretrainer else None)
    n_targets = None if best_constant is None else len(best_constant)
    network = build_network(encoding, n_targets, settings, seed=int(rng.integers(2**62)))
    if best_constant is not None and settings.head_bias:
        biases = network.get_parameter("body.head.bias").detach()
        biases.view(settings.n_members, -1).copy_(torch.tensor(best_constant))
    if settings.doubt:
        network.get_buffer("body.head.shares").copy_(softmax(torch.tensor(best_constant)))
    if pretrainer:
        network.embedding.load_state_dict(pretrainer.network_.embedding.state_dict())
        network.body.encoder.load_state_dict(pretrainer.network_.body.encoder.state_dict())
    return network, settings


def build_network(
    encoding: TableEncoding, n_targets: int | None, settings: Settings, seed: int
) -> TableNetwork:
    """With no targets, an autoencoder. It is on the CPU, so one seed suits every device."""
    n_columns = len(encoding.columns)
    normaliser: Any = NORMALISERS[settings.mask_type]
    # An even mask gives each column 1 / n_columns, so scores should move in that unit.
    gain = 1.0 if settings.score_gain is None else settings.score_gain / n_columns
    if settings.score_gain is not None and not settings.selective:
        normaliser = Scaled(normaliser, gain)
    chosen = {name: getattr(settings, name) for name in ENCODER_SETTINGS}
    chosen |= {"normaliser": normaliser, "feature_width": settings.embedding_width}
    # Layers draw their first weights from the global generator. Borrow it, and put it back.
    with _global_generator_lock, torch.random.fork_rng(devices=[]), torch.device("cpu"):
        torch.default_generator.manual_seed(seed)
        embedding = ColumnEmbedding(
            n_columns,
            encoding.owners,
            encoding.n_codes,
            width=settings.embedding_width,
            n_bins=settings.n_bins,
            curve_rate=settings.curve_rate,
        )
        body: TabNet | TabNetAutoencoder
        if n_targets is None:
            body = TabNetAutoencoder(n_columns, output_spans(encoding.n_codes)[-1].stop, **chosen)
        else:
            body = TabNet(n_columns, n_targets, **chosen)
            if settings.doubt:
                body.head = HedgedHead(settings.n_d, n_targets, settings.n_members, settings.doubt)
            body.head.weight.detach().mul_(settings.head_scale)
            if settings.head_bias:
                body.head.bias = torch.nn.Parameter(torch.zeros(body.head.out_features))
    if settings.selective:
        make_selective(body.encoder, gain, has_floor=settings.screening)
    return TableNetwork(embedding, body).float()

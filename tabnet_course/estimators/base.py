"""What the classifier, the regressor and the pretrainer have in common."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted
from torch import Tensor

from ..fast import encode_block, server_for
from ..tables.frames import is_sparse
from ..training.devices import choose_device
from ..training.loop import Epoch
from .examples import as_inputs
from .explanation import Explanation
from .file_format import write_model_file
from .fitting import make_rng
from .migration import ATTRIBUTES, redirects
from .packing import distinct_weights, pack
from .running import explanations_of, run_in_chunks
from .settings import check_parameters


@dataclass(kw_only=True, eq=False, repr=False)
class TabNetEstimator(BaseEstimator):
    """The settings and methods that all three estimators have.

    Nothing needs setting. A setting left at ``None`` is chosen by the recipe and the size of the
    table, and ``settings_`` shows the result after fitting.

    Args:
        recipe: ``"paper"`` is the published model and schedule. ``"modern"`` adds quantile
            scaling, piecewise-linear embeddings, several members, one cycle of Muon, averaged
            weights, and a refit on small tables. Its masks start dense and learn to select: each
            column has a learned preference, and ``fit`` adds noise that drowns a column with a
            small weight. On a small table, columns that are plainly related to the target have a
            floor in the first mask. It has no first look, so a column that all of a row's masks
            close has no effect on that row's prediction.
        n_d: The width of the decision that each step adds.
        n_a: The width of what a step passes to the next one's attention.
        n_steps: How many decision steps, and so how many masks. In the modern recipe the first
            mask is the same for every row, so masks that follow the row need at least 2 steps.
        gamma: How freely a later step may reuse a column. At least 1.
        n_shared: Blocks of the feature transformer that all steps have in common.
        n_independent: Blocks that each step has to itself. The modern recipe has two shared blocks
            and one of these. From 750 to 5,000 rows, ``fit`` makes do with one of each,
            unless you give any of the network's sizes.
        n_members: How many feature transformers each step has side by side, under one mask. Each
            member makes a prediction of its own, and the model gives their mean.
        mask_type: ``"sparsemax"``, ``"entmax"`` (entmax-1.5), or ``"softmax"`` for comparison.
        score_gain: A row's scores are multiplied by this over the number of columns. The modern
            recipe then adds the columns' preferences. A larger value gives masks that are sparser,
            and that differ more from row to row. The paper's recipe has no such factor by default.
        lambda_sparse: The weight of the sparsity loss. A value that you give is used as it is. The
            modern recipe's own value fades in a classifier's or a regressor's ``fit``, in
            proportion to the validation loss.
        batch_size: Rows in an update. An epoch's last batch takes what is left. But from 750 to
            5,000 rows, the modern recipe's ``fit`` makes it as large as the others, by leaving out
            or repeating a few rows, unless you give this or ``max_epochs``.
        virtual_batch_size: Rows in a ghost batch. From ``batch_size`` up, it is plain batch norm.
        momentum: The weight of the newest batch in batch norm's running statistics.
        optimizer: ``"adamw"``, or ``"muon"`` for Muon in the feature transformers and AdamW
            elsewhere. ``partial_fit`` always uses AdamW.
        learning_rate: The peak of the schedule, which ``history_`` shows. In the modern recipe,
            ``fit`` trains the embeddings and the transformers at a fraction of it, and
            the columns' preferences at a multiple. ``settings_`` has the factors.
        weight_decay: Each update shrinks the weights by this share of the learning rate.
        decay_rate: If set, the learning rate is multiplied by this every ``decay_every`` updates,
            in place of one cycle.
        decay_every: See ``decay_rate``. By default, a third of the planned updates.
        max_epochs: The most passes over the training rows.
        patience: Stop after this many epochs with no new best one. 0 never stops. If you give
            neither this nor ``eval_metric``, the modern recipe also stops once the validation
            loss has stayed within 0.5% for several epochs. From 750 to 5,000 rows, it then also
            waits less after an early best epoch.
        validation_fraction: The share of rows to hold out when there is no ``eval_set``. With 0,
            or if it comes to fewer than 5 rows, all rows are trained on and the last weights kept.
            Before a refit, a share of up to 0.1 is doubled if it holds under 200 rows, or few rows
            of a rare class.
        categorical_features: Names of columns of numbers that are really codes, such as postcodes.
            Text, category and boolean columns need no listing.
        device: ``"auto"`` picks CUDA, then MPS, then the CPU, or else the device that the
            environment variable ``TABNET_COURSE_DEVICE`` names.
        compiled: On a CPU, fit and predict with kernels in C++, which are quicker. It needs a
            compiler, which takes about a second, once in each process.
        cuda_graphs: On a CUDA device, have ``fit`` capture an update once, and launch it whole for
            each batch. It has never been run on a GPU, so it is off by default.
        random_state: A seed. With the same CPU and number of threads, one seed gives one model.
        verbose: Whether to show a progress bar.
        pretrained: For the classifier and the regressor, a fitted :class:`.TabNetPretrainer` to
            start from. Its architecture and its encoding carry over, and it is left unchanged.
        refit: For the same two: once the held-out rows have shown the best epoch, carry on from
            its weights on all the rows, for one shorter cycle at a lower rate. The modern recipe
            does so below 20,000 training rows. The rows of an ``eval_set`` are never trained on,
            so it has no effect with one.
        eval_metric: For the same two: what chooses the best epoch and stops training early, in
            place of the validation loss. It is the name of a scikit-learn scorer, such as
            ``"roc_auc"``, or a function of ``(model, X, y)``. Higher is better.
        validation_splitter: For the same two: a scikit-learn splitter, whose last split gives the
            rows to hold out, in place of a random ``validation_fraction``. Use ``TimeSeriesSplit``
            for rows in time order, and ``GroupShuffleSplit`` for rows in groups.

    Attributes:
        network_: The fitted ``torch.nn.Module``.
        encoding_: How the table's columns become the network's inputs.
        settings_: The settings that were used.
        best_epoch_: The epoch that did best on the validation rows, or else the last. A refit
            does not change it.
        n_updates_: How many updates were made, with those of any refit.
    """

    recipe: str = "modern"
    n_d: int | None = None
    n_a: int | None = None
    n_steps: int | None = None
    gamma: float | None = None
    n_shared: int | None = None
    n_independent: int | None = None
    n_members: int | None = None
    mask_type: str | None = None
    score_gain: float | None = None
    lambda_sparse: float | None = None
    batch_size: int | None = None
    virtual_batch_size: int | None = None
    momentum: float | None = None
    optimizer: str | None = None
    learning_rate: float | None = None
    weight_decay: float | None = None
    decay_rate: float | None = None
    decay_every: int | None = None
    max_epochs: int | None = None
    patience: int | None = None
    validation_fraction: float = 0.1
    categorical_features: Sequence[Hashable] | None = None
    device: str = "auto"
    compiled: bool = False
    cuda_graphs: bool = False
    random_state: Any = None
    verbose: bool = False

    _saved: ClassVar[tuple[str, ...]] = (
        "encoding_",
        "settings_",
        "best_epoch_",
        "n_updates_",
        "_history",
        "_importances",
    )

    @redirects
    def explain(self, X: Any) -> Explanation:
        """Show which columns each decision step read, for each row of ``X``."""
        frame = self._fitted_columns(X)
        importance, masks, contributions = self._answer(explanations_of, frame)
        steps = pd.RangeIndex(1, masks.shape[1] + 1, name="step")
        return Explanation(
            importance=pd.DataFrame(importance, frame.index, frame.columns, copy=False),
            masks=masks.transpose(1, 0, 2),
            contributions=pd.DataFrame(contributions, frame.index, steps, copy=False),
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one safetensors file, which ``tabnet_course.load`` opens.

        The file holds column names, categories and quantiles of the training table, but no rows.
        """
        tensors: dict[str, Tensor] = {}
        write_model_file(path, pack(self._state(), tensors), tensors)

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's mean importance over up to 4,096 of the rows last trained on."""
        check_is_fitted(self)
        self._importances: np.ndarray | None
        if self._importances is None:
            (importance,) = run_in_chunks(
                self.network_,
                lambda network, inputs: [network.encode(inputs).importance],
                len(self._sample),
                lambda rows: [self._sample[rows]],
            )
            total = importance.sum(axis=0, dtype=np.float64)
            self._importances = total / total.sum()
        return self._importances.copy()

    @property
    def n_features_in_(self) -> int:
        """How many columns the model was fitted on."""
        return len(self.encoding_.names)

    @property
    def feature_names_in_(self) -> np.ndarray:
        """Their names. As in scikit-learn, this exists only if all of them are text."""
        if not all(isinstance(name, str) for name in self.encoding_.names):
            raise AttributeError("The model was fitted on columns without text names.")
        return np.array(self.encoding_.names, dtype=object)

    @property
    def history_(self) -> pd.DataFrame:
        """The training loss, validation loss and learning rate of each epoch, before any refit.

        After a fit with an ``eval_metric``, it also has that, as ``validation_score``.
        """
        epochs = pd.RangeIndex(1, len(self._history) + 1, name="epoch")
        history = pd.DataFrame(self._history, epochs, list(Epoch._fields))
        is_scored = history["validation_score"].notna().any()
        return history if is_scored else history.drop(columns="validation_score")

    if not TYPE_CHECKING:  # or a type checker would allow every name

        def __getattr__(self, name: str) -> Any:
            if line := ATTRIBUTES.get(name):
                raise AttributeError(
                    f"That is pytorch-tabnet's name. Here, write:\n  {name}: {line}"
                )
            return object.__getattribute__(self, name)  # which raises the usual error

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _state(self) -> dict[str, Any]:
        importances = self.feature_importances_  # computed now, since the file keeps no rows
        return {
            "estimator": type(self).__name__,
            "parameters": self.get_params(deep=False),
            "pretrained": None,
            "fitted": {name: getattr(self, name) for name in self._saved}
            | {"_importances": importances},
            "weights": distinct_weights(self.network_),
        }

    def _answer(self, compute: Any, frame: pd.DataFrame) -> list[np.ndarray]:
        """Like ``_run``, for a ``compute`` that a service may call again and again."""
        server = server_for(self.network_, self.encoding_, self.compiled)
        if server and len(frame) == 1:
            return server.answer_row(compute, frame)
        return self._run(compute, frame, server=server)

    def _run(
        self, compute: Any, frame: pd.DataFrame, *more: np.ndarray, server: Any = None
    ) -> list[np.ndarray]:
        encode = as_inputs if is_sparse(frame) else encode_block

        def fetch(rows: slice) -> list[Any]:
            return [encode(self.encoding_, frame.iloc[rows]), *(array[rows] for array in more)]

        return run_in_chunks(self.network_, compute, len(frame), fetch, self.compiled, server)

    def _fitted_columns(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self.encoding_.match(X)

    def _checked_parameters(self) -> tuple[dict[str, Any], torch.device, np.random.Generator]:
        """Check the settings before any work is done."""
        parameters = self.get_params(deep=False)
        check_parameters(parameters)
        return parameters, choose_device(self.device), make_rng(self.random_state)

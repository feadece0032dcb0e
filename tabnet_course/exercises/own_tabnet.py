"""Make a prediction with trained weights and a reader's own parts, as chapter 12's page does."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from .catalogue import EXERCISES, number_of
from .comparing import to_array
from .deferred import Tensor, torch
from .exercise import Stage
from .running import attempt, is_missing_call
from .sources import MOST_TURNS_AT_TOP_LEVEL, run_and_grade

Parts = dict[str, Callable[..., Any]]

PARTS = ["glu", "ghost-norm", "skips", "sparsemax", "next-prior", "attend", "sparsity-loss"]
PARTS += ["decision-steps"]
ONLY_IN_TRAINING = ["ghost-norm", "sparsity-loss"]


def predict_with(
    sources: Mapping[str, str], network: dict[str, Any], rows: Sequence[Sequence[float]]
) -> dict[str, Any]:
    """Run ``figures.export_network``'s TabNet on the rows, with each source that passes its check.

    The result is plain data. ``probabilities`` is (rows, classes), and ``masks`` is (steps, rows,
    features). ``parts`` gives each exercise's ``name``, ``number``, ``title`` and ``variable``,
    whether the part is ``yours``, whether a prediction ``used`` it, and a ``note``, which says why
    a source was turned down, if it was.
    """
    state = {name: torch.tensor(values) for name, values in network["state"].items()}
    x = torch.tensor(to_array(rows).astype(float).tolist())
    n_features = len(state["encoder.input_norm.weight"])
    if x.ndim != 2 or x.shape[1] != n_features or not x.isfinite().all():
        raise ValueError(f"Give a list of rows, each of {n_features} finite numbers.")

    def predict(own: Parts) -> dict[str, Any]:
        parts = {name: EXERCISES[name].solution for name in PARTS} | own
        return _predict(parts, state, network["settings"], x)

    own: Parts = {}
    notes = dict.fromkeys(PARTS, "")
    prediction = predict(own)
    for name in filter(sources.get, PARTS):
        try:
            answer, report = run_and_grade(name, sources[name])
            if report.stage != Stage.SOLVED:
                notes[name] = "Yours does not pass its check."
                continue
            outcome = attempt(partial(predict, own | {name: answer}), MOST_TURNS_AT_TOP_LEVEL)
        except BaseException as error:
            if not is_missing_call(error):
                raise
            notes[name] = "Yours uses a call that the browser lacks. It can run in the notebook."
            continue
        if outcome.error is None:
            own[name], prediction = answer, outcome.value
        else:
            notes[name] = "Yours passes its check, but fails inside this network."
    return {"parts": [_about(name, name in own, notes[name]) for name in PARTS], **prediction}


def _about(name: str, is_yours: bool, note: str) -> dict[str, Any]:
    exercise = EXERCISES[name]
    return {
        "name": name,
        "number": number_of(exercise),
        "title": exercise.title,
        "variable": exercise.variable,
        "yours": is_yours,
        "used": name not in ONLY_IN_TRAINING,
        "note": note,
    }


def _predict(
    parts: Parts, state: Mapping[str, Tensor], settings: Mapping[str, Any], x: Tensor
) -> dict[str, Any]:
    """Chapter 12's network in evaluation. Each layer finds its numbers by its name."""

    def norm(name: str, x: Tensor) -> Tensor:
        deviation = (state[f"{name}.running_var"] + 1e-5).sqrt()
        standardised = (x - state[f"{name}.running_mean"]) / deviation
        return state[f"{name}.weight"] * standardised + state[f"{name}.bias"]

    def linear_and_norm(name: str, x: Tensor) -> Tensor:
        return norm(f"{name}.norm", x @ state[f"{name}.linear.weight"].T)

    def block(name: str, x: Tensor) -> Tensor:
        return parts["glu"](linear_and_norm(name, x))

    def transformer(step: int, x: Tensor) -> tuple[Tensor, Tensor]:
        prefix = f"encoder.transformers.{step}.blocks."
        n_blocks = sum(key.startswith(prefix) and key.endswith("linear.weight") for key in state)
        both = parts["skips"](x, [partial(block, f"{prefix}{k}") for k in range(n_blocks)])
        return both[:, : settings["n_d"]], both[:, settings["n_d"] :]  # d, a

    def attention(step: int, a: Tensor, prior: Tensor) -> Tensor:
        h = partial(linear_and_norm, f"encoder.attentions.{step}")
        return parts["attend"](a, prior, h, parts["sparsemax"])

    def update(prior: Tensor, mask: Tensor) -> Tensor:
        return parts["next-prior"](prior, mask, settings["gamma"])

    transformers = [partial(transformer, step) for step in range(settings["n_steps"] + 1)]
    attentions = [partial(attention, step) for step in range(settings["n_steps"])]
    f = norm("encoder.input_norm", x)
    d_out, masks = parts["decision-steps"](f, transformers, attentions, update)
    scores = d_out @ state["head.weight"].T + state.get("head.bias", 0)
    if not scores.isfinite().all():
        raise ValueError("The class scores are not finite numbers.")
    return {"probabilities": scores.softmax(dim=1).tolist(), "masks": masks.tolist()}

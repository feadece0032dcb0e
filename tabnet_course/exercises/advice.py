"""Plain words for the errors that trip up every learner of NumPy and PyTorch."""

import re

from .running import describe

ADVICE = {
    r"truth value of an array|Boolean value of Tensor": (
        "An if needs one True or False, and so does Python's own max, but comparing arrays gives "
        "one for each element. To choose element by element, use where(condition, a, b), from "
        "np or torch. For the larger of x and 0, use x.clip(min=0)."
    ),
    r"torch\.return_types\.max": (
        "Given a dimension, torch's max returns a pair, of values and positions. For the values "
        "alone, use amax. If you meant the larger of x and 0, use x.clamp(min=0)."
    ),
    r"torch\.return_types\.": "That call returns a pair: take .values, or .indices for positions.",
    r"Can't call numpy\(\)": (
        "A NumPy function was given a tensor, and PyTorch cannot take derivatives through those. "
        "Use the tensor's own methods, such as x.exp() for np.exp(x)."
    ),
    r"could not be broadcast|must match the size of tensor": (
        "Two shapes do not line up. Print the .shape of each side. Compared from the right, each "
        "pair of sizes must be equal, or one of them 1. If an axis is missing, v[..., None] adds "
        "one at the end, and keepdims=True makes a sum keep one."
    ),
    r"mismatch in its core dimension|shapes cannot be multiplied|not aligned": (
        "A matrix product was given the wrong width: in A @ B, the last size of A must equal the "
        "first size of B. If you wrote the product, check its order and transposes. If it is "
        "inside a layer, check what you passed to that layer."
    ),
    r"'Tensor' object has no attribute 'copy'": "A tensor's copy is called clone: x.clone().",
    r"slice indices must be integers": "A position must be whole. Divide with // in place of /.",
    r"torch\.nn\.modules\.|'ReLU' and 'Tensor'": (
        "nn.ReLU(...) and its like build a layer, and do not apply it. Use x.relu()."
    ),
    r"builtins\.list$": "Wrap the list in np.array(...), or in torch.tensor(...) for a tensor.",
    r"^NameError": (
        "Check the spelling, and that the name is defined before it is used. In a notebook, check "
        "too that you have run the cells above this one."
    ),
    r"^(Indentation|Tab)Error": (
        "Python finds its blocks by their indentation. Indent the lines under a def, for or if by "
        "four spaces more than that line, and keep the lines of one block level."
    ),
    r"^RecursionError": "A function keeps calling itself, with nothing to make it stop.",
    r"MemoryError|can't allocate memory": "An array is far too large. Print the sizes you use.",
    r"^SystemExit": "To leave a function, use return. exit() would end the whole program.",
}


def advice_for(result: object) -> str | None:
    """Advice on an error, or on a result of a surprising type, if it is a familiar one."""
    kind = type(result)
    message = describe(result) if isinstance(result, BaseException) else ""
    text = f"{message} {kind.__module__}.{kind.__name__}"
    return next((advice for sign, advice in ADVICE.items() if re.search(sign, text)), None)

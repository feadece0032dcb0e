"""Write down a release's API: python -m tests.released.record NAME, with that release installed."""

import dataclasses
import importlib
import inspect
import json
import sys
from pathlib import Path

MODULES = [
    "",
    ".datasets",
    ".estimators",
    ".exercises",
    ".figures",
    ".functional",
    ".nn",
    ".practice",
]


def arguments(function):
    """Each argument's kind and default, in order."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return {}
    return {
        each.name: [each.kind.name, getattr(each.default, "__name__", repr(each.default))]
        for each in parameters
    }


def public_names():
    found = {}
    for module in (importlib.import_module(f"tabnet_course{each}") for each in MODULES):
        for name in module.__all__:
            thing = getattr(module, name)
            found[f"{module.__name__}.{name}"] = arguments(thing)
            ours = [base for base in getattr(thing, "__mro__", []) if "tabnet_" in base.__module__]
            for member in {member for base in ours for member in vars(base)}:
                if not member.startswith("_"):
                    found[f"{module.__name__}.{name}.{member}"] = arguments(getattr(thing, member))
    return found


def attributes_and_weights():
    """Of networks and fitted estimators: their public attributes, and their state's shapes."""
    from tabnet_course import TabNetClassifier, TabNetPretrainer, datasets, nn

    small = {"n_steps": 1, "n_shared": 1, "n_independent": 1}
    objects = {
        "TabNet": nn.TabNet(5, 2, **small),
        "TabNet with members": nn.TabNet(5, 2, **small, n_members=2, feature_width=3),
        "TabNetAutoencoder": nn.TabNetAutoencoder(5, **small),
        "TabNetEncoder": nn.TabNetEncoder(5, **small),
    }
    for kind, recipe in [(TabNetClassifier, "modern"), (TabNetPretrainer, "paper")]:
        model = kind(**small, recipe=recipe, max_epochs=1, random_state=0)
        objects[kind.__name__] = model.fit(*datasets.load_penguins())
    found = {"settings_": {each.name: None for each in dataclasses.fields(model.settings_)}}
    for name, each in objects.items():
        state = getattr(each, "network_", each).state_dict()
        found[name] = {key: None for key in vars(each) if not key.startswith("_")}
        found[name] |= {key: list(tensor.shape) for key, tensor in state.items()}
    return found


if __name__ == "__main__":
    entries = sorted((public_names() | attributes_and_weights()).items())
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries)
    with Path(__file__).with_name(f"{sys.argv[1]}.json").open("x", encoding="utf-8") as file:
        file.write(f"{{\n{lines}\n}}\n")

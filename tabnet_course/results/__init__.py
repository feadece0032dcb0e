"""Results of experiments that are too long to run inside a chapter."""

import json
from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).parent


def load_results(name: str) -> pd.DataFrame:
    """Return one row for each run. ``.attrs`` has the command, versions, hardware and seeds."""
    names = sorted(path.stem for path in RESULTS.glob("*.json"))
    if name not in names:
        raise ValueError(f"There are no stored results named {name!r}. Choose from {names}.")
    stored = json.loads((RESULTS / f"{name}.json").read_text(encoding="utf-8"))
    runs = pd.DataFrame(stored.pop("runs"))
    runs.attrs = stored
    return runs

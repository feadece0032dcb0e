"""Time this package against another copy of it: ``python -m benchmarks.versions FOLDER [ROUNDS]``.

The folder holds the other ``tabnet_course``, as ``git worktree add FOLDER COMMIT`` makes it. The
two take turns at each job. Run it with nothing else running. It only prints.
"""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

JOBS = Path(__file__).with_name("jobs.py")


def start(folder: Path) -> Any:
    command, path = [sys.executable, "-P", str(JOBS)], {"PYTHONPATH": str(folder.resolve())}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | path, text=True, bufsize=1, **pipes)


def seconds(worker: Any, job: str) -> float:
    worker.stdin.write(f"{job}\n")
    return float(worker.stdout.readline())


def main(other: Path, n_rounds: int) -> None:
    # One sets up after the other, since two processes that each use every core stall each other.
    with ExitStack() as stack:
        ours = stack.enter_context(start(JOBS.parent.parent))
        names = ours.stdout.readline().strip().split("\t")
        theirs = stack.enter_context(start(other))
        theirs.stdout.readline()
        for job in names:
            pairs = [(seconds(ours, job), seconds(theirs, job)) for _ in range(n_rounds + 1)]
            ratios = sorted(mine / other for mine, other in pairs[1:])  # the first warms up
            spread = f"from {ratios[0]:.2f} to {ratios[-1]:.2f}"
            print(f"{job:26} {median(ratios):.2f} of the other's time, {spread}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or not (Path(sys.argv[1]) / "tabnet_course").is_dir():
        sys.exit(
            "Name a folder that holds another tabnet_course, and optionally a number of rounds."
        )
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 7)

"""What the page can ask of Python. Requests and replies are JSON."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import torch.nn  # noqa: F401  # now, so that its first state is the one that is restored

from tabnet_course.exercises.own_tabnet import predict_with
from tabnet_course.exercises.running import is_missing_call
from tabnet_course.exercises.sources import grade_source

from .absent import AbsentLibrary, AbsentLibraryFinder
from .restoring import changes_undone

sys.meta_path.append(AbsentLibraryFinder)


def check(name: str, source: str) -> dict[str, str]:
    return asdict(grade_source(name, source))


JOBS: dict[str, Callable[..., Any]] = {"check": check, "predict": predict_with}


def answer(request: str) -> str:
    asked = json.loads(request)
    reply: dict[str, Any]
    try:
        with changes_undone():
            reply = {"result": JOBS[asked["job"]](**asked["input"])}
    except BaseException as error:
        if not is_missing_call(error):
            raise
        failure = "library" if isinstance(error, AbsentLibrary) else "call"
        reply = {"failure": failure, "detail": str(error)[:200]}
    return json.dumps(reply)

"""Libraries that a notebook has and the page lacks. To import one is not the reader's mistake."""

from typing import Any

IN_NOTEBOOKS_ONLY = {"matplotlib", "pandas", "scipy", "sklearn", "tabnet_course"}


class AbsentLibrary(BaseException):
    is_missing_call = True  # which the checker lets through


class AbsentLibraryFinder:
    """Comes last on ``sys.meta_path``, so it sees only what nothing else has found."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> None:
        if name.partition(".")[0] in IN_NOTEBOOKS_ONLY:
            raise AbsentLibrary(name)

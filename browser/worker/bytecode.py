"""Compile what Python has imported, for the browser to keep: most of a start is spent compiling.

The book's build cannot do this, since its Python is another version.
"""

import marshal
import site
import sys
import zipfile
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path

NEVER_STALE = (1).to_bytes(4, "little") + bytes(8)  # PEP 552's "unchecked hash"


def standard_library() -> bytes:
    """The standard library's archive, with bytecode added beside its sources."""
    archive = next(Path(place) for place in sys.path if place.endswith(".zip"))
    buffer = BytesIO(archive.read_bytes())
    with zipfile.ZipFile(buffer, "a") as extended:
        for spec, code in _imported_from(archive):
            extended.writestr(f"{Path(str(spec.origin)).relative_to(archive)}c", code)
    return buffer.getvalue()


def packages() -> bytes:
    """An archive of the ``__pycache__`` folders of NumPy and the course."""
    folder, buffer = Path(site.getsitepackages()[0]), BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for spec, code in _imported_from(folder):
            archive.writestr(str(Path(str(spec.cached)).relative_to(folder)), code)
    return buffer.getvalue()


def _imported_from(place: Path) -> Iterator[tuple[ModuleSpec, bytes]]:
    specs = (getattr(module, "__spec__", None) for module in list(sys.modules.values()))
    for origin, spec in {str(spec.origin): spec for spec in specs if spec}.items():
        if origin.endswith(".py") and Path(origin).is_relative_to(place):
            yield spec, MAGIC_NUMBER + NEVER_STALE + marshal.dumps(spec.loader.get_code(spec.name))

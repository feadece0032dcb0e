"""Lay out Pyodide, NumPy and CodeMirror as files that a browser can load, with their licences."""

import json
import re
import tarfile
import tomllib
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from .fetching import Pin, npm_package, numpy_wheel

PINS = Path(__file__).parent.parent / "libraries.toml"
PYODIDE_SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs")
PYODIDE_DATA = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
IMPORTED_PACKAGE = re.compile(r"^((?:import|export) .* from )['\"]([^.'\"][^'\"]*)['\"]", re.M)
NEVER_IMPORTED = re.compile(r"/(tests|f2py|include|_examples)/|\.(pyi|pxd|a)$")

Files = dict[str, bytes]


def library_files(downloads: Path) -> Files:
    """Every file, under its path in the site's folder of libraries."""
    pins = tomllib.loads(PINS.read_text(encoding="utf-8"))
    files = _pyodide(pins["pyodide"], pins["licences"], downloads)
    files |= _numpy(pins["numpy"], downloads)
    for pin in pins["editor"]:
        files |= _editor_module(pin, downloads)
    return files


def licences_of(files: Files) -> bytes:
    """All the licences, as one text for the site to link to."""
    texts = {Path(name).stem: text for name, text in files.items() if name.startswith("licences/")}
    parts = [f"===== {name} =====\n\n".encode() + text for name, text in texts.items()]
    return b"\n\n\n".join(parts) or b"This copy of the site was built without its libraries.\n"


def zipped(files: Mapping[str, bytes]) -> bytes:
    """An archive with no dates in it, so that equal files give equal bytes."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _pyodide(pin: Pin, licences: Pin, downloads: Path) -> Files:
    package, texts = (_unpacked(npm_package(each, downloads)) for each in (pin, licences))
    notice = (
        f"Pyodide {pin['version']} is under the Mozilla Public License 2.0. Its source is at\n"
        "https://github.com/pyodide/pyodide. It includes CPython, which is copyright of the\n"
        "Python Software Foundation and under its licence. Both licences follow."
    )
    terms = [json.loads(texts[f"licenses/{name}.json"]) for name in ("MPL-2.0", "Python-2.0.1")]
    licence = "\n\n\n".join([notice, *(each["licenseText"] for each in terms)])
    files = {f"python/{name}": package[name] for name in PYODIDE_SCRIPTS + PYODIDE_DATA}
    return files | {"licences/pyodide.txt": licence.encode()}


def _numpy(pin: Pin, downloads: Path) -> Files:
    with zipfile.ZipFile(numpy_wheel(pin, downloads)) as wheel:
        names = (each.filename for each in wheel.infolist() if not each.is_dir())
        kept = {name: wheel.read(name) for name in names if not NEVER_IMPORTED.search(name)}
    licence = b"\n\n\n".join(text for name, text in kept.items() if ".dist-info/licenses/" in name)
    return {"python/numpy.zip": zipped(kept), "licences/numpy.txt": licence}


def _editor_module(pin: Pin, downloads: Path) -> Files:
    """A package's one module. It imports others by name, which become paths: no bundler needed."""
    package = _unpacked(npm_package(pin, downloads))
    about = json.loads(package["package.json"])
    entry = (about.get("module") or about["main"]).removeprefix("./")
    script = IMPORTED_PACKAGE.sub(
        lambda match: f'{match[1]}"./{_flat(match[2])}.js"', package[entry].decode()
    )
    name = _flat(pin["name"])
    return {f"editor/{name}.js": script.encode(), f"licences/{name}.txt": package["LICENSE"]}


def _flat(package: str) -> str:
    return package.removeprefix("@").replace("/", "-")


def _unpacked(tarball: Path) -> Files:
    with tarfile.open(tarball) as archive:
        members = ((each.name, archive.extractfile(each)) for each in archive)
        return {name.removeprefix("package/"): file.read() for name, file in members if file}

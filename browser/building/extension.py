"""The Sphinx extension that puts the exercises, and all that they load, into the site."""

import hashlib
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from .course import course_files
from .fetching import Unreachable
from .libraries import Files, library_files, licences_of
from .markup import mark_up_exercises

FOLDER = "browser"  # inside _static


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("course_scripts", "", rebuild="html")  # a new folder rewrites each page
    app.connect("config-inited", add_files)
    app.connect("doctree-resolved", mark_up_exercises)
    return {"parallel_read_safe": True}


def add_files(app: Sphinx, config: Config) -> None:
    try:
        libraries = library_files(Path(app.outdir).parent / "downloads")
    except Unreachable as error:
        libraries, reason = {}, str(error)
        app.connect("build-finished", lambda *_: warn_of_read_only(reason), priority=900)
    root = Path(app.outdir) / "_static" / FOLDER
    shutil.rmtree(root, ignore_errors=True)
    course = course_files(libraries, write_folder(root, "libraries", libraries))
    config.course_scripts = f"{FOLDER}/{write_folder(root, 'course', course)}"
    (root / "licences.txt").write_bytes(licences_of(libraries))
    app.add_css_file(f"{config.course_scripts}/exercises.css", priority=900)
    app.add_js_file(f"{config.course_scripts}/start.js", loading_method="defer")


def write_folder(root: Path, kind: str, files: Files) -> str:
    """Name the folder after its contents, so that a browser never mixes two editions."""
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(name.encode() + content)
    folder = root / f"{kind}-{digest.hexdigest()[:10]}"
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder.name


def warn_of_read_only(reason: str) -> None:
    """Not one of Sphinx's own warnings, since those fail the build."""
    logging.getLogger(__name__).info(
        f"WARNING: the exercises on this site are read-only, because {reason}. "
        "Build again with a network to fetch Python and the editor.",
        color="yellow",
    )

"""Fetching the page's libraries, from a registry of our own on loopback."""

import base64
import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO
from zipfile import ZipFile

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from browser.building import fetching

CONTENT = b"a tarball"
INTEGRITY = "sha512-" + base64.b64encode(hashlib.sha512(CONTENT).digest()).decode()
PIN = {"name": "@scope/thing", "version": "1.0.0", "integrity": INTEGRITY}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The one file of the registry that npm's and pip's settings now name."""
    path = tmp_path / "registry/@scope/thing/-/thing-1.0.0.tgz"
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "registry")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("PIP_FIND_LINKS", str(path.parent))
        fetching.npm_registry.cache_clear()
        yield path
        server.shutdown()
    fetching.npm_registry.cache_clear()


def test_a_package_is_fetched_once_and_again_only_if_its_copy_is_damaged(served, tmp_path):
    copy = fetching.npm_package(PIN, tmp_path)
    copy.write_bytes(b"cut off")
    assert fetching.npm_package(PIN, tmp_path).read_bytes() == CONTENT
    served.unlink()
    assert fetching.npm_package(PIN, tmp_path).read_bytes() == CONTENT


def test_a_package_with_the_wrong_hash_is_an_error(served, tmp_path):
    served.write_bytes(b"something else")
    with pytest.raises(ValueError, match="does not match"):
        fetching.npm_package(PIN, tmp_path)


def test_a_wheel_is_held_to_its_hash_and_one_that_is_not_there_is_unreachable(served, tmp_path):
    pin = {"version": "9.0", "python": "3.14", "platform": "wasm32", "sha256": "0" * 64}
    with pytest.raises(fetching.Unreachable, match="pip could not"):
        fetching.numpy_wheel(pin, tmp_path)
    with ZipFile(served.with_name("numpy-9.0-cp314-cp314-wasm32.whl"), "w") as wheel:
        wheel.writestr("numpy-9.0.dist-info/METADATA", "Name: numpy\nVersion: 9.0")
        wheel.writestr("numpy-9.0.dist-info/WHEEL", "Wheel-Version: 1.0")
    with pytest.raises(ValueError, match="does not have the hash"):
        fetching.numpy_wheel(pin, tmp_path)


def test_without_the_libraries_a_strict_build_passes_and_warns(served, tmp_path):
    (tmp_path / "conf.py").write_text("extensions = ['browser.building.extension']")
    (tmp_path / "index.rst").write_text("A page\n======")
    site, log = tmp_path / "_build/html", StringIO()
    with docutils_namespace():
        app = Sphinx(
            tmp_path, tmp_path, site, site / "trees", "html", status=log, warningiserror=True
        )
        app.build()
    assert app.statuscode == 0
    assert "WARNING: the exercises on this site are read-only" in log.getvalue()
    (built,) = site.glob("_static/browser/course-*/built.js")
    assert "libraries = null" in built.read_text()

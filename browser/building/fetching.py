"""Download pinned packages from the registries that this machine is set to use."""

import base64
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import pooch

PUBLIC_NPM = "https://registry.npmjs.org"
PATIENCE = 30  # seconds

Pin = Mapping[str, str]


class Unreachable(Exception):
    """A registry did not answer, or lacks the package. A wrong hash is a ``ValueError``."""


def npm_package(pin: Pin, folder: Path) -> Path:
    """The package's tarball, from ``folder`` if an earlier build left it there."""
    name, version = pin["name"], pin["version"]
    path = folder / f"{name.replace('/', '-')}-{version}.tgz"
    algorithm, _, digest = pin["integrity"].partition("-")
    expected = base64.b64decode(digest).hex()
    if not _matches(path, algorithm, expected):
        address = f"{npm_registry()}/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
        pooch.get_logger().setLevel("WARNING")  # or it prints the address, with any password in it
        downloader = pooch.HTTPDownloader(timeout=PATIENCE)
        try:
            pooch.retrieve(address, f"{algorithm}:{expected}", path.name, folder, None, downloader)
        except OSError as error:
            raise Unreachable(f"npm's registry gave no {name} ({type(error).__name__})") from error
    return path


def numpy_wheel(pin: Pin, folder: Path) -> Path:
    """NumPy for Pyodide. Asking pip for it means that all of pip's settings apply."""
    tag = f"cp{pin['python'].replace('.', '')}"
    path = folder / f"numpy-{pin['version']}-{tag}-{tag}-{pin['platform']}.whl"
    if _matches(path, "sha256", pin["sha256"]):
        return path
    path.unlink(missing_ok=True)
    command = [sys.executable, "-m", "pip", "download", f"numpy=={pin['version']}"]
    command += ["--no-deps", "--only-binary=:all:", f"--dest={folder}"]
    command += [f"--platform={pin['platform']}", f"--python-version={pin['python']}"]
    command += ["--retries=1", f"--timeout={PATIENCE}"]
    if subprocess.run(command, capture_output=True).returncode:
        raise Unreachable(f"pip could not download {path.name}")
    if not _matches(path, "sha256", pin["sha256"]):
        raise ValueError(f"{path.name} does not have the hash in browser/libraries.toml.")
    return path


@cache
def npm_registry() -> str:
    address = os.environ.get("npm_config_registry") or os.environ.get("NPM_CONFIG_REGISTRY")  # noqa: SIM112
    if not address and (npm := shutil.which("npm")):
        answer = subprocess.run([npm, "config", "get", "registry"], capture_output=True, text=True)
        address = answer.stdout.strip()
    return (address or PUBLIC_NPM).rstrip("/")


def _matches(path: Path, algorithm: str, expected: str) -> bool:
    return path.is_file() and pooch.file_hash(str(path), algorithm) == expected

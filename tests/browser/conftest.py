import importlib
import shutil
import sys
from pathlib import Path

import pytest

from browser.stand_in import real_names


@pytest.fixture(scope="session")
def stand_in_folder(tmp_path_factory):
    """A folder like the page's bundle: on ``sys.path``, it makes ``torch`` the stand-in."""
    folder = tmp_path_factory.mktemp("stand_in")
    shutil.copytree(Path(real_names.__file__).with_name("torch"), folder / "torch")
    for path, text in real_names.extra_files().items():
        (folder / path).write_text(text)
    return folder


@pytest.fixture(scope="session")
def stand_in(stand_in_folder):
    """The stand-in under another name, beside the real PyTorch."""
    path = stand_in_folder / "torch" / "__init__.py"
    spec = importlib.util.spec_from_file_location("stand_in_torch", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

import os
import shutil

import pytest
import torch
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:
    torch.set_num_threads(1)  # workers that each take every core slow each other down tenfold

# The tolerances were set on a CPU. Tests of the other devices name them, through the fixture.
os.environ["TABNET_COURSE_DEVICE"] = "cpu"

DEVICES = ["cpu"]
DEVICES += ["cuda"] * torch.cuda.is_available()
DEVICES += ["mps"] * torch.backends.mps.is_available()


@pytest.fixture(params=DEVICES)
def device(request):
    """Each device that this machine has."""
    return torch.device(request.param)


@pytest.fixture(autouse=True)
def seeded_torch():
    torch.manual_seed(0)


def pytest_runtest_setup(item):
    has_compiler = os.environ.get("CXX") or shutil.which("c++")
    if item.get_closest_marker("needs_compiler") and not (has_compiler or os.environ.get("CI")):
        pytest.skip("The compiled mode needs a C++ compiler.")

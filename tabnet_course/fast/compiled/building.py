"""Compile kernels.cpp."""

import ctypes
import os
import shlex
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import torch

SOURCE = Path(__file__).with_name("kernels.cpp")
FLAGS = ["-std=c++17", "-O3", "-fno-math-errno", "-fno-trapping-math", "-shared", "-fPIC"]
# Best first. Apple's compiler has no OpenMP threads, and some do not know "native".
TUNINGS = [["-march=native", "-fopenmp"], ["-march=native", "-fopenmp-simd"], []]


@cache
def library() -> ctypes.CDLL:
    """Built once in each process, so it always suits this processor and this source."""
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        built = str(Path(folder) / "kernels.so")
        for tuning in TUNINGS:
            command = [*compiler, *FLAGS, *tuning, str(SOURCE), "-o", built]
            try:
                subprocess.run(command, check=True, capture_output=True, text=True)
                return ctypes.CDLL(built)
            except (OSError, subprocess.CalledProcessError) as error:
                problem = getattr(error, "stderr", None) or str(error)
    raise RuntimeError(
        f"compiled=True needs a C++ compiler, and {compiler[0]!r} failed: {problem.strip()[-500:]}"
        "\nInstall g++ or clang++, name it in the environment variable CXX, or set compiled=False."
    )


@cache
def matrix_product() -> ctypes.c_void_p:
    """The address of the BLAS routine that PyTorch itself multiplies matrices with."""
    try:
        return ctypes.cast(ctypes.CDLL(torch._C.__file__).sgemm_, ctypes.c_void_p)
    except (AttributeError, OSError):
        raise RuntimeError(
            "compiled=True needs a build of PyTorch that shares its BLAS, as those for Linux do. "
            "This one does not, and those for Windows never do. Set compiled=False."
        ) from None

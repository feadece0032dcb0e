"""Choose a device, and decide what fits on it."""

import os

import torch


def choose_device(name: str | torch.device) -> torch.device:
    """Resolve a device's name. ``"auto"`` is ``TABNET_COURSE_DEVICE``, or CUDA, MPS or the CPU."""
    if name == "auto":
        name = os.environ.get("TABNET_COURSE_DEVICE") or name
    if name == "auto":
        name = next(kind for kind in ("cuda", "mps", "cpu") if is_present(kind))
    if not is_present(name):
        raise ValueError(
            f"device={name!r} is not available on this machine. Use 'auto', 'cpu', or a "
            "device that PyTorch can see here, such as 'cuda', 'cuda:1' or 'mps'."
        )
    return torch.device(name)


def is_present(name: str | torch.device) -> bool:
    """Whether this machine has the named device."""
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        return False
    if device.type == "cuda":
        return torch.cuda.is_available() and (device.index or 0) < torch.cuda.device_count()
    return device.type == "cpu" or (device.type == "mps" and torch.backends.mps.is_available())


def fits_on(device: torch.device, n_bytes: int) -> bool:
    """Whether data of this size would leave half of the device's free memory for training."""
    if device.type == "cuda":
        return n_bytes < torch.cuda.mem_get_info(device)[0] / 2
    if device.type == "mps":
        free = torch.mps.recommended_max_memory() - torch.mps.driver_allocated_memory()
        return n_bytes < free / 2
    return True

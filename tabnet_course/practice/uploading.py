"""Ask for a file in Colab."""

import importlib


def upload_file() -> str:
    """Show Colab's upload button, and return the name of the file that was chosen."""
    try:
        files = importlib.import_module("google.colab").files
    except ImportError:
        raise RuntimeError(
            "The upload button exists only in Colab. Here, set FILE to the path of your file."
        ) from None
    names = list(files.upload())
    if len(names) != 1:
        problem = f"{len(names)} files were uploaded" if names else "No file was uploaded"
        raise RuntimeError(f"{problem}. Run this cell again, and choose one file.")
    return names[0]

"""A stand-in for PyTorch, for the exercises on the page, and the tool that completes it."""

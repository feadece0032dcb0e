"""The module, and its kinds."""

"""The Python that runs only in the page's worker."""

"""The steps of the book's build that put exercises on the page."""

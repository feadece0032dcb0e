"""What only the site needs: the editor, Python in a worker, and a stand-in for PyTorch."""

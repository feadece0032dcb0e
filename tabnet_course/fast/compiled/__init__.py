"""The optional compiled mode: a few CPU kernels in C++, built on first use."""

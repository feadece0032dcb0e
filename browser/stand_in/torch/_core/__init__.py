"""The machinery: types, the tensor, the graph of gradients, and how a call is checked."""

"""Index expressions, and the tensors that `T.compute` defines with them."""

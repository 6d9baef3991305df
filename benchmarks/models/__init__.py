"""Whole PyTorch models, exported by torch-mlir and built here."""

"""The conversion from tir to the llvm dialect."""

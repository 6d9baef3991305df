"""The functions of `T` that emit tir's ops."""

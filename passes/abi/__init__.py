"""Passes that fit functions and packed calls to tvm-ffi's calling convention."""

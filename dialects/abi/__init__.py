"""What crosses the boundary of compiled code: tvm-ffi's values, and function signatures."""

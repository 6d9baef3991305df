"""Describes what crosses the boundary of compiled code: tvm-ffi's values, and signatures."""

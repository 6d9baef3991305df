"""Each row of the table of math functions agrees with C's library and with the dialects."""

import ctypes
import ctypes.util

from xdsl.dialects.math import Math
from xdsl.irdl import IRDLOperation

from xdsl_tir.dialects.math_functions import C_SUFFIXES, MATH_FUNCTION_OF_OP, MATH_FUNCTIONS
from xdsl_tir.dialects.upstream.math import MATH

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))


def test_each_function_is_in_the_c_library():
    symbols = [name + suffix for name in MATH_FUNCTIONS for suffix in C_SUFFIXES.values()]
    assert [symbol for symbol in symbols if not hasattr(LIBM, symbol)] == []


def test_no_op_has_two_rows():
    assert len(MATH_FUNCTION_OF_OP) == sum(f.op is not None for f in MATH_FUNCTIONS.values())


def test_each_op_has_the_arity_of_its_function():
    in_mlir = {op.name: op for op in (*Math.operations, *MATH.operations)}
    for function in MATH_FUNCTIONS.values():
        for op in (function.op, in_mlir[function.mlir_name] if function.mlir_name else None):
            if op is not None:
                assert issubclass(op, IRDLOperation)
                assert len(op.get_irdl_definition().operands) == function.arity, op.name

"""By default, only a product that a loop adds to a running sum may be fused with its addition."""

import pytest
from written import assert_as_in_python, kernel_of

from xdsl_tir.dialects import tir
from xdsl_tir.passes.utils.marks import STRICT

LOOP = "for _ in range(n):\n    s = s * -5.302 + {}\nreturn s"


@pytest.mark.parametrize(
    ("addend", "is_strict"), [("s", False), ("int(s)", True), ("bool(s)", True)]
)
def test_a_conversion_to_an_int_ends_a_running_sum(addend, is_strict):
    module = kernel_of("s, n", LOOP.format(addend)).ir(1.0, 1)
    (product,) = (op for op in module.walk() if isinstance(op, tir.MulOp))
    assert (STRICT in product.attributes) == is_strict


def test_a_product_that_is_added_to_no_running_sum_rounds_as_in_python():
    assert_as_in_python("s, n", LOOP.format("int(s)"), (5.75, 2))

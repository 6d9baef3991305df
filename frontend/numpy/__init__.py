"""The functions of NumPy, `math` and Python itself that a kernel can call.

To add one, write its implementation in the file of its family, under `@implements`:

    @implements(np.sum, method="sum")
    def _sum(a: Any) -> Expr:
        return over_elements("sum", as_array(a))

Importing a family registers its functions, so a new family needs a line in the import below.
"""

from . import (  # noqa: F401
    attributes,
    creation,
    iterators,
    math_module,
    python_builtins,
    reductions,
    scalar_types,
    ufuncs,
)

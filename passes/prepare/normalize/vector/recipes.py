"""Remembers how a vector was made, so that a reduction can compute just the rows that it wants.

    %p = broadcast(a) * broadcast(b) : vector<8x32x16xf32>
    vector.multi_reduction <add>, %p, %c [2]      =>   c[i, :] += a[i, k] * b[k, :]

MLIR's vectoriser writes a product in this way. The rows of %p lie along the wrong axis, and are too
many for registers. They are emitted all the same, and erased later if nothing else reads them.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.ir import Attribute, SSAValue

from .....dialects.expr import Expr
from .layout import is_converted_vector
from .tabulation import Formula, Plan, plan_from

_MAX_OPS = 8
"""The most ops that one recipe may stand for, since each reader emits them again."""

_KEY = "vector_recipe"


class Recipe(NamedTuple):
    """How to compute any element of a vector from other values."""

    operands: Sequence[Expr]
    formula: Callable[..., Formula]
    """Takes a plan and a reader for each operand, and returns the formula for an element."""
    is_box: bool = False
    """Whether the vector is a mask that is on where each coordinate is below its operand."""


def recipe_of(x: Expr | SSAValue) -> Recipe | None:
    """Returns the recipe of a vector, if it has one."""
    return vars((x.value if isinstance(x, Expr) else x).owner).get(_KEY)


def remember(x: Expr, recipe: Recipe) -> Expr:
    """Gives a recipe to a vector that has just been put together from parts, and returns it."""
    if is_converted_vector(x.type) and 1 + sum(map(_ops_behind, recipe.operands)) <= _MAX_OPS:
        # The owner is a cast that goes when the pass ends. No attribute could refer to values.
        vars(x.value.owner)[_KEY] = recipe
    return x


def _ops_behind(x: Expr) -> int:
    recipe = recipe_of(x)
    return 0 if recipe is None else 1 + sum(map(_ops_behind, recipe.operands))


def made_by(recipe: Recipe, type: Attribute) -> Expr:
    """Emits a vector from its recipe."""
    plan = plan_from(type, [x.type for x in recipe.operands])
    formula = recipe.formula(plan, *map(plan.reader, recipe.operands))
    return remember(plan.tabulate(formula), recipe)


def ingredients(x: Expr | SSAValue) -> list[Attribute]:
    """Returns the types of the values that `fused_reader` reads for x."""
    if (recipe := recipe_of(x)) is None:
        return [x.type]
    return [type for operand in recipe.operands for type in ingredients(operand)]


def fused_reader(plan: Plan, x: Expr | SSAValue) -> Formula:
    """Returns the formula for the elements of x, which computes them anew if x has a recipe."""
    if (recipe := recipe_of(x)) is None:
        return plan.reader(x)
    return recipe.formula(plan, *(fused_reader(plan, operand) for operand in recipe.operands))

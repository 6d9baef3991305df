"""Prints ops.md, the reference of the tir dialect, from the dialect's own definitions."""

import inspect
import re
from pathlib import Path

from xdsl.irdl import OptionalDef, VariadicDef

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.tir.launch import InsideLaunch
from xdsl_tir.dialects.tir.logic import MaskOfT
from xdsl_tir.dialects.tir.math import WithinUlp
from xdsl_tir.dialects.traits import Arity, Effect, Vectorizable
from xdsl_tir.dialects.types import Must

# The round-trip tests hold the printed form of every op.
EXAMPLES = Path(__file__).parents[1] / "test" / "lit" / "dialect"

PREFACE = """# The ops of the tir dialect

`make reference` writes this page from the dialect. [Semantics](semantics.md) has the types and the
effects. Operands and results with the letter T share one type. A `?` marks what is optional, and
`...` any number. The classes are in `xdsl_tir.dialects.tir`. *Vectorizable* means that an op works
lane by lane, so that a loop around it can be widened.
"""


def describe_constraint(constraint):
    """Returns in words what a constraint accepts, looking through xDSL's wrappers."""
    if isinstance(constraint, Must):
        return constraint.be
    if isinstance(constraint, MaskOfT):
        return "a bool for each lane of T"
    inner = getattr(constraint, "constr", None) or getattr(constraint, "constraint", None)
    if inner is None:
        return "any type"
    return (
        f"T, {describe_constraint(inner)}"
        if getattr(constraint, "name", None) == "T"
        else describe_constraint(inner)
    )


def multiplicity(definition):
    if isinstance(definition, OptionalDef):
        return "?"
    return "..." if isinstance(definition, VariadicDef) else ""


def describe_signature(op):
    """Yields a bullet for each group of operands, properties or results with one constraint."""
    definition = op.get_irdl_definition()
    groups = {
        "Operand": definition.operands,
        "Property": definition.properties.items(),
        "Result": definition.results,
    }
    for role, items in groups.items():
        names = {}
        for name, item in items:
            names.setdefault(describe_constraint(item.constr), []).append(
                f"`{name}`{multiplicity(item)}"
            )
        for kind, group in names.items():
            yield f"- {role} {', '.join(group)}: {kind}"


def describe_traits(op):
    arity, effect = op.get_trait(Arity), op.get_trait(Effect)
    yield f"Class `{op.__name__}`"
    yield f"Takes {arity}" + (f" (TVM declares {arity.tvm})" if arity.tvm is not None else "")
    yield f"Effect: {effect.label}"
    if op.has_trait(Vectorizable):
        yield "Vectorizable"
    if accuracy := op.get_trait(WithinUlp):
        yield f"Within {accuracy.bound} ULP"
    if op.has_trait(InsideLaunch):
        yield "Only inside a launch"


def find_example(op, lines):
    """Returns the op's first use in the tests, with its regions."""
    pattern = re.compile(rf"( *)(%[^=]+= )?{re.escape(op.name)}(?![\w.])")
    start, match = next((i, m) for i, line in enumerate(lines) if (m := pattern.match(line)))
    end = start
    while lines[end].endswith("{") or lines[end].startswith((match[1] + " ", match[1] + "^")):
        end += 1
    return inspect.cleandoc("\n" + "\n".join(lines[start : end + 1]))


def reference():
    texts = (path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.mlir")))
    lines = [line for text in texts for line in text.splitlines()]
    sections = [PREFACE]
    for family, ops in tir.FAMILIES.items():
        title = family.__name__.rpartition(".")[2].capitalize()
        sections.append(f"## {title}\n\n{family.__doc__.splitlines()[0]}\n")
        for op in ops:
            sections.append(f"### `{op.name}`\n\n{inspect.cleandoc(op.__doc__)}\n")
            sections.append(f"```mlir\n{find_example(op, lines)}\n```\n")
            sections.append(
                "\n".join([*describe_signature(op), f"- {'. '.join(describe_traits(op))}."]) + "\n"
            )
    return "\n".join(sections)


if __name__ == "__main__":
    print(reference(), end="")

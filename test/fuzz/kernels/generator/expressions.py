"""Expressions on numbers."""

from . import numbers
from .types import (
    BOOLS,
    FLOATS,
    INTS,
    NUMBERS,
    Formula,
    Types,
    Value,
    Variable,
    restricted,
    spelled,
)
from .writer import Array, Writer

_ARITHMETIC = {"({} + {})": 9, "({} - {})": 6, "({} * {})": 8, "({} / {})": 3, "({} // {})": 3}
_ARITHMETIC |= {"({} % {})": 3, "(-{})": 2, "(+{})": 0.3, "abs({})": 2, "({} ** 2)": 1.5}
_ARITHMETIC |= {
    "({} * {} + {})": 4,
    "({} - {} * {})": 2,
    "divmod({}, {})[0]": 0.3,
    "divmod({}, {})[1]": 0.3,
}

_BITWISE = {"({} & {})": 2, "({} | {})": 1.5, "({} ^ {})": 1.5, "(~{})": 1.5, "({} << {})": 1}
_BITWISE |= {"({} >> {})": 1, "({} << ({} & 63))": 1, "({} >> 3)": 0.5, "({} << 7)": 0.5}
_BITWISE |= {"(({} * {} + {}) & 0xFFFFFFFF)": 0.7, "(({} << 40 ^ {}) & 127)": 0.4}
_BITWISE |= {"(({} * {}) % 2**32)": 0.4, "(({} * 31 + {}) & (2**64 - 1))": 0.4}

_INT_POWERS = {"({} ** 3)": 0.5, "({} ** ({} % 5))": 0.7, "pow({}, {} & 3)": 0.3}
"""On floats these would be math functions."""

_CONVERSIONS = {"int({})": 3, "float({})": 2, "bool({})": 0.5, "round({})": 1}
_CONVERSIONS |= {f"math.{name}({{}})": 0.4 for name in ("floor", "ceil", "trunc")}

_ON_ONE = ("sqrt", "fabs", "isnan", "isinf", "isfinite")
_EXACT_FUNCTIONS = {f"{module}.{name}({{}})": 0.25 for module in ("math", "np") for name in _ON_ONE}
_EXACT_FUNCTIONS |= {
    f"np.{name}({{}})": 0.4
    for name in ("abs", "sign", "square", "floor", "ceil", "trunc", "round", "rint")
}
_EXACT_FUNCTIONS |= {
    f"{name}({{}}, {{}})": 0.3 for name in ("math.fmod", "np.fmod", "math.copysign", "np.copysign")
}
_EXACT_FUNCTIONS |= {"np.maximum({}, {})": 1, "np.minimum({}, {})": 1, "np.clip({}, {}, {})": 1.5}
_EXACT_FUNCTIONS |= {"(np.where({} > 1, {}, {}) * {})": 1}

_TEMPLATES = _ARITHMETIC | _BITWISE | _INT_POWERS | _CONVERSIONS | _EXACT_FUNCTIONS

_ROUNDED_ON_ONE = ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan")
_ROUNDED_ON_ONE += (
    "sinh",
    "cosh",
    "tanh",
    "asin",
    "acos",
    "atan",
    "asinh",
    "acosh",
    "atanh",
    "cbrt",
)
_ROUNDED = [f"{module}.{name}({{}})" for module in ("math", "np") for name in _ROUNDED_ON_ONE]
_ROUNDED += [f"{module}.{x}({{}}, {{}})" for module in ("math", "np") for x in ("atan2", "hypot")]
_ROUNDED += ["math.erf({})", "math.erfc({})", "math.pow({}, {})", "np.power({}, {})"]
_ROUNDED += ["({} ** {})", "({} ** 0.5)", "({} ** -1)", "({} ** ({} % 7 - 2))"] * 3

_SIGNS = ("<", "<=", ">", ">=", "==", "!=")


def constant(text: str, kind: type) -> Variable:
    return Variable(f"({text})" if text.startswith("-") else text, kind)


def literal(w: Writer, kind: type | None = None) -> Variable:
    kind = kind or w.pick(*[int] * 10, *[float] * 4, bool, w.dtype(), w.dtype())
    w.limits.append(number := numbers.number(w.rng, kind, w.wildness))
    return constant(numbers.typed(number, kind), kind)


def index(w: Writer, array: Array, axis: int, may_read_data: bool = True) -> Value:
    """Mostly one that is in bounds."""
    along = [counter for counter, label in w.scope.counters if label == array.extents[axis]]
    length = array.length(axis)
    if along and w.chance(0.9):
        forms = {"{0}": 12, f"{length} - 1 - {{0}}": 1, "{0} // 2": 1, "max({0} - 1, 0)": 1}
        return restricted(spelled(w.weighted(forms), along[-1], along[-1]), INTS)
    if may_read_data and w.chance(0.4):
        inner = restricted(name(w), INTS | BOOLS)
        text = w.weighted({f"int({{}}) % {length}": 4, f"{{}} % {length}": 1, "{} & 1": 1})
        return spelled(text, Variable("", int), inner, Formula("({} & 1)", (inner,), INTS))
    return Variable(w.weighted({"0": 6, "1": 3, f"{length} - 1": 3, "-1": 0.2}), int)


def element(w: Writer, array: Array, may_read_data: bool = True) -> Value:
    indices = [index(w, array, axis, may_read_data) for axis in range(len(array.extents))]
    places = w.pick(", ", ", ", ", ", "][").join(["{}"] * len(indices))
    return spelled(f"{array.text}[{places}]", Variable("", array.dtype), *indices)


def name(w: Writer) -> Value:
    names = [*w.scope.variables, *w.scope.constants]
    return w.seldom_used(names) if names else literal(w)


def atom(w: Writer) -> Value:
    has_names = w.scope.variables or w.scope.constants
    if w.scope.arrays and (not has_names or w.chance(0.6 if w.scope.counters else 0.3)):
        array = w.seldom_used(w.scope.arrays)
        if w.chance(0.1):
            return Variable(w.pick(array.length(), f"{array.text}.size"), int)
        return element(w, array)
    return name(w)


def _operands(w: Writer, count: int, depth: int) -> tuple[Value, ...]:
    """At least one is no literal, and at most one is as deep as it may be."""
    is_alone = len(w.scope.variables) + len(w.scope.constants) + len(w.scope.arrays) < 2
    literals = 0.8 if is_alone else 0.35
    operands = [literal(w) if w.chance(literals) else _any(w, depth - 2) for _ in range(count - 1)]
    operands.insert(0 if w.chance(0.7) else w.rng.randrange(count), _any(w, depth - 1))
    return tuple(operands)


def _applied(w: Writer, template: str, depth: int, allowed: Types = NUMBERS) -> Formula:
    return Formula(template, _operands(w, template.count("{}"), depth), allowed)


def _operation(w: Writer, depth: int) -> Value:
    template = w.weighted(_TEMPLATES)
    return _applied(w, template, depth, INTS if template in _INT_POWERS else NUMBERS)


def _cast(w: Writer, depth: int) -> Value:
    return _applied(w, f"{numbers.name_of(w.dtype())}({{}})", depth)


def _choice(w: Writer, depth: int) -> Value:
    """An expression whose value is one of its operands."""
    if w.chance(0.45):
        test = _condition(w, depth - 1)
        return Formula("({0} if {2} else {1})", (*_operands(w, 2, depth), test), yields=(0, 1))
    forms = {"min({}, {})": 3, "max({}, {})": 3, "max({}, {}, {})": 0.5, "min(({}, {}))": 0.3}
    template = w.weighted(forms | {"({} or {})": 1.5, "({} and {})": 1.5})
    count = template.count("{}")
    return Formula(template, _operands(w, count, depth), yields=tuple(range(count)))


def _condition(w: Writer, depth: int) -> Value:
    form = w.weighted({"comparison": 10, "chain": 1.5, "logic": 3 if depth > 0 else 0, "other": 2})
    if form == "comparison":
        return _applied(w, f"({{}} {w.pick(*_SIGNS)} {{}})", depth)
    if form == "chain":
        a, b, c = _operands(w, 3, depth)
        links = Formula("({} < {})", (a, b)), Formula("({} < {})", (b, c))
        either = Formula("", links, yields=(0, 1))
        return spelled(f"({{}} {w.pick(*_SIGNS)} {{}} {w.pick(*_SIGNS)} {{}})", either, a, b, c)
    if form == "logic":
        tests = _condition(w, depth - 1), _condition(w, depth - 1)
        return Formula(w.pick("({} and {})", "({} or {})"), tests, yields=(0, 1))
    if w.chance(0.15) and (flags := [x for x in w.scope.variables if x.types <= BOOLS]):
        return Formula(w.pick("({} is True)", "({} is not False)"), (w.pick(*flags),))
    if w.chance(0.15) and w.scope.arrays:
        dtype = numbers.name_of(w.dtype())
        return Variable(f"({w.pick(*w.scope.arrays).text}.dtype == {dtype})", bool)
    forms = (
        "(not {})",
        "(not {})",
        "({} in ({}, {}))",
        "({} not in ({}, 1))",
        "(({}, 1) == ({}, {}))",
    )
    return _applied(w, w.pick(*forms), depth)


def _any(w: Writer, depth: int) -> Value:
    if depth <= 0:
        x = atom(w)
        return Formula("int({})", (x,)) if int not in x.types and w.chance(0.1) else x
    return w.weighted({_operation: 13, _choice: 3.5, _cast: 1.5, _condition: 1.5})(w, depth)


def value(w: Writer, depth: int = 1, allowed: Types = NUMBERS) -> Value:
    return w.retrying(lambda: w.typing.admit(restricted(_any(w, depth), allowed)))


def condition(w: Writer, depth: int = 1) -> Value:
    """What an `if` tests, which need not be a bool."""
    return w.retrying(lambda: w.typing.admit(atom(w) if w.chance(0.1) else _condition(w, depth)))


def rounded(w: Writer) -> Value:
    """A math function. Nothing may be computed from it, since its last bits are not CPython's."""
    return w.retrying(lambda: w.typing.admit(_applied(w, w.pick(*_ROUNDED), 1, INTS | FLOATS)))


def storable(w: Writer, array: Array, depth: int = 1) -> Value:
    """Mostly of a type that the array can hold."""
    if array.dtype in INTS and w.chance(0.4):
        cast = f"{numbers.name_of(array.dtype)}({{}})"
        return w.retrying(lambda: w.typing.admit(_applied(w, cast, depth + 1)))
    return value(w, depth)

"""The kinds of kernel. Each writes the parameters and the body of one."""

from . import arrays, callees, parallel, statements
from . import expressions as e
from .types import FLOATS, Formula, Value, Variable
from .writer import Array, Scope, Writer


def _scalars(w: Writer, least: int, most: int) -> None:
    for _ in range(w.rng.randint(least, most)):
        w.scalar_parameter()


def _extras(w: Writer, probability: float) -> None:
    choices = {callees.outside_number: 4, callees.table: 2, callees.helper: 3}
    if w.chance(probability):
        w.weighted(choices | {callees.local_lambda: 2, callees.recursive_helper: 0.4})(w)


def _matrix_or_vector(w: Writer, is_writeable: bool = True) -> Array:
    extents = ("n", "m") if w.chance(0.2) else ("n",)
    return w.array_parameter(*extents, is_writeable=is_writeable)


def _return(w: Writer, results: list[Value | str]) -> None:
    w.line(f"return {', '.join(map(str, results))}")


def _return_everything(w: Writer) -> None:
    """Returns the local arrays, and the variables or what their types show in."""
    parameters = {x.text for x in w.parameters}
    results: list[Value | str] = [x.text for x in w.scope.arrays if x.text not in parameters]
    assigned = "\n".join(w.lines)
    for variable in w.scope.variables:
        if variable.text not in parameters or f" {variable} " in f" {assigned}".replace(",", " "):
            results.append(variable)
    if w.scope.variables and w.chance(0.3):
        results.append(e.value(w))
    _return(w, results)


def formula(w: Writer) -> None:
    _scalars(w, 2, 3)
    _extras(w, 0.3)
    if w.chance(0.2):
        statements.declare(w)
    results = [e.value(w, w.pick(1, 1, 2)) for _ in range(w.pick(2, 2, 3))]
    _return(w, [*results, e.rounded(w)] if w.chance(0.15) else results)


def branches(w: Writer) -> None:
    """Paths give a variable different types, and then it is used."""
    _scalars(w, 2, 3)
    _extras(w, 0.2)
    test, variable = e.condition(w), statements.start(w)
    statements.branch(w, lambda w: w.pick(statements.assign, statements.update)(w, variable), test)
    if w.chance(0.25):
        statements.simple(w)
    if w.chance(0.2):
        with w.block(f"if {e.condition(w)}"):
            _return(w, [e.value(w, 0), e.literal(w), e.literal(w)])
    other = w.pick(*w.scope.variables, *w.scope.constants)
    with w.entering(Scope([variable], [other])):
        _return(w, [variable, e.value(w), e.value(w)])


def unassigned(w: Writer) -> None:
    """Some paths leave a variable with no value."""
    _scalars(w, 2, 2)
    variable = Variable(w.name("v"))
    if w.chance(0.5):
        with w.block(f"if {e.condition(w)}"):
            statements.assign(w, variable)
    else:
        with statements.serial_loop(w):
            statements.assign(w, variable)
    _return(w, [variable])


def elements(w: Writer) -> None:
    """Loads and stores with no loop, through arguments that may overlap."""
    for number in range(w.pick(1, 2, 2)):
        _matrix_or_vector(w, is_writeable=number == 0 or w.chance(0.6))
    _scalars(w, 0, 2)
    statements.store(w)
    if w.chance(0.4):
        w.pick(statements.store, statements.branch)(w)
    _return(w, [e.value(w, w.pick(0, 1))])


def scalar_loop(w: Writer) -> None:
    _scalars(w, 1, 2)
    _extras(w, 0.1)
    _loop_and_return(w)


def array_loop(w: Writer) -> None:
    _matrix_or_vector(w, is_writeable=w.chance(0.3))
    if w.chance(0.3):
        w.array_parameter()
    _scalars(w, 0, 1)
    _extras(w, 0.1)
    _loop_and_return(w)


def _loop_and_return(w: Writer) -> None:
    results = [statements.start(w) for _ in range(w.pick(1, 1, 1, 2))]
    results = [*(x for x in w.scope.variables if x not in results and w.chance(0.3)), *results]
    statements.loop(w, lambda: f"return {', '.join(str(e.value(w, 0)) for _ in results)}")
    _return(w, list(results))


def accumulation(w: Writer) -> None:
    """The commonest loop of all: a total, a dot product or an extreme of one or two arrays."""
    sources = [w.array_parameter(is_writeable=False) for _ in range(w.pick(1, 1, 2))]
    total = statements.start(w)
    with statements.over_axis(w, sources[0]) as i:
        a, b = (Variable(f"{x.text}[{i}]", x.dtype) for x in (sources[0], sources[-1]))
        factor = w.pick(b, b, e.literal(w))
        is_product = w.chance(0.8 if a.types <= FLOATS else 0.3)
        term = Formula("{} * {}", (a, factor)) if is_product else a
        w.typing.assign([(total, Formula("{} + {}", (total, term)))])
        w.line(w.pick(f"{total} += {term}", f"{total} = {term} + {total}"))
    with w.entering(Scope([total])):
        _return(w, [total, e.value(w)])


def math_map(w: Writer) -> None:
    source = w.array_parameter(is_writeable=False)
    out = Array(w.name("y"), w.pick(*sorted(FLOATS - {float}, key=str)), source.extents)
    w.line(f"{out.text} = np.zeros({source.length()}, np.{out.dtype.__name__})")
    with statements.over_axis(w, source) as i:
        w.line(f"{out.text}[{i}] = {e.rounded(w)}")
    _return(w, [out.text])


def whole_arrays(w: Writer) -> None:
    first = _matrix_or_vector(w)
    if w.chance(0.35):
        w.array_parameter(
            *first.extents, dtype=w.pick(first.dtype, w.dtype()), is_writeable=w.chance(0.7)
        )
    _scalars(w, 0, 1)
    steps = {arrays.view: 6, arrays.new: 2.5, arrays.small: 1, arrays.fill: 1.5, arrays.choose: 2}
    steps |= {
        arrays.assign_slice: 1.5,
        arrays.carry: 1.5,
        arrays.reduce: 3,
        callees.array_helper: 1,
    }
    for _ in range(w.pick(1, 1, 1, 2)):
        w.weighted(steps)(w)
    if w.chance(0.3):
        statements.store(w)
    _return_everything(w)


def parallel_loop(w: Writer) -> None:
    _scalars(w, 0, 1)
    w.weighted(parallel.SHAPES)(w)
    _return_everything(w)


FAMILIES = {
    formula: 25,
    branches: 11,
    unassigned: 0.5,
    elements: 4,
    scalar_loop: 3.5,
    array_loop: 4.5,
    accumulation: 2.5,
    math_map: 0.4,
    whole_arrays: 4.5,
    parallel_loop: 3,
}
"""Each, and how often it is written. Loops take several times as long to compile as the rest."""

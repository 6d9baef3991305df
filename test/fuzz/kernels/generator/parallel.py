"""Loops under `T.parallel` and `T.vectorized`, which must give what they give in order."""

from . import arrays, statements
from . import expressions as e
from .types import INTS, Formula, Variable, spelled
from .writer import Array, Writer


def _loop(w: Writer, array: Array):
    w.has_threads = w.has_sums = True
    return statements.over_axis(
        w, array, function=w.pick("T.parallel", "T.parallel", "T.vectorized")
    )


def _add_to(w: Writer, place: Formula) -> None:
    def attempt() -> str:
        sign, term = w.pick("+", "+", "+", "-"), w.pick(e.constant("1", int), e.value(w, 0))
        w.typing.admit(Formula(f"({{}} {sign} {{}})", (place, term)))
        return f"{place} {sign}= {term}"

    w.line(w.retrying(attempt))


def independent(w: Writer) -> None:
    source, out = w.array_parameter(is_writeable=False), w.array_parameter()
    with _loop(w, source):
        w.pick(statements.store, statements.store, _guarded_store)(w, out)


def _guarded_store(w: Writer, out: Array) -> None:
    statements.branch(w, lambda w: statements.store(w, out))


def into_a_variable(w: Writer) -> None:
    source, total = w.array_parameter(is_writeable=False), statements.start(w)
    w.scope.variables.remove(total)  # So that few terms read it.
    with _loop(w, source):
        if w.chance(0.15):
            w.scope.constants.append(total)
        if w.chance(0.3):
            statements.branch(w, lambda w: w.pick(statements.update, statements.assign)(w, total))
        else:
            statements.update(w, total)
    w.scope.variables.append(total)


def into_an_element(w: Writer) -> None:
    """One element, or those of a histogram."""
    keys = w.array_parameter(dtype=w.pick(*sorted(INTS - {int}, key=str)), is_writeable=False)
    counts = w.array_parameter("m")
    w.scope.arrays.remove(counts)
    with _loop(w, keys) as i:
        key = f"{keys.text}[{i}]"
        place = w.pick("0", f"{i} % 2", f"int({key}) % len({counts.text})", f"{key} & 1")
        _add_to(w, spelled(f"{counts.text}[{place}]", Variable("", counts.dtype)))


def dependent(w: Writer) -> None:
    """An iteration reads what another writes, through one array or through two that overlap."""
    out = w.array_parameter()
    source = w.pick(out, w.array_parameter(dtype=out.dtype)) if w.chance(0.6) else out
    with _loop(w, out) as i:
        last = f"len({out.text}) - 1"
        other = w.pick(
            f"max({i} - 1, 0)", f"min({i} + 1, {last})", f"{i} // 2", f"{last} - {i}", "0"
        )
        w.scope.constants.append(neighbour := Variable(f"{source.text}[{other}]", out.dtype))
        w.line(f"{out.text}[{i}] {w.pick('=', '=', '+=')} {w.pick(neighbour, e.value(w))}")


def with_scratch(w: Writer) -> None:
    out = w.array_parameter()
    scratch = arrays.small(w)
    w.scope.arrays.remove(scratch)
    with _loop(w, out) as i:
        for position in (0, 1)[: w.pick(1, 2, 2)]:
            w.line(f"{scratch.text}[{position}] = {e.storable(w, scratch, 0)}")
        w.line(f"{out.text}[{i}] = max({scratch.text}[0], {scratch.text}[1])")
    if w.chance(0.5):
        w.scope.arrays.append(scratch)


def by_rows(w: Writer) -> None:
    matrix, out = w.array_parameter("n", "m", is_writeable=False), w.array_parameter()
    with _loop(w, matrix) as i:
        total = statements.start(w)
        with statements.over_axis(w, matrix, 1):
            statements.update(w, total)
        w.line(f"{out.text}[{i}] = {total}")


def anything(w: Writer) -> None:
    array = w.array_parameter()
    with _loop(w, array):
        for _ in range(w.pick(1, 2)):
            statements.simple(w)


SHAPES = {
    independent: 3,
    into_a_variable: 4,
    into_an_element: 3,
    dependent: 3,
    with_scratch: 1,
    by_rows: 0.5,
    anything: 2,
}

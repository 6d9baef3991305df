"""What a kernel calls or reads from outside: helpers, lambdas, numbers and tables."""

from collections.abc import Callable

from . import expressions as e
from . import numbers, statements
from .types import Formula, Value, Variable, spelled
from .writer import Scope, Writer


def _signature(w: Writer) -> tuple[list[Variable], str, Callable[[], tuple[str, list]]]:
    """Some parameters, their declaration, and a function that makes the arguments of a call."""
    required = [Variable(w.name("p")) for _ in range(w.pick(1, 1, 2))]
    optional, default = Variable(w.name("p")), e.literal(w)
    style = w.pick("none", "none", "default", "keyword only")
    declared = [str(x) for x in required]
    if style != "none":
        w.typing.assign([(optional, default)])
        declared += [*(["*"] if style == "keyword only" else []), f"{optional}={default}"]

    def arguments() -> tuple[str, list]:
        pairs = [(parameter, e.value(w, w.pick(0, 0, 1))) for parameter in required]
        texts = [str(value) for _, value in pairs]
        if len(required) == 2 and w.chance(0.2):
            texts = [f"{parameter}={value}" for parameter, value in reversed(pairs)]
        if style != "none" and w.chance(0.5):
            pairs.append((optional, e.value(w, 0)))
            texts.append(f"{optional}={pairs[-1][1]}")
        return ", ".join(texts), pairs

    return required + ([] if style == "none" else [optional]), ", ".join(declared), arguments


def _calls(w: Writer, arguments: Callable[[], tuple[str, list]]) -> list[str]:
    """The arguments of one or two calls. The parameters get their types."""

    def attempt() -> str:
        text, pairs = arguments()
        w.typing.assign(pairs)
        return text

    return [w.retrying(attempt) for _ in range(w.pick(1, 1, 2))]


def _returned(w: Writer, result: Variable) -> Value:
    def attempt() -> Value:
        value = e.literal(w) if w.chance(0.15) else e.value(w)
        w.typing.assign([(result, value)])
        return value

    return w.retrying(attempt)


def helper(w: Writer) -> None:
    """Defines a kernel, and puts calls of it in scope. It may be defined anew between calls."""
    name, result = w.name("helper"), Variable("")
    parameters, declared, arguments = _signature(w)
    calls = _calls(w, arguments)

    def definition(title: str) -> str:
        with w.apart() as lines:
            w.line("@T.kernel")
            with w.block(f"def {title}({declared})"):
                w.scope.variables += parameters
                if w.chance(0.4):
                    with w.block(f"if {e.condition(w)}"):
                        w.line(f"return {_returned(w, result)}")
                elif w.chance(0.2):
                    statements.update(w)
                w.line(f"return {_returned(w, result)}")
        return "\n".join(lines)

    w.definitions.append(definition(name))
    if w.chance(0.15):
        w.definitions.append(definition(other := w.name("helper")))
        w.changes.append(lambda: f"{name} = {other}")
    w.scope.constants += [spelled(f"{name}({text})", result) for text in calls]


def recursive_helper(w: Writer) -> None:
    name, depth, carried = w.name("helper"), Variable(w.name("p"), int), Variable(w.name("p"))
    first, start = e.value(w, 0), e.value(w, 0)
    w.typing.assign([(carried, start)])
    with w.apart() as lines:
        w.line("@T.kernel")
        with w.block(f"def {name}({depth}, {carried})"):
            w.scope.constants += [depth, carried]
            with w.block(f"if {depth} <= 0"):
                w.line(f"return {carried}")
            w.line(f"return {name}({depth} - 1, {_returned(w, carried)})")
    w.definitions.append("\n".join(lines))
    w.scope.constants.append(spelled(f"{name}(int({first}) % 6, {start})", carried))


def array_helper(w: Writer) -> None:
    """Calls a kernel that stores to an array, or gives a view or a copy of it."""
    name, array = w.name("helper"), w.pick(*(x for x in w.scope.arrays if x.is_writeable))
    inner, number = array._replace(text=w.name("p")), Variable(w.name("p"))
    w.typing.assign([(number, argument := e.value(w, 0))])
    result = w.pick("{}", "{}[1:]", "{}[::-1]", "{}.copy()").format(inner.text)
    with w.apart() as lines:
        w.line("@T.kernel")
        with w.block(f"def {name}({inner.text}, {number})"):
            w.scope = Scope(constants=[number], arrays=[inner])
            statements.store(w)
            w.line(f"return {result}")
    w.definitions.append("\n".join(lines))
    label = w.name("n") if "1:" in result else array.extents[0]
    returned = array._replace(text=w.name("y"), extents=(label, *array.extents[1:]))
    w.line(f"{returned.text} = {name}({array.text}, {argument})")
    w.scope.arrays.append(returned)


def local_lambda(w: Writer) -> None:
    """It reads the kernel's variables as they are when it is called."""
    name, result = w.name("f"), Variable("")
    parameters, declared, arguments = _signature(w)
    calls = _calls(w, arguments)
    with w.entering(w.scope.inner()):
        w.scope.constants += parameters
        w.line(f"{name} = lambda {declared}: {_returned(w, result)}")
    w.scope.constants += [spelled(f"{name}({text})", result) for text in calls]


def outside_number(w: Writer) -> None:
    """A global, an attribute or a closure's cell, which may change between calls."""
    kind = w.scalar_type()

    def fresh() -> str:
        return numbers.scalar(w.rng, kind, w.wildness + 0.1)

    where = w.pick("global", "global", "attribute", "global" if w.cell else "cell")
    text = name = w.name("C" if where == "global" else "c")
    change = f"{name} = {{}}"
    if where == "global":
        w.definitions.append(change.format(fresh()))
    elif where == "attribute":
        owner = w.name("settings")
        w.definitions.append(f"{owner} = SimpleNamespace({name}={fresh()})")
        text, change = f"{owner}.{name}", f"{owner}.{change}"
    else:
        w.cell, change = (name, fresh()), "rebind({})"
    if w.chance(0.6):
        w.changes.append(lambda: change.format(fresh()))
    w.scope.constants.append(Variable(text, kind))


def table(w: Writer) -> None:
    """A sequence of numbers from outside, or of the kernel's own, and a look-up in it."""
    kind, length, name = w.scalar_type(), w.rng.randint(2, 5), w.name("TABLE")

    def fresh() -> str:
        return numbers.scalar(w.rng, kind, w.wildness + 0.1)

    items, item = ", ".join(fresh() for _ in range(length)), Variable("", kind)
    form = w.pick("tuple", "list", "array", "local", "local")
    if form == "local":
        values = [e.value(w, 0) for _ in range(length)]
        item = w.typing.admit(Formula("", tuple(values), yields=tuple(range(length))))
        w.line(f"{(name := w.name('t'))} = ({', '.join(map(str, values))})")
    elif form == "array":
        w.definitions.append(f"{name} = np.array([{items}], {numbers.name_of(kind)})")
        item = Formula(f"{numbers.name_of(kind)}({{}})", (item,))
    else:
        w.definitions.append(f"{name} = ({items})" if form == "tuple" else f"{name} = [{items}]")
    if form in ("list", "array") and w.chance(0.5):
        w.changes.append(lambda: f"{name}[{w.rng.randrange(length)}] = {fresh()}")
    place = w.pick(*[f"int({e.value(w, 0)}) % {length}"] * 3, w.rng.randrange(-1, length))
    w.scope.constants.append(spelled(f"{name}[{place}]", item))

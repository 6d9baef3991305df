"""The interpreter's core: it prepares each op once, and runs blocks and calls.

Preparing an op makes an *action*, a closure that holds all that is known before the program runs.
An op with regions runs as a generator. A call suspends its caller and is run by one loop, so that a
recursive program needs no Python stack.
"""

import inspect
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue

from ...compiler.externs import called_externs
from ...dialects.diagnostics import CompileError, Diagnostic, diagnose, runtime_prefix
from ...dialects.limits import MAX_CALL_DEPTH
from ...passes.analysis.globals import globals_of
from ...passes.analysis.signatures import functions
from ...support.recursion import raised_recursion_limit
from ..calling.symbols import resolve_externs


class Call(NamedTuple):
    """The request that a generator yields to have a function of the module run."""

    op: Operation
    callee: str
    arguments: Sequence[Any]


Running = Generator[Call, Sequence[Any], Sequence[Any]]
"""Code in progress. It yields calls, is sent their results, and returns its own results."""

Action = Callable[..., Any]
"""A function that runs an op, given a `Frame` and the operands.

A plain function returns the op's one result. A generator function is `Running`, and returns all.
"""

Preparer = Callable[[Any, "Machine"], Action]
P = TypeVar("P", bound=Preparer)

_PREPARERS: dict[str, Preparer] = {}
"""The function that prepares each op. The key is a name, for the reasons in `analysis.kinds`."""


def runs(*ops: type[Operation] | str) -> Callable[[P], P]:
    """Registers a function that makes the `Action` for some ops.

    An op is given by its class or, if that is not at hand, by its name.
    """

    def register(preparer: P) -> P:
        _PREPARERS.update({op if isinstance(op, str) else op.name: preparer for op in ops})
        return preparer

    return register


def error_at(op: Operation, kind: type[Exception], message: str) -> Exception:
    """Returns an exception whose message starts with the op's position, as in compiled code."""
    return kind(runtime_prefix(op) + message)


@dataclass
class Frame:
    """The state of one call of a function. Its tables are keyed by the `id` of a value or op."""

    values: dict[int, Any]
    kept: dict[int, object]
    """The memory that handles may point into. It lasts until the outermost call returns."""
    storage: dict[int, Any] = field(default_factory=dict)
    """The storage that each op keeps for this call of its function, or for this worker."""
    entries: dict[int, int] = field(default_factory=dict)
    """How many blocks each running op has entered. For a loop, that counts its iterations."""


class _Step(NamedTuple):
    """A prepared op. It and its values are named by their `id`s."""

    op: int
    action: Action
    operands: Sequence[int]
    results: Sequence[int]
    suspends: bool
    """Whether the action is a generator function."""


def _slots(values: Sequence[SSAValue]) -> list[int]:
    return [id(value) for value in values]


@dataclass
class Body:
    """A block, ready to run."""

    owner: int
    arguments: Sequence[int]
    results: Sequence[int]
    steps: list[_Step] = field(default_factory=list)

    def run(self, frame: Frame, arguments: Sequence[Any] = ()) -> Running:
        """Runs the block, and returns the operands of its terminator."""
        values, entries = frame.values, frame.entries
        entries[self.owner] = entries.get(self.owner, 0) + 1
        values.update(zip(self.arguments, arguments, strict=True))
        for op, action, operands, results, suspends in self.steps:
            outcome = action(frame, *[values[slot] for slot in operands])
            if suspends:
                entries[op] = 0
                values.update(zip(results, (yield from outcome), strict=True))
            elif results:
                values[results[0]] = outcome
        return [values[slot] for slot in self.results]

    def evaluate(self, frame: Frame, arguments: Sequence[Any]) -> Sequence[Any]:
        """Runs a block that makes no call and waits for no thread."""
        try:
            request = next(self.run(frame, arguments))
        except StopIteration as finished:
            return finished.value
        raise AssertionError(f"a pure block has asked for {request}")


@dataclass
class Graph:
    """A region of blocks that branch to one another, ready to run. The first is the entry."""

    blocks: dict[Block, Body]

    def run(self, frame: Frame, arguments: Sequence[Any] = ()) -> Running:
        block = next(iter(self.blocks))
        while True:
            arguments = yield from self.blocks[block].run(frame, arguments)
            assert block.last_op is not None
            match list(block.last_op.successors):
                case [target]:
                    block = target
                case [then, otherwise]:
                    cond, *passed = arguments
                    if cond:
                        block, arguments = then, passed[: len(then.args)]
                    else:
                        block, arguments = otherwise, passed[len(then.args) :]
                case _:
                    return arguments


class Machine:
    """A module whose functions are prepared. Making one reports each op that cannot be run."""

    def __init__(self, module: ModuleOp, libraries: Sequence[str]):
        self.functions = functions(module)
        self.externs = resolve_externs(called_externs(module), libraries)
        self.globals = globals_of(module)
        self.storage: dict[str, Any] = {}
        """The buffer of each global that the program uses."""
        self._diagnostics: list[Diagnostic] = []
        self._bodies = {
            name: self.prepare_region(function.body)
            for name, function in self.functions.items()
            if function.body.blocks
        }
        if self._diagnostics:
            raise CompileError(*self._diagnostics)

    def prepare_region(self, region: Region) -> Body | Graph:
        blocks = {block: self.prepare(block) for block in region.blocks}
        return Graph(blocks) if len(blocks) > 1 else blocks[region.block]

    def prepare(self, block: Block, until: Operation | None = None) -> Body:
        """Prepares a block up to `until` or its terminator, whose operands are the results."""
        ops = list(block.ops)
        end = until or ops[-1]
        body = Body(id(block.parent_op()), _slots(block.args), _slots(end.operands))
        for op in ops[: ops.index(end)]:
            try:
                action = _PREPARERS.get(op.name, _refuse)(op, self)
            except CompileError as error:
                self._diagnostics += error.diagnostics
                continue
            suspends = inspect.isgeneratorfunction(action)
            step = _Step(id(op), action, _slots(op.operands), _slots(op.results), suspends)
            body.steps.append(step)
        return body

    def call(self, name: str, arguments: Sequence[Any], kept: dict[int, object]) -> Sequence[Any]:
        """Runs a function and all that it calls. The results may point into what is `kept`."""
        stack, reply = [self._bodies[name].run(Frame({}, kept), arguments)], None
        with raised_recursion_limit():
            while True:
                try:
                    call = stack[-1].send(reply)  # pyright: ignore[reportArgumentType]
                except StopIteration as returned:
                    stack.pop()
                    if not stack:
                        return returned.value
                    reply = returned.value
                    continue
                if len(stack) >= MAX_CALL_DEPTH:
                    limit = f"more than {MAX_CALL_DEPTH} calls are in progress"
                    raise error_at(call.op, RecursionError, limit)
                stack.append(self._bodies[call.callee].run(Frame({}, kept), call.arguments))
                reply = None


def _refuse(op: Operation, machine: Machine) -> Action:
    raise CompileError(diagnose(op, "this op cannot be interpreted"))

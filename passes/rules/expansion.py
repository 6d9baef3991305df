"""The driver of rules: it matches, inserts, keeps source locations, and blames a rule by name.

A rule sees only `Expr`s. Each op that it emits is expanded in turn before the rule sees its value,
so the new ops are inserted once and never replaced.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint
from xdsl.utils.exceptions import VerifyException

from ...dialects import tir
from ...dialects.diagnostics import CompileError
from ...dialects.expr import Expr, const, emitting
from ...dialects.tir.calls import UserCallOp
from ...dialects.upstream.shortcuts import walk
from ...dialects.verifier import reword

MAX_DEPTH = 50
"""How deeply rules may be applied to one another's results. The built-in ones need four."""


def intrinsic_name(op: Operation) -> str:
    """Returns the name under which the rules for `op` are registered, such as `exp`."""
    return op.callee.data if isinstance(op, UserCallOp) else op.name.removeprefix("tir.")


class Call(Expr):
    """What a rule receives: an op, seen as a call. Returning it declines."""

    def __init__(self, op: Operation, target: str):
        self.op, self.target = op, target
        self.name = intrinsic_name(op)
        self.args = [Expr(operand) for operand in op.operands]
        if op.results:
            super().__init__(op.results[0])

    @property
    def dtype(self) -> str:
        return super().dtype if self.op.results else "void"


@dataclass(frozen=True)
class Rule:
    """A function that expands an op, with the name that errors call it by."""

    name: str
    function: Callable[[Call], object]
    built_in: bool = False
    """Whether the rule is the compiler's own. Only what a user's rule emits is verified."""
    gives_way: bool = False
    """Whether any user's rule for the same intrinsic comes first, and needs no `override`."""


Lookup = Callable[[Operation], Sequence[Rule]]
"""A function that returns the rules to try on an op, in order."""


class Expansion:
    """Collects the ops that will replace `origin`. Rules emit their ops into it."""

    def __init__(self, origin: Operation, lookup: Lookup, target: str = ""):
        self.ops: list[Operation] = []
        self._origin, self._lookup, self._target = origin, lookup, target
        self._active: list[Rule] = []
        self._constants: dict[Attribute, Operation] = {}

    def __call__(self, op: Operation, /) -> Sequence[SSAValue]:
        """Takes an op that a rule emits, and returns its results, after expanding it in turn."""
        op.location = self._origin.location
        if isinstance(op, tir.ConstantOp):
            first = self._constants.setdefault(op.value, op)
            if first is not op:
                return first.results
        elif self._active and not self._active[-1].built_in:
            self._verify(op)
        if (results := self.expand(op)) is not None:
            op.drop_all_references()
            return results
        self.ops.append(op)
        return op.results

    def expand(self, op: Operation) -> Sequence[SSAValue] | None:
        """Returns the results of the first rule that accepts `op`, or None if all decline."""
        for rule in self._lookup(op):
            call, before = Call(op, self._target), len(self.ops)
            if (result := self._run(rule, call)) is not call:
                return [result.value] if op.results else []
            # The rule declined, so whatever it emitted first is discarded.
            while len(self.ops) > before:
                self.ops.pop().drop_all_references()
                self._constants.clear()
        return None

    def _run(self, rule: Rule, call: Call) -> Expr:
        """Runs one rule, and reports any exception or wrong result as that rule's fault."""
        if len(self._active) >= MAX_DEPTH:
            cycle = dict.fromkeys(active.name for active in self._active[MAX_DEPTH // 2 :])
            raise self._blame(rule, f"never ends: it leads back to {' and '.join(cycle)}")
        self._active.append(rule)
        try:
            with emitting(self):
                result = rule.function(call)
                if isinstance(result, int | float) and call.op.results:
                    result = const(result, call.type)
        except CompileError:
            raise
        except Exception as error:
            raise self._blame(rule, f"raised {type(error).__name__}: {error}") from error
        finally:
            self._active.pop()
        if not isinstance(result, Expr):
            returned = "nothing" if result is None else f"a {type(result).__name__}"
            raise self._blame(rule, f"returned {returned}; return an Expr, or the call to decline")
        if result is not call and call.op.results and result.type != call.type:
            raise self._blame(rule, f"returned {result.type}, but the call gives {call.type}")
        if result is not call and not rule.built_in:
            self._require_available(rule, result.value)
        return result

    def _require_available(self, rule: Rule, value: SSAValue) -> None:
        """Blames `rule` unless `value` will be defined where the new ops are inserted."""
        source = value.owner
        if any(source is new for new in self.ops):
            return
        block = source if isinstance(source, Block) else source.parent
        # The calls being expanded are about to go, and the inner ones are in no block.
        if source is self._origin or block is None:
            raise self._blame(rule, "uses the call that it replaces; build on call.args")
        if block.parent is None or not block.parent.is_ancestor(self._origin):
            raise self._blame(rule, "uses an Expr that it kept from another call")

    def _verify(self, op: Operation) -> None:
        rule = self._active[-1]
        if any(not block.ops for region in op.regions for block in region.blocks):
            raise self._blame(rule, f"builds the body of {op.name}, which only a pass can do")
        for operand in op.operands:
            self._require_available(rule, operand)
        try:
            op.verify_()
        except VerifyException as error:
            raise self._blame(rule, f"built an invalid {op.name}: {reword(error)}") from None

    def _blame(self, rule: Rule, fault: str) -> CompileError:
        return CompileError.at(self._origin, f"the rule {rule.name} {fault}")


class ExpandByRules(RewritePattern):
    """Replaces each op that a rule accepts by that rule's expansion."""

    def __init__(self, lookup: Lookup, target: str = ""):
        self.lookup, self.target = lookup, target

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not self.lookup(op):
            return
        expansion = Expansion(op, self.lookup, self.target)
        if (results := expansion.expand(op)) is not None:
            replace(op, expansion.ops, results, rewriter)


def replace(
    op: Operation, ops: Sequence[Operation], results: Sequence[SSAValue], rewriter: PatternRewriter
) -> None:
    """Inserts `ops` before `op`, and replaces `op` by `results`."""
    # Inserting first keeps `replace` from naming every new value after the old one.
    rewriter.insert(ops, InsertPoint.before(op))
    rewriter.replace(op, [], results)


def rewrite_once(module: ModuleOp, pattern: RewritePattern) -> None:
    """Offers each op to `pattern` in program order, and none that it creates.

    xDSL's walker would spend longer on each op than a pattern takes to decline it.
    """
    rewriter = PatternRewriter(InsertPoint.at_end(module.body.block))
    for op in list(walk(module)):
        if op.parent is not None:
            pattern.match_and_rewrite(op, rewriter)

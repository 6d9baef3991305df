"""Liveness of tensors: which ops need a tensor's elements, and after which nothing does.

A reshape has the elements of its operand, so a use of it counts as a use of its *root*: the tensor
that the chain of reshapes starts from. Asking for an extent needs no elements, and is no use.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue

from ....dialects import tir
from ....dialects.types import is_tensor
from ....dialects.upstream.shortcuts import walk
from ...analysis.lifetimes import home_of

_RUN_ONE_REGION_ONCE = (scf.IfOp, scf.ExecuteRegionOp, tir.IfThenElseOp)


class Uses:
    """The uses of all the tensors of a module. It must be made again if ops are moved."""

    def __init__(self, module: ModuleOp):
        self.ops = list(walk(module))
        self.position = {op: number for number, op in enumerate(self.ops)}
        """The place of each op in the text, where an op comes before those inside it."""
        self._roots: dict[SSAValue, SSAValue] = {}
        self._users: dict[SSAValue, list[Operation]] = defaultdict(list)
        self._inside: dict[Operation, dict[SSAValue, list[Operation]]] = defaultdict(dict)
        self._last: dict[SSAValue, dict[Block, Operation]] = defaultdict(dict)
        """For each root, the last op of each block that uses it or holds an op that does."""
        self._live_in: dict[tuple[SSAValue, Region], set[Block]] = {}
        for op in self.ops:
            if not isinstance(op, tir.TensorDimOp | tir.TensorReshapeOp):
                for operand in op.operands:
                    if is_tensor(operand.type):
                        self._record(self.root(operand), op)

    def _record(self, root: SSAValue, user: Operation) -> None:
        self._users[root].append(user)
        op, home = user, home_of(root).parent
        while (block := op.parent) is not None:
            self._last[root][block] = op
            if block.parent is home or (op := block.parent_op()) is None:
                break
            self._inside[op].setdefault(root, []).append(user)

    def root(self, tensor: SSAValue) -> SSAValue:
        """Returns the tensor of which this one is a reshape, or else this one."""
        chain: list[SSAValue] = []
        while tensor not in self._roots and isinstance(tensor.owner, tir.TensorReshapeOp):
            chain.append(tensor)
            tensor = tensor.owner.tensor
        root = self._roots.get(tensor, tensor)
        self._roots.update(dict.fromkeys(chain, root))
        return root

    def users(self, root: SSAValue) -> Sequence[Operation]:
        """Returns the ops that use a root, in order."""
        return self._users.get(root, ())

    def inside(self, op: Operation) -> Mapping[SSAValue, Sequence[Operation]]:
        """Returns the roots from outside `op` that its regions use, with the ops that use each."""
        return self._inside.get(op, {})

    def last_beside(self, root: SSAValue, user: Operation) -> Operation:
        """Returns the last op that uses a root, or holds one that does, in the block of a user."""
        assert user.parent is not None
        return self._last[root][user.parent]

    def end(self, op: Operation) -> int:
        """Returns the position of the last op inside `op`, or its own if there is none."""
        while blocks := [region.last_block for region in op.regions if region.last_block]:
            assert blocks[-1].last_op is not None
            op = blocks[-1].last_op
        return self.position[op]

    def last_needed(self, root: SSAValue) -> int:
        """Returns a position after which no op runs that needs a root, or -1 if none ever does."""
        home, last = home_of(root), self._last.get(root, {})
        if any(block.parent is home.parent and block is not home for block in last):
            around = home.parent_op()  # Blocks need not run in the order of the text.
            assert around is not None
            return self.end(around)
        return self.end(last[home]) if last else -1

    def dies_at(self, root: SSAValue, user: Operation) -> bool:
        """Returns whether no path from one of a root's users leads to a use of it."""
        op, home = user, home_of(root).parent
        while True:
            block = op.parent
            assert block is not None
            if self._last[root][block] is not op or self._is_live_after(root, block):
                return False
            if block.parent is home:
                return True
            if not isinstance(op := block.parent_op(), _RUN_ONE_REGION_ONCE):
                return False

    def _is_live_after(self, root: SSAValue, block: Block) -> bool:
        """Returns whether a block may branch, within its region, to a use of a root."""
        region, end = block.parent, block.last_op
        if region is None or end is None or not end.successors:
            return False
        if (live := self._live_in.get((root, region))) is None:
            live = self._live_in[root, region] = set()
            home, pending = home_of(root), [x for x in self._last[root] if x.parent is region]
            while pending:
                if (using := pending.pop()) is not home and using not in live:
                    live.add(using)
                    pending += using.predecessors()
        return not live.isdisjoint(end.successors)

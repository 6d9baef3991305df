"""The dominator tree of a region, by the iterative method of Cooper, Harvey and Kennedy.

xDSL's `DominanceInfo` keeps a set of dominators for each block, which is quadratic.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from xdsl.ir import Block, Region


def _successors(block: Block) -> Sequence[Block]:
    last = block.last_op
    return [] if last is None else [b for b in last.successors if b.parent is block.parent]


def reverse_postorder(region: Region) -> list[Block]:
    """The blocks that can be reached, each after all that dominate it."""
    if region.first_block is None:
        return []
    finished: list[Block] = []
    seen, stack = (
        {region.first_block},
        [(region.first_block, iter(_successors(region.first_block)))],
    )
    while stack:
        block, successors = stack[-1]
        if (successor := next((b for b in successors if b not in seen), None)) is None:
            finished.append(block)
            stack.pop()
        else:
            seen.add(successor)
            stack.append((successor, iter(_successors(successor))))
    return finished[::-1]


def _immediate_dominators(order: Sequence[Block]) -> dict[Block, Block]:
    rank = {block: position for position, block in enumerate(order)}
    predecessors: dict[Block, list[Block]] = defaultdict(list)
    for block in order:
        for successor in _successors(block):
            predecessors[successor].append(block)
    dominator = {order[0]: order[0]}
    changed = True
    while changed:
        changed = False
        for block in order[1:]:
            common, *others = (b for b in predecessors[block] if b in dominator)
            for other in others:
                while common is not other:
                    if rank[common] > rank[other]:
                        common = dominator[common]
                    else:
                        other = dominator[other]
            changed |= dominator.get(block) is not common
            dominator[block] = common
    return dominator


def walk_dominator_tree(region: Region) -> Iterator[tuple[Block, list[Block]]]:
    """Each block in preorder, with the blocks whose subtrees ended just before it.

    A block that cannot be reached counts as dominated by the block written before it.
    """
    order = reverse_postorder(region)
    if not order:
        return
    dominator = _immediate_dominators(order)
    children: dict[Block, list[Block]] = defaultdict(list)
    for block in region.blocks:
        if block.prev_block is not None:
            children[dominator.get(block, block.prev_block)].append(block)
    path: list[Block] = []
    stack = [(order[0], 0)]
    while stack:
        block, depth = stack.pop()
        yield block, path[depth:]
        path[depth:] = [block]
        stack.extend((child, depth + 1) for child in reversed(children[block]))

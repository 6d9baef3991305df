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
    """Returns the blocks that can be reached, each after all the blocks that dominate it."""
    if region.first_block is None:
        return []
    finished: list[Block] = []
    seen = {region.first_block}
    stack = [(region.first_block, iter(_successors(region.first_block)))]
    while stack:
        block, successors = stack[-1]
        successor = next(successors, None)
        if successor is None:
            finished.append(block)
            stack.pop()
        elif successor not in seen:
            seen.add(successor)
            stack.append((successor, iter(_successors(successor))))
    return finished[::-1]


def _immediate_dominators(order: Sequence[Block]) -> dict[Block, Block]:
    """Maps each block to its immediate dominator, given the blocks in reverse postorder."""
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
    """Yields each block in preorder, with the blocks whose subtrees ended just before it.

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

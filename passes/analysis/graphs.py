"""Reachability in a directed graph, to which most of the analyses of whole modules reduce."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(starts: Iterable[T], links: Mapping[T, Iterable[T]]) -> set[T]:
    """Returns `starts`, and every node to which a path of `links` leads from one of them."""
    found, pending = set[T](), list(starts)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += links.get(node, ())
    return found

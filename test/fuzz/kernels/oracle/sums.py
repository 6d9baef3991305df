"""Follows float products and sums, to tell where a kernel may fuse them or change their order.

A float is known by its identity, so a product is recognised in whichever variable it travels.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import floats
from .record import Allowed, Record
from .values import is_float


class Sums:
    def __init__(self, record: Record):
        self._record = record
        self._factors: dict[int, tuple[Any, Any, Any]] = {}
        """For each product: itself, which keeps its identity taken, and its two factors."""
        self._chains: dict[int, tuple[Any, list[tuple[Any, Any]]]] = {}
        """For each total of a parallel loop: itself, and the total and term of each addition."""
        self._chain_at: dict[int, list[tuple[Any, Any]]] = {}
        """The additions that led to the element at an address."""

    def product(self, result: Any, a: Any, b: Any) -> Any:
        self._factors[id(result)] = result, a, b
        return result

    def running(
        self, site: int, result: Any, operands: Sequence[Any], position: int, is_difference: bool
    ) -> Any:
        """Adds to a running sum, which may round once if the term at `position` is a product."""
        kind, term, total = type(result), operands[position], operands[1 - position]
        if id(term) not in self._factors or np.dtype(type(term)) != np.dtype(kind):
            return result
        _, a, b = self._factors[id(term)]
        a, total = kind(a), kind(total)
        if is_difference:
            a, total = (-a, total) if position else (a, -total)
        once = floats.fused(a, b, total, kind)
        if repr(once) != repr(result) and self._record.differs(Allowed.FUSED, site):
            return once
        return result

    def in_parallel(self, result: Any, total: Any, term: Any) -> None:
        _, chain = self._chains.get(id(total), (None, []))
        chain.append((total, term))
        self._chains[id(result)] = result, chain

    def stored(self, array: np.ndarray, index: Any, value: Any) -> None:
        if id(value) in self._chains:
            self._chain_at[_address(array, index)] = self._chains[id(value)][1]
        elif self._chain_at:
            self._chain_at.pop(_address(array, index), None)

    def loaded(self, container: Any, index: Any, item: Any) -> None:
        may_be_total = self._chain_at and isinstance(container, np.ndarray)
        if may_be_total and (chain := self._chain_at.get(_address(container, index))):
            self._chains[id(item)] = item, chain

    def finish(self) -> None:
        """Notes whether any sum under a parallel loop depends on its order."""
        for chain in {id(chain): chain for _, chain in self._chains.values()}.values():
            if len(chain) > 1:
                kinds = {type(total) for total, _ in chain[1:] if is_float(total)} or {float}
                narrowest = min(kinds, key=lambda kind: np.finfo(kind).bits)
                self._require_exact([chain[0][0], *(term for _, term in chain)], narrowest)

    def any_order(self, site: int, total: Any, terms: Sequence[Any]) -> Any:
        """The result of a sum, which is known only if no order of adding the terms rounds."""
        self._require_exact(terms, type(total))
        return total if any(terms) else self.either_zero(site, total)

    def either_zero(self, site: int, x: Any) -> Any:
        return -x if x == 0 and self._record.differs(Allowed.SIGN, site) else x

    def _require_exact(self, terms: Sequence[Any], kind: type) -> None:
        products = (self._factors[id(x)] for x in terms if id(x) in self._factors)
        are_exact = all(floats.is_exact_product(a, b, product) for product, a, b in products)
        numbers = [x if is_float(x) else int(getattr(x, "value", x)) for x in terms]
        if not (are_exact and floats.sums_exactly(numbers, kind)):
            self._record.unspecified = Allowed.ANY_ORDER


def _address(array: np.ndarray, index: Any) -> int:
    indices = index if isinstance(index, tuple) else [index]
    axes = zip(indices, array.shape, array.strides, strict=True)
    return array.ctypes.data + sum(int(i) % extent * stride for i, extent, stride in axes)

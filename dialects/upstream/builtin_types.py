"""Reads memref types and affine maps as MLIR does.

memref<4xf32, affine_map<(i) -> (i)>, 0>     is memref<4xf32>: both parts are the defaults
affine_map<(i)[n] -> (i * n + i mod n)>      is semi-affine, which xDSL refuses
"""

from typing import Any

from xdsl.dialects.builtin import (
    AffineMapAttr,
    IntegerAttr,
    MemRefType,
    NoneAttr,
    UnrankedMemRefType,
)
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineExpr,
    AffineMap,
    AffineSet,
)
from xdsl.parser import Parser
from xdsl.parser.affine_parser import AffineParser
from xdsl.utils.exceptions import ParseError

from ..types import number

_KINDS = {
    "*": AffineBinaryOpKind.Mul,
    "ceildiv": AffineBinaryOpKind.CeilDiv,
    "floordiv": AffineBinaryOpKind.FloorDiv,
    "mod": AffineBinaryOpKind.Mod,
}


class SemiAffineParser(AffineParser):
    """Also reads products, quotients and remainders by expressions of symbols."""

    def _create_binop_expr(self, lhs: AffineExpr, rhs: AffineExpr, binop: Any) -> AffineExpr:
        try:
            return super()._create_binop_expr(lhs, rhs, binop)
        except NotImplementedError:
            if binop.text == "*" and rhs.used_dims():
                lhs, rhs = rhs, lhs
        if rhs.used_dims():
            message = f"'{binop.text}' needs a constant or symbols on its right, not a dimension"
            raise ParseError(binop.span, message)
        return AffineBinaryOpExpr(_KINDS[binop.text], lhs, rhs)


class BuiltinTypeParser(Parser):
    """A parser that drops a memref's default layout and memory space, and reads any affine map."""

    def _parse_memref_attrs(self) -> Any:
        type: Any = super()._parse_memref_attrs()
        space = type.memory_space
        if isinstance(space, IntegerAttr) and number(space) == 0:
            space = NoneAttr()
        if isinstance(type, UnrankedMemRefType):
            return UnrankedMemRefType(type.get_element_type(), space)
        layout, rank = type.layout, type.get_num_dims()
        if isinstance(layout, AffineMapAttr) and layout.data == AffineMap.identity(rank):
            layout = NoneAttr()
        if layout is type.layout and space is type.memory_space:
            return type
        return MemRefType(type.element_type, type.shape, layout, space)

    def parse_affine_map(self) -> AffineMap:
        return SemiAffineParser(self._parser_state).parse_affine_map()

    def parse_affine_set(self) -> AffineSet:
        return SemiAffineParser(self._parser_state).parse_affine_set()

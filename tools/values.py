"""Reads and shows arguments and results: literals, lists of them in brackets, and `.npy` files."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from xdsl.ir import Attribute

from ..dialects.literals import Literal, numpy_dtype
from ..dialects.types import element_type, handle, is_scalar, scalar_of, shape_of, string, ui64
from ..runtime.calling.abi import Array
from ..runtime.calling.arguments import from_array, to_bits

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\],]|[^\[\],"]+|"')


def split_list(text: str) -> list[str]:
    """Returns the items between the commas that stand outside all brackets and quotes."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += {"[": 1, "]": -1}.get(token, 0)
        if token == "," and depth == 0:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items] if text.strip() else []


def _read_list(text: str, type: Attribute, rank: int) -> tuple[list[int], list[Any]]:
    """Returns the shape of lists that are nested `rank` deep, and their elements in order."""
    if rank == 0:
        return [], [Literal.parse(text, element_type(type)).value]
    if not (text.startswith("[") and text.endswith("]")):
        raise ValueError(
            f"expected a list in brackets or a .npy file for {type}, got {text[:60]!r}"
        )
    rows = [_read_list(item, type, rank - 1) for item in split_list(text[1:-1])]
    if rows:
        inner = rows[0][0]
    else:  # An empty list takes its other extents from the type.
        extents = shape_of(type)
        inner = [n or 0 for n in extents[len(extents) - rank + 1 :]]
    if any(shape != inner for shape, _ in rows):
        raise ValueError("the rows of this list differ in length")
    return [len(rows), *inner], [x for _, elements in rows for x in elements]


def _load(path: str, type: Attribute) -> Array:
    try:
        with open(path, "rb") as file:
            array = np.lib.format.read_array(file)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, EOFError, MemoryError) as error:
        raise ValueError(f"{path} is not a .npy file of numbers: {error}") from None
    # NumPy saves bf16 as two raw bytes.
    is_bf16 = array.dtype == "V2" and scalar_of(type).dtype == "bfloat16"
    return array.view(numpy_dtype(scalar_of(type))) if is_bf16 else array


def read_value(text: str, type: Attribute) -> Any:
    """Returns the argument of `type` that `text` spells, or that the `.npy` file it names holds."""
    if type == string:
        return json.loads(text) if re.fullmatch(r'".*"', text) else text
    if type == handle:
        return Literal.parse(text, ui64).value
    if text.lower().endswith(".npy"):
        array = _load(text, type)
        if is_scalar(type) and array.dtype.name != scalar_of(type).dtype:
            raise ValueError(f"{text} holds {array.dtype.name}, but {type} is expected")
        return array
    if is_scalar(type):
        return Literal.parse(text, type).value
    shape, elements = _read_list(text.strip(), type, len(shape_of(type)))
    return to_bits(elements, scalar_of(type)).view(numpy_dtype(scalar_of(type))).reshape(shape)


def _nest(items: Sequence[str], shape: Sequence[int]) -> str:
    """Returns the items as nested lists of the given shape, in row-major order."""
    if not shape:
        return items[0]
    step = len(items) // max(1, shape[0])
    rows = (_nest(items[i * step : (i + 1) * step], shape[1:]) for i in range(shape[0]))
    return f"[{', '.join(rows)}]"


def show_value(value: Any, type: Attribute) -> str:
    """Returns text that `read_value` reads back. Two values are the same if their texts are."""
    if type == string:
        return json.dumps(value, ensure_ascii=False)
    if type == handle:
        return hex(value)
    if not isinstance(value, np.ndarray):
        return str(Literal(value, type))
    elements = from_array(value, scalar_of(type))
    return _nest([str(Literal(x, element_type(type))) for x in elements], value.shape)

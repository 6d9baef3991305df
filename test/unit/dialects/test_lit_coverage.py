"""The lit suite uses every op, and expects every message of the verifier."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from xdsl_tir.dialects.tir import Tir

ROOT = Path(__file__).parents[3]
TESTS = [p for p in (ROOT / "test" / "lit").rglob("*.mlir") if "Inputs" not in p.parts]
LINES = [line for path in TESTS for line in path.read_text().splitlines()]
SOURCES = [
    *sorted((ROOT / "dialects" / "tir").glob("*.py")),
    *sorted((ROOT / "dialects" / "upstream").glob("*.py")),
    *(ROOT / "dialects" / f"{name}.py" for name in ("traits", "types", "verifier")),
]

MESSAGE_ARGUMENT = {
    "Must": 0,
    "VerifyException": 0,
    "_scalar_or_vector": 0,
    "_verify_types": 0,
    "raise_error": 0,
    "report": 1,
    "verify_that": 1,
}
"""The functions that are given a message, and its place among their arguments."""

NOT_FROM_TEXT = {"it leaves its region"}
"""Mistakes that only IR built in Python can make, since the parser has no way to spell them."""


def _assigned(name: ast.Name, tree: ast.AST) -> ast.expr | None:
    """The value that `name` was last given, above its use."""
    values: list[ast.expr] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and node.lineno < name.lineno:
            pairs = [(node.targets[0], node.value)]
            if isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
                pairs = zip(node.targets[0].elts, node.value.elts, strict=True)
            values += [value for target, value in pairs if getattr(target, "id", "") == name.id]
    return max(values, key=lambda value: value.lineno, default=None)


def _template(node: ast.expr | None, tree: ast.AST) -> str:
    """The text of a message, with `{}` for each part that is known only at run time."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(_template(part, tree) for part in parts)
        case ast.BinOp(left, ast.Add(), right):
            return _template(left, tree) + _template(right, tree)
        case ast.Name():
            return _template(_assigned(node, tree), tree)
        case _:
            return "{}"


def messages(source: str) -> Iterator[str]:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            place = MESSAGE_ARGUMENT.get(ast.unparse(node.func).rpartition(".")[2])
            if place is not None and (text := _template(node.args[place], tree)) != "{}":
                yield text


def is_expected(message: str, lines: list[str]) -> bool:
    pattern = re.compile(".*".join(map(re.escape, message.split("{}"))))
    return any(pattern.search(line) for line in lines if re.search("expected-error|: error:", line))


def test_every_op_is_in_some_test():
    code = "\n".join(line for line in LINES if not line.lstrip().startswith("//"))
    used = set(re.findall(r"(?<!!)\btir\.\w+", code))
    assert not {op.name for op in Tir.operations} - used


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_every_message_is_expected_by_some_test(source: Path):
    wanted = set(messages(source.read_text())) - NOT_FROM_TEXT
    assert not {message for message in wanted if not is_expected(message, LINES)}


def test_the_search_finds_messages_and_notices_a_missing_test():
    source = """
def verify_(self):
    message = "{} is too {}"
    verify_that(fits, message, self.type, "wide")
    raise VerifyException(f"it lacks {what}")
"""
    assert set(messages(source)) == {"{} is too {}", "it lacks {}"}
    assert is_expected("{} is too {}", ["// expected-error {{i128 is too wide}}"])
    assert not is_expected("{} is too {}", ["// i128 is too wide", "// expected-error {{i128}}"])
    assert sum(len(list(messages(path.read_text()))) for path in SOURCES) > 100

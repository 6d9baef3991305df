"""Each source folder imports only those below it, and the package holds all of them."""

import ast
import importlib
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = ["support", "dialects", "passes", "lowering", "compiler", "runtime", "frontend", "tools"]


def imports(path):
    """The dotted name, from the root, of each thing that a file imports relatively."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = [*package[: len(package) + 1 - node.level], *filter(None, [node.module])]
            yield from (".".join([*base, alias.name]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom | ast.Import):
            assert "xdsl_tir" not in ast.unparse(node), f"{path} must import relatively"


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_those_below_it(layer):
    used = {name.split(".")[0] for path in (ROOT / layer).rglob("*.py") for name in imports(path)}
    assert layer in used
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_meanings_and_implementations_share_no_code():
    for folder in ("passes/rules", "lowering"):
        names = [name for path in (ROOT / folder).rglob("*.py") for name in imports(path)]
        assert not [name for name in names if name.startswith("dialects.tir.semantics")]
    names = [name for path in ROOT.glob("runtime/interpreter/*.py") for name in imports(path)]
    assert any(name.startswith("dialects.tir.semantics") for name in names)
    assert not [
        name for name in names if name.startswith(("lowering", "passes.rules.lower_intrin"))
    ]


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {p.parent.relative_to(ROOT) for x in LAYERS for p in (ROOT / x).rglob("*.py")}
    assert set(listed) == {".".join(["xdsl_tir", *folder.parts]) for folder in folders}


def test_the_dialect_and_passes_load_no_native_library(python):
    script = """
import sys, xdsl_tir.dialects.tir
from xdsl_tir.passes import *
print(sorted({"llvmlite", "tvm_ffi", "numpy"} & set(sys.modules)))
"""
    assert python(script) == "[]\n"


@pytest.mark.parametrize("layer", ["passes", "lowering", "runtime"])
def test_every_lazy_export_exists(layer):
    package = importlib.import_module(f"xdsl_tir.{layer}")
    assert all(hasattr(package, name) for name in package.__all__)
    assert not hasattr(package, "missing")

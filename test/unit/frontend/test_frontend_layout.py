"""The front end's folders form layers, and its package shows users the right names."""

import ast
import importlib
import inspect
from pathlib import Path

import pytest

from xdsl_tir import frontend as T

FOLDERS = ["values", "compute", "builtins", "numpy", "kernels"]


def folders_imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == 2:
            if node.module:
                yield node.module.partition(".")[0]
            else:
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_imports_only_those_before_it(folder):
    paths = list((Path(T.__file__).parent / folder).glob("*.py"))
    assert paths
    used = {name for path in paths for name in folders_imported_by(path)}
    assert used <= set(FOLDERS[: FOLDERS.index(folder)])


def test_compute_is_the_function_even_after_its_folder_is_imported():
    importlib.import_module("xdsl_tir.frontend.compute")
    tensors = importlib.import_module("xdsl_tir.frontend.compute.tensors")
    assert T.compute is tensors.compute


def test_a_star_import_gives_each_public_name_and_no_module():
    names = {}
    exec("from xdsl_tir.frontend import *", names)
    del names["__builtins__"]
    assert sorted(names) == sorted(T.__all__)
    assert {"atomic_add", "compute", "exp", "kernel", "parallel", "string", "sum"} <= set(names)
    assert not any(map(inspect.ismodule, names.values()))

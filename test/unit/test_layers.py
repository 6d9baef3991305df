"""The structure of the source: its layers, its back ends, and the paths that users rely on."""

import ast
import importlib
import re
import tomllib
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from xdsl_tir.lowering.backend import BACKENDS

ROOT = Path(__file__).parents[2]

LAYERS = {
    "": "support dialects passes lowering compiler runtime frontend tools",
    "passes": "analysis utils manager rules prepare cleanup safety loops arrays abi gpu cpu",
    "lowering": "llvm to_llvm cpu gpu cuda",
    "runtime": "calling device cuda interpreter",
    "frontend": "values compute builtins numpy kernels tvm_import",
}
"""The folders inside each folder. Each imports only those that come before it."""

ALLOWED_UPWARDS = {"passes.utils.marks"}
"""Analyses read the attributes that passes leave. That module imports no other of the passes."""

TOP = LAYERS[""].split()


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


FILES = {name_of(path): path for top in TOP for path in sorted((ROOT / top).rglob("*.py"))}
TREES = {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in FILES.items()}


def imports_of(module):
    """The modules that one imports, also inside functions and for the type checker."""
    package, found = FILES[module].relative_to(ROOT).parts[:-1], set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = [*package[: len(package) + 1 - node.level], *filter(None, [node.module])]
            for alias in node.names:
                submodule = ".".join([*base, alias.name])
                found.add(submodule if submodule in FILES else ".".join(base))
        elif isinstance(node, ast.ImportFrom | ast.Import):
            assert "xdsl_tir" not in ast.unparse(node), f"{module} must import relatively"
    return found


IMPORTS = {module: imports_of(module) for module in FILES}


def is_inside(module, folder):
    return f"{module}.".startswith(f"{folder}.")


@pytest.mark.parametrize("parent", LAYERS, ids=lambda parent: parent or "top")
def test_a_folder_imports_only_those_before_it(parent):
    folders = [f"{parent}.{name}".lstrip(".") for name in LAYERS[parent].split()]
    present = {name_of(path) for path in (ROOT / parent).glob("*/__init__.py")}
    assert present - {"benchmarks"} == set(folders)
    upwards = [
        (module, imported)
        for position, folder in enumerate(folders)
        for module in FILES
        if is_inside(module, folder)
        for imported in IMPORTS[module] - ALLOWED_UPWARDS
        if any(is_inside(imported, later) for later in folders[position + 1 :])
    ]
    assert not upwards


def test_every_module_of_the_passes_is_in_a_folder():
    assert [path.name for path in (ROOT / "passes").glob("*.py")] == ["__init__.py"]


def test_no_files_import_each_other_in_a_circle():
    TopologicalSorter(IMPORTS).prepare()
    with pytest.raises(CycleError):
        TopologicalSorter(IMPORTS | {"dialects.types": {"dialects.expr"}}).prepare()


def words_in_code(module):
    """The names and strings of a module, without its docstrings."""
    statements = {node.value for node in ast.walk(TREES[module]) if isinstance(node, ast.Expr)}
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Constant) and node not in statements:
            yield str(node.value)
        for field in ("id", "attr", "name", "module"):
            yield str(getattr(node, field, ""))


NAMING_CUDA = {
    "lowering.backend": "its row in the registry",
    "passes.rules": "imports its rules",
    "tools.universe": "lists its pass",
    "dialects.upstream.extensions": "lists its dialect",
    "dialects.upstream.nvvm": "is its dialect",
    "dialects.abi.ffi": "has DLPack's device types",
    "runtime.calling.dlpack": "takes DLPack's pinned host memory for the host's",
    "support.forks": "lists the packages that may be imported during a fork",
}
"""The shared modules whose code names CUDA, with the reason. None asks which target it has."""


def test_only_a_back_ends_own_files_know_of_it():
    assert [row.name for row in BACKENDS.values() if row.device] == ["cuda"]
    shared = [module for module in FILES if "cuda" not in module.split(".")]
    importers = {m for m in shared if any("cuda" in x.split(".") for x in IMPORTS[m])}
    assert importers == {"passes.rules"}
    vendor = re.compile("cuda|nvvm|ptx|nvidia|libdevice", re.IGNORECASE)
    assert {m for m in shared if any(map(vendor.search, words_in_code(m)))} == set(NAMING_CUDA)


def test_semantics_and_implementations_share_no_code():
    def imports_in(folder):
        return {x for module in FILES if is_inside(module, folder) for x in IMPORTS[module]}

    assert "dialects.tir.semantics" not in imports_in("passes.rules") | imports_in("lowering")
    interpreter = imports_in("runtime.interpreter")
    assert "dialects.tir.semantics" in interpreter
    compiling = {x for x in interpreter if x.startswith(("lowering", "passes.rules"))}
    assert compiling == {"passes.rules.users_rules"}


def test_passes_test_the_names_of_ops_in_one_module():
    def tests_a_name(node):
        if isinstance(node, ast.Compare):
            name, others = node.left, node.comparators
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "").endswith("swith"):
            name, others = node.func.value, node.args
        else:
            return False
        texts = (x.value for y in others for x in ast.walk(y) if isinstance(x, ast.Constant))
        is_an_op_name = any(re.match(r"[a-z]+\.", str(text)) for text in texts)
        return is_an_op_name and getattr(name, "attr", "") == "name"

    modules = (x for x in FILES if x.startswith(("passes", "lowering", "runtime", "frontend")))
    found = [module for module in modules if any(map(tests_a_name, ast.walk(TREES[module])))]
    assert found == ["passes.analysis.kinds"]


def test_no_module_only_forwards_names():
    def defines_something(module):
        return any(not isinstance(x, ast.Import | ast.ImportFrom | ast.Expr) for x in module.body)

    plain = (module for module, path in FILES.items() if path.name != "__init__.py")
    assert not [module for module in plain if not defines_something(TREES[module])]


def test_the_unit_tests_have_the_folders_of_the_source():
    tests = ROOT / "test" / "unit"
    folders = {path.parent.relative_to(tests) for path in tests.rglob("test_*.py")}
    assert {folder for folder in folders if not (ROOT / folder).is_dir()} == {Path("fuzzers")}


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    packages = {f"xdsl_tir.{name_of(path.with_name('__init__.py'))}" for path in FILES.values()}
    assert set(listed) == packages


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


RELEASED = {
    "runtime": "build interpret CompiledModule InterpretedModule CompileError register_func",
    "runtime.module": "unpickle",
    "frontend": "kernel Kernel from_tvm compute register_func register_intrin_rule",
    "passes": "LowerIntrin LowerTVMBuiltin ApplyIntrinRules rule_float_suffix",
    "passes.rules": "rule",
    "lowering": "TirPipeline ConvertTirToLLVM",
    "dialects.tir": "Tir AddOp HandleType StringType FragmentType",
    "dialects.types": "ui8 index handle string",
    "dialects.traits": "Arity Vectorizable Effect",
    "dialects.literals": "Literal",
    "dialects.target": "Target",
    "dialects.parsing": "parse make_context",
    "dialects.printing": "to_text",
    "dialects.verifier": "verify",
    "dialects.diagnostics": "CompileError Diagnostic Position",
    "dialects.expr": "Expr inserting const select",
    "dialects.builder": "extent load store for_each reduce loop repeat_while when branch",
}
"""The modules that docs/api.md shows or that pickles name, with some names of each."""


def test_the_released_import_paths_stay():
    for module, names in RELEASED.items():
        imported = importlib.import_module(f"xdsl_tir.{module}")
        assert [name for name in names.split() if not hasattr(imported, name)] == [], module

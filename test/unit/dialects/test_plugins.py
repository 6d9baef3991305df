"""The dialects and passes of other packages are found when first needed, and only then."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from xdsl_tir.dialects import plugins
from xdsl_tir.dialects.diagnostics import CompileError
from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.runtime import build, interpret
from xdsl_tir.tools.pass_flags import EveryPass, make_passes

EXAMPLE = Path(__file__).parents[3] / "examples" / "embedding"
FIR = EXAMPLE / "lit" / "fir.mlir"

PAINT = """
from xdsl.ir import Dialect, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.universe import Universe

@irdl_attr_definition
class Colour(ParametrizedAttribute, TypeAttribute):
    name = "paint.colour"

@irdl_attr_definition
class Wet(ParametrizedAttribute):
    name = "paint.wet"

UNIVERSE = Universe(all_dialects={"paint": lambda: Dialect("paint", [], [Colour, Wet])})
"""

WET = "func.func @f() attributes {a = #paint.wet} { func.return }"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Returns a function that installs a plug-in in `tmp_path`: a module's text, or the example."""
    modules = set(sys.modules)

    def install(name, text=None):
        if text is None:
            shutil.copytree(EXAMPLE / name, tmp_path / name)
            project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
            target = project["entry-points"]["xdsl.universe"][name]
        else:
            (tmp_path / f"{name}.py").write_text(text)
            target = f"{name}:UNIVERSE"
        (info := tmp_path / f"{name}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[xdsl.universe]\n{name} = {target}\n")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        plugins._installed.cache_clear()

    yield install
    plugins._installed.cache_clear()
    for name in set(sys.modules) - modules:
        if str(tmp_path) in str(getattr(sys.modules[name], "__file__", "")):
            del sys.modules[name]


def test_a_plugins_op_is_parsed_lowered_and_run(install):
    install("xdsl_shader")
    module = parse(FIR.read_text())
    (lowering,) = make_passes(["lower-shader"], EveryPass())
    lowering.apply(make_context(), module)
    interpret(module)["blur"](np.float32([1, 2, 4]), np.float32([1, 10]), y := np.zeros(2, "f"))
    assert y.tolist() == [21, 42]


def test_an_op_that_is_not_lowered_says_what_to_do(install, engine):
    install("xdsl_shader")
    advice = r"fir.mlir:9:3: error: shader.fir: .* lower it first, .* its plug-in has lower-shader"
    with pytest.raises(CompileError, match=advice):
        engine(FIR)


def test_types_attributes_and_dialects_are_found_too(install):
    install("paint", PAINT)
    parse("func.func private @f(!paint.colour)")
    assert list(interpret(WET)) == ["f"]
    assert make_context().clone().get_dialect("paint").name == "paint"
    with pytest.raises(CompileError, match=r"brush\.stroke.* is not registered"):
        parse('"brush.stroke"() : () -> ()')


def test_a_context_may_still_be_given_the_dialect(install):
    install("xdsl_shader")
    from xdsl_shader import Shader

    (context := make_context()).load_dialect(Shader)
    assert "shader.fir" in str(parse(FIR.read_text(), context))


def test_what_needs_no_plugin_looks_for_none(monkeypatch):
    monkeypatch.setattr(plugins, "_installed", lambda: pytest.fail("it read the entry points"))
    make_passes(["cse,tir-simplify"], EveryPass())
    parse("%x = nvvm.read.ptx.sreg.tid.x : i32")
    text = "module { func.func @f(%x: f32) -> f32 { %r = math.exp %x : f32 return %r : f32 } }"
    assert build(text)["f"](0) == interpret(text)["f"](0) == 1


def universe(tables):
    return f"from xdsl.universe import Universe\nUNIVERSE = Universe({tables})"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import turpentine", "plug-in spilt (spilt:UNIVERSE): ModuleNotFoundError: No module"),
        ("UNIVERSE = {}", "plug-in spilt (spilt:UNIVERSE): TypeError: it must be a Universe"),
        (
            universe("all_dialects={'paint': lambda: 1 / 0}, all_passes={'paint': lambda: 1 / 0}"),
            "paint of the plug-in spilt: ZeroDivisionError: division by zero",
        ),
        (
            universe("all_dialects={'paint': lambda: None}, all_passes={'paint': lambda: None}"),
            "paint of the plug-in spilt: TypeError: its function must return that",
        ),
    ],
)
def test_a_broken_plugin_is_named(install, text, message):
    install("spilt", text)
    with pytest.raises(CompileError, match=f":1:1: error: (?!error).*{re.escape(message)}"):
        parse(WET)
    with pytest.raises(CompileError, match=re.escape(message)):
        make_passes(["paint"], EveryPass())


def test_a_broken_plugin_does_not_stop_the_others(install):
    install("broken", "import turpentine")
    install("paint", PAINT)
    assert "#paint.wet" in str(parse(WET))
    with pytest.raises(CompileError, match="cannot load the plug-in broken"):
        plugins.check_plugins()


def test_two_plugins_may_not_share_a_name(install):
    install("oil", PAINT)
    install("water", PAINT)
    for attempt in (lambda: parse(WET), plugins.check_plugins):
        with pytest.raises(CompileError, match="oil and water each define the dialect paint"):
            attempt()


def test_tir_run_checks_expectations_after_a_plugins_pass(install):
    install("xdsl_shader")
    command = [Path(sys.executable).with_name("tir-run"), FIR, "-p", "lower-shader"]
    done = subprocess.run([*command, "--expect", "--interpret"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_text_that_needs_a_plugin_is_not_cached(install, tmp_path, shared_cache):
    install("paint", PAINT)
    assert list(build(WET)) == ["f"]
    shutil.rmtree(tmp_path / "paint-1.dist-info")
    plugins._installed.cache_clear()
    with pytest.raises(CompileError, match=r"paint\.wet"):
        build(WET)


def test_tir_opt_names_a_broken_plugin(install, tool):
    install("spilt", "import turpentine")
    assert "error: cannot load the plug-in spilt" in tool("tir-opt", input="").stderr

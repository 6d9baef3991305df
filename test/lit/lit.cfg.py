# ruff: noqa: F821  (lit provides `config` and `lit_config`.)
import atexit
import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import lit.formats

here = Path(__file__).parent
sys.path.insert(0, str(here.parent))

from warm import INSTALLED, warm_commands  # noqa: E402

config.name = "xdsl-tir"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(here.parents[1] / "build" / "lit")
config.environment["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")
# The tests share the compiled runtime library, but take nothing from an earlier run.
config.environment["TIR_CACHE_DIR"] = cache = os.path.join(config.test_exec_root, "cache")
shutil.rmtree(cache, ignore_errors=True)

server = ExitStack()
atexit.register(server.close)
warm = server.enter_context(warm_commands(config.environment))
config.environment["PATH"] = os.pathsep.join([str(warm), str(INSTALLED), os.environ["PATH"]])
config.substitutions.append(("%python", str(warm / "python")))
config.substitutions.append(("%installed", str(INSTALLED)))
config.substitutions.append(("%fails", f"{sys.executable} -S {here / 'Inputs' / 'fails.py'}"))
config.substitutions.append(("%kernels", str(here.parents[1] / "benchmarks" / "kernels")))
# The test itself, without its comments and blank lines.
config.substitutions.append(("%source", "grep -v -e '^ *//' -e '^$' %s"))

if translate := shutil.which("mlir-translate-22"):
    config.available_features.add("mlir")
    config.substitutions.append(("%mlir-translate", translate))
elif os.environ.get("TIR_REQUIRE_MLIR"):
    lit_config.fatal("mlir-translate-22 is missing; install mlir-22-tools")

if shutil.which("nm"):
    config.available_features.add("nm")

config.available_features.add(os.uname().machine)

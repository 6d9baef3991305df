# ruff: noqa: F821  (lit provides `config`.)
import os
import sys
from pathlib import Path

import lit.formats

config.name = "xdsl-shader"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(Path(__file__).parents[1] / "build" / "lit")

# tir-opt, tir-run and filecheck are installed beside the Python that runs lit.
config.environment["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
config.environment |= {x: os.environ[x] for x in ("PYTHONPATH", "TIR_CACHE_DIR") if x in os.environ}

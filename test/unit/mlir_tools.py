"""Finds the tools of real MLIR, against which some tests compare."""

import os
import shutil

import pytest


def mlir_tool(name):
    if path := shutil.which(f"{name}-22"):
        return path
    assert not os.environ.get("TIR_REQUIRE_MLIR"), f"{name}-22 is not installed"
    pytest.skip(f"{name}-22 is not installed")

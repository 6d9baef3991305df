"""A build makes the cycle collector run seldom, and leaves its settings as they were."""

import gc

import pytest

from xdsl_tir.dialects.diagnostics import CompileError
from xdsl_tir.runtime import build
from xdsl_tir.support.garbage import collecting_seldom


def test_the_last_to_leave_restores_the_threshold():
    usual, first, second = gc.get_threshold(), collecting_seldom(), collecting_seldom()
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert gc.get_threshold()[0] > usual[0]
    assert gc.get_threshold() == usual


def test_a_build_that_fails_restores_the_threshold():
    usual = gc.get_threshold()
    with pytest.raises(CompileError):
        build("func.func @f( {")
    assert gc.get_threshold() == usual

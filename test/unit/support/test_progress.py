"""A long job shows its progress on a terminal, and nowhere else."""

import contextlib
import os
import pty
import select
import sys

import pytest

from xdsl_tir.lowering.llvm import native
from xdsl_tir.runtime import CompileError, build
from xdsl_tir.support import progress

SOURCE = "func.func @f(%x: f32) -> f32 { func.return %x : f32 }"


class Screen:
    def __init__(self, stack):
        self._reader, writer = pty.openpty()
        stack.callback(os.close, self._reader)
        self.stream, self.text = stack.enter_context(os.fdopen(writer, "w")), ""

    def wait_for(self, wanted):
        while wanted not in self.text:
            assert select.select([self._reader], [], [], 60)[0], self.text
            self.text += os.read(self._reader, 4096).decode()

    def everything(self):
        print("$", end="", file=self.stream, flush=True)
        self.wait_for("$")
        return self.text.removesuffix("$")


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_TICK_SECONDS", 0.01)
    with contextlib.ExitStack() as stack:
        yield Screen(stack)


def test_a_build_names_its_step_and_then_erases_the_line(screen, monkeypatch):
    def slow(*job, generate=native.generate, **options):
        screen.wait_for(" s: LLVM")
        return generate(*job, **options)

    monkeypatch.setattr(native, "generate", slow)
    with contextlib.redirect_stderr(screen.stream):
        assert build(SOURCE)["f"](2.0) == 2.0
    text = screen.everything()
    assert "xdsl-tir: compiling, " in text and text.endswith("\r\x1b[K") and "\n" not in text


def test_an_error_erases_the_line_and_a_name_stays_text(screen):
    with (
        contextlib.redirect_stderr(screen.stream),
        pytest.raises(CompileError),
        progress.showing_progress("importing"),
    ):
        for _ in progress.announced(["a\n\x07b", "c"], str):
            screen.wait_for(" s: ab (1 of 2)")
            raise CompileError("wrong")
    assert screen.everything().endswith("\r\x1b[K")


def test_a_short_job_shows_nothing(screen, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 600)
    with contextlib.redirect_stderr(screen.stream):
        build(SOURCE)
    assert screen.everything() == ""


def test_a_dumb_terminal_and_a_file_show_nothing(screen, monkeypatch, capsys):
    build(SOURCE)
    assert not sys.stderr.isatty() and capsys.readouterr().err == ""
    monkeypatch.setenv("TERM", "dumb")
    with contextlib.redirect_stderr(screen.stream):
        build(SOURCE)
    assert screen.everything() == ""

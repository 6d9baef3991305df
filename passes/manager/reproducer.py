"""Crash reproducers in MLIR's format: the input of a pipeline that failed, and that pipeline.

module { ... }
{-# external_resources: { mlir_reproducer: { pipeline: "builtin.module(...)", ... } } #-}
"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...dialects.abridged import Abridged
from ...dialects.diagnostics import CompileError, Diagnostic, PassError
from ...dialects.printing import to_abridged
from ...dialects.source import Source
from ...support.files import replacing
from .running import Pipeline
from .spelling import quoted, spell_pipeline

_SECTION = """
{{-#
  external_resources: {{
    mlir_reproducer: {{
      pipeline: {pipeline},
      disable_threading: false,
      verify_each: true
    }}
  }}
#-}}
"""

_PIPELINE = re.compile(r'\bmlir_reproducer\s*:\s*\{[^"}]*\bpipeline\s*:\s*"((?:\\.|[^"\\])*)"')


class ReproducerWriter:
    """An instrument that keeps the input of the first pass, and writes it out if any pass fails."""

    def __init__(self, path: str | os.PathLike[str], steps: Sequence[ModulePass]):
        self._path, self._pipeline = os.fspath(path), spell_pipeline(steps)
        self._input: Abridged | None = None

    @contextmanager
    def __call__(self, step: ModulePass, module: ModuleOp) -> Iterator[None]:
        if self._input is None:
            self._input = to_abridged(module, locations=True)
        try:
            yield
        except (CompileError, PassError):
            if not isinstance(step, Pipeline):
                print(f"note: the pass {step.name} failed; {self._write()}", file=sys.stderr)
            raise

    def _write(self) -> str:
        """Writes the file, and says how that went. A failure must not hide the pass's own."""
        assert self._input is not None
        try:
            with replacing(self._path) as new, new.open("w", encoding="utf-8") as file:
                file.writelines(self._input.pieces())
                file.write(_SECTION.format(pipeline=quoted(self._pipeline)))
        except OSError as error:
            return f"cannot write the reproducer {self._path}: {error.strerror}"
        return f"reproducer generated at `{self._path}`"


def pipeline_of(reproducer: Source) -> str:
    """Returns the pipeline that a reproducer holds, or raises `CompileError`."""
    if not (found := _PIPELINE.findall(reproducer.text)):
        why = "it has no pipeline to run; --mlir-pass-pipeline-crash-reproducer writes one"
        raise CompileError(Diagnostic(reproducer.name, why))
    return re.sub(r"\\([0-9A-Fa-f]{2}|.)", _unescaped, found[-1])


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[1]) == 2:
        return chr(int(escape[1], 16))
    return {"n": "\n", "t": "\t"}.get(escape[1], escape[1])

"""`tir-opt`: `xdsl-opt` with a flag for each pass, and with errors that point into the source."""

import argparse
import io
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from importlib.metadata import version
from typing import Any

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.printer import Printer
from xdsl.syntax_printer import SyntaxPrinter
from xdsl.utils.arg_spec import parse_spec
from xdsl.utils.exceptions import ArgSpecParseError, ShrinkException
from xdsl.xdsl_opt_main import xDSLOptMain

from ..dialects.diagnostics import CompileError, Diagnostic, PassError, position_of
from ..dialects.parsing import OWN_DIALECTS, parse
from ..dialects.plugins import check_plugins, offered
from ..dialects.printing import ElidingPrinter, ExactPrinter, to_dump
from ..dialects.source import Source
from ..dialects.verifier import verify
from ..lowering.backend import HOST_FORMS, device_forms
from ..passes.manager.reproducer import pipeline_of
from ..passes.manager.running import instrumented, run_passes, verify_after
from ..passes.manager.spelling import split_pipeline
from ..support.progress import showing_progress
from ..support.recursion import raised_recursion_limit
from ..support.timing import timed
from .console import LOAD_HELP, load_plugins, read_source, report, run_tool, write_output
from .expected_errors import check_expected, expected_severities
from .pass_flags import add_pass_flags, make_passes, with_explicit_options, with_two_dashes
from .tracing_flags import add_tracing_flags, tracing_of


def _compiled_forms() -> list[str]:
    """Returns the values of `-t` that ask for the code of a lowered module."""
    return [*HOST_FORMS, *device_forms()]


def _coloured(kind: Any) -> type[Printer]:
    return type(f"Coloured{kind.__name__}", (kind, SyntaxPrinter), {})


@contextmanager
def _foreign(what: str, module: ModuleOp | None = None) -> Iterator[None]:
    """xDSL's own frontends and targets raise anything at all on input that they do not expect."""
    try:
        yield
    except (CompileError, ShrinkException):
        raise
    except Exception as error:
        why = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CompileError(Diagnostic(position_of(module), f"{what} failed: {why}")) from None


class TirOpt(xDSLOptMain):
    """One run of `tir-opt`, for a list of command-line arguments."""

    version_format = f"tir-opt {version('xdsl-tir')}, on xDSL {{xdsl_version}}"

    def __init__(self, arguments: Sequence[str]):
        self._arguments = arguments
        check_plugins()
        try:
            super().__init__("Parses, verifies, transforms and prints MLIR with the tir dialect.")
        except ArgSpecParseError:
            raise CompileError("-t and -f each take a name, such as mlir") from None

    # Each of xDSL's own four methods would read the entry points again.

    def register_all_dialects(self) -> None:
        for name, load in (offered("all_dialects") | OWN_DIALECTS).items():
            self.ctx.register_dialect(name, load)

    def register_all_frontends(self) -> None:
        self.available_frontends |= offered("all_frontends")

    def register_all_passes(self) -> None:
        self.available_passes |= offered("all_passes")

    def register_all_targets(self) -> None:
        self.available_targets |= offered("all_targets")
        self.available_targets |= dict.fromkeys(_compiled_forms(), self.available_targets["llvm"])

    def register_all_arguments(self, arg_parser: argparse.ArgumentParser) -> None:
        super().register_all_arguments(arg_parser)
        arg_parser.usage = "%(prog)s [file] [--PASS[=OPTIONS] ...] [options]"
        arg_parser.allow_abbrev = False
        diagnostics = arg_parser.add_argument_group("diagnostics", conflict_handler="resolve")
        diagnostics.add_argument(
            "--verify-diagnostics",
            "--verify-diagnostics=all",
            action="store_const",
            const="all",
            help="succeed just if the diagnostics are those that comments such as "
            "`expected-error` and `expected-remark` describe",
        )
        diagnostics.add_argument(
            "--verify-diagnostics=only-expected",
            dest="verify_diagnostics",
            action="store_const",
            const="only-expected",
            help="the same, but ignore the diagnostics that no comment describes",
        )
        diagnostics.add_argument(
            "--remarks",
            action="store_true",
            help="say what is done to each loop, or why not, on standard error",
        )
        arg_parser.add_argument(
            "--load", action="append", default=[], metavar="FILE.py", help=LOAD_HELP
        )
        arg_parser.add_argument(
            "-g", dest="debug", action="store_true", help="give compiled code line tables"
        )
        for flag in ("print-debuginfo", "print-op-generic"):  # mlir-opt's names for xDSL's flags.
            name, summary = flag.replace("-", "_"), f"the same as --{flag}"
            arg_parser.add_argument(f"--mlir-{flag}", dest=name, action="store_true", help=summary)
        add_tracing_flags(arg_parser)
        with_help = bool({"-h", "--help"} & set(self._arguments))
        add_pass_flags(arg_parser, self.available_passes, with_help)
        # The base class calls `parse_args` itself, before it lets us see the list of passes.
        given = with_two_dashes(self._arguments, arg_parser)
        explicit = with_explicit_options(given, self.available_passes)
        parse_args = arg_parser.parse_args
        arg_parser.parse_args = lambda args: parse_args(explicit)  # pyright: ignore

    def setup_pipeline(self) -> None:
        self._passes = make_passes(self.args.pipeline, self.available_passes)
        self._tracing = tracing_of(self.args)

    def succeeds(self) -> bool:
        """Does what the arguments ask, and returns whether the exit status should be 0."""
        source = read_source(self.args.input_file)
        load_plugins(self.args.load)
        first = ["request-debug-info"] if self.args.debug else []
        if self.args.run_reproducer:
            first += split_pipeline(pipeline_of(source))
        self._passes[:0] = make_passes(first, self.available_passes)
        self._tracing.announce(self._passes, known=self.available_passes)
        with self._tracing.timed():
            return self._process_all(source)

    def _process_all(self, source: Source) -> bool:
        failed = False
        outputs: list[bytes] = []
        for chunk in source.chunks() if self.args.split_input_file else [source]:
            try:
                with self._progress(), chunk.quoted_in_errors(), raised_recursion_limit():
                    outputs.append(self._process(chunk))
            except CompileError as error:
                report(error)
                outputs.append(b"")
                failed = True
            except ShrinkException:
                print("Success, can shrink")
                return True
        if not failed or self.args.output_file is None:
            write_output(self.args.output_file, b"// -----\n".join(outputs))
        if self.args.shrink:
            print("Failure, can't shrink")
        return not (failed or self.args.shrink)

    def _progress(self) -> AbstractContextManager[None]:
        flags = self.args.time_passes, self.args.print_between_passes, self.args.remarks
        prints_meanwhile = self._tracing or any(flags)
        return nullcontext() if prints_meanwhile else showing_progress("working")

    def _process(self, source: Source) -> bytes:
        output, module, found = b"", None, list[Diagnostic]()
        try:
            with timed("Parser"):
                module = self._parse(source)
            with self._remarking(source, found):
                self._transform(module)
            output = self._emit(module)
        except PassError:
            if self.args.disable_verify:  # A pass may do anything with invalid input.
                verify(self._parse(source))
            raise
        except CompileError as error:
            if self.args.parsing_diagnostics and module is None:
                return f"{error}\n".encode()
            if not self.args.verify_diagnostics:
                raise
            found += error.diagnostics
        if self.args.verify_diagnostics:
            check_expected(source, found, self.args.verify_diagnostics == "only-expected")
        return output

    @contextmanager
    def _remarking(self, source: Source, found: list[Diagnostic]) -> Iterator[None]:
        """Prints the remarks of the passes inside, or adds them to those `found` for verifying.

        A test that expects a remark or a warning need not also ask for that kind with a flag.
        """
        wanted = {"remark", "warning"} if self.args.remarks else set[str]()
        if self.args.verify_diagnostics:
            wanted |= expected_severities(source) & {"remark", "warning"}
        if not wanted:
            yield
            return
        from ..compiler.verdicts import RemarkCollector

        collector = RemarkCollector()
        with collector.collecting():
            yield
        for remark in collector.remarks():
            if not self.args.verify_diagnostics:
                report(source.quote(remark.as_diagnostic()))
            elif "remark" in wanted or remark.severity == "warning":
                found.append(remark.as_diagnostic())

    def _parse(self, source: Source) -> ModuleOp:
        checked, implicit = not self.args.disable_verify, not self.args.no_implicit_module
        if parse_spec(self.args.frontend or "mlir").name == "mlir":
            return parse(source, self.ctx, verify=checked, implicit_module=implicit)
        with _foreign(f"the frontend {self.args.frontend}"):
            module = self.parse_chunk(io.BytesIO(str(source.abridged).encode()), self.args.frontend)
        assert module is not None
        return module

    def _transform(self, module: ModuleOp) -> None:
        verifiers = [] if self.args.disable_verify else [verify_after]
        with (
            self._tracing.watching(self._passes, partial(self._print, kind=ElidingPrinter)),
            instrumented(self._as_xdsl_opt_does, *verifiers),
        ):
            run_passes(self._passes, self.ctx, module)

    @contextmanager
    def _as_xdsl_opt_does(self, step: ModulePass, module: ModuleOp) -> Iterator[None]:
        """An instrument for xDSL's flags, which write to standard output about each given pass."""
        start = time.perf_counter()
        yield
        if not any(step is given for given in self._passes):
            return
        if self.args.time_passes:
            print(f"Pass {step.name} took {time.perf_counter() - start} seconds")
        if self.args.print_between_passes and step is not self._passes[-1]:
            print(f"IR after {step.name}:\n{to_dump(module)}")

    def _emit(self, module: ModuleOp) -> bytes:
        form = parse_spec(self.args.target).name
        if form in _compiled_forms():
            from ..lowering.output import generate

            return generate(module, form)
        with timed("Output"), _foreign(f"printing as {form}", module):
            text = self._print(module) if form == "mlir" else self.output_resulting_program(module)
        return text.encode()

    def _print(self, module: ModuleOp, kind: type[Printer] = ExactPrinter) -> str:
        stream = io.StringIO()
        printer = (_coloured(kind) if self.args.syntax_highlight else kind)(
            stream=stream,
            print_generic_format=self.args.print_op_generic,
            print_properties_as_attributes=self.args.print_no_properties,
            print_debuginfo=self.args.print_debuginfo,
        )
        printer.print_op(module)
        printer.print_metadata(self.ctx.loaded_dialects)
        stream.write("\n\n")
        return stream.getvalue()


def main() -> None:
    run_tool(lambda: TirOpt(sys.argv[1:]).succeeds())

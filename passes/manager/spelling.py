"""Writes and reads a list of passes in the spelling of mlir-opt's `--pass-pipeline`.

builtin.module(tir-simplify,lower-intrin{target="llvm -mcpu=znver3" fuse-fma=true})
"""

import re
from collections.abc import Sequence

from xdsl.passes import ModulePass

from ...dialects.diagnostics import CompileError
from .running import flattened

_BARE_WORD = re.compile(r"(?!true$|false$)[A-Za-z_][\w-]*", re.ASCII)

_STRING = r'"(?:\\.|[^"\\])*"'
_TOKEN = re.compile(
    rf"\s*(?:(?P<anchor>[\w.-]+)\s*\(|(?P<step>[\w-]+(?:\{{(?:{_STRING}|[^\"}}])*\}})?)|(?P<sign>\S))"
)

_OUTER_ANCHORS, _INNER_ANCHORS = ("builtin.module", "any"), ("func.func", "any")


def quoted(text: str) -> str:
    """Returns text as a string literal, which both MLIR's lexer and that of pipelines read."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n")
    return f'"{escaped}"'


def _spell_value(value: object) -> str:
    if isinstance(value, str):
        return value if _BARE_WORD.fullmatch(value) else quoted(value)
    return str(value).lower()


def _spell_pass(step: ModulePass) -> str:
    """Spells out every option, so that the text means the same if a default changes."""
    options = " ".join(
        name.replace("_", "-") + ("=" if values else "") + ",".join(map(_spell_value, values))
        for name, values in step.spec(include_default=True).parameters.items()
    )
    return f"{step.name}{{{options}}}" if options else step.name


def spell_pipeline(steps: Sequence[ModulePass]) -> str:
    """Returns one line that names each pass, those inside pipelines included, with its options."""
    return f"builtin.module({','.join(map(_spell_pass, flattened(steps)))})"


def split_pipeline(text: str) -> list[str]:
    """Returns the text of each pass in a pipeline, or raises `CompileError`.

    xDSL's passes all take a whole module, so those under `func.func(...)` run on the module too.
    """

    def refusal(why: str) -> CompileError:
        return CompileError(f"cannot read the pipeline {text!r}: {why}")

    tokens = _TOKEN.finditer(text)
    if (first := next(tokens, None)) is None or first["anchor"] not in _OUTER_ANCHORS:
        raise refusal("it must have the form builtin.module(pass,pass{option=value})")
    steps, depth = list[str](), 1
    for token in tokens:
        if depth == 0 or token["sign"] not in (None, ",", ")"):
            raise refusal(f"it has a stray {token[0].strip()!r}")
        if token["step"]:
            steps.append(re.sub(r"(?<=\{)\s+|\s+(?=\}$)", "", token["step"]))
        elif token["anchor"] in _INNER_ANCHORS:
            depth += 1
        elif token["anchor"]:
            raise refusal(f"passes can run on builtin.module or func.func, not {token['anchor']}")
        elif token["sign"] == ")":
            depth -= 1
    if depth:
        raise refusal("a ')' is missing")
    return steps

"""A dialect of two shading functions and a filter, which reaches native code through tir."""

from collections.abc import Callable
from typing import Any

from xdsl.universe import Universe

from xdsl_tir.dialects.parsing import make_context, parse

from .dialect import Shader
from .lowering import LowerShader

UNIVERSE = Universe(
    all_dialects={"shader": lambda: Shader}, all_passes={LowerShader.name: lambda: LowerShader}
)


def compile_shader(text: str, name: str) -> Callable[..., Any]:
    from xdsl_tir.runtime import build

    module = parse(text)
    LowerShader().apply(make_context(), module)
    return build(module)[name]

"""Prints passes.md, the reference of our passes, from their docstrings and the pipeline."""

import ast
import dataclasses
import inspect
import textwrap
from itertools import pairwise
from pathlib import Path

from xdsl_tir.lowering import TirPipeline
from xdsl_tir.tools.pass_flags import spell_option
from xdsl_tir.tools.universe import PASSES, UNIVERSE

CLASSES = {name: UNIVERSE.all_passes[name]() for name in PASSES}

PREFACE = """# The passes

`make reference` writes this page from the passes' own docstrings. Each pass is a flag of
[`tir-opt`](tools.md#tir-opt), as in `--vectorize-loops="vector-bits=512 interleave=8"`, and a name
in the `-p` of `xdsl-opt`. The examples are pseudocode, with `=>` between before and after.
"""

SECTIONS = {
    "tir-pipeline": "The whole pipeline",
    "normalize-to-core": "Into tir",
    "fold-views": "Loops and bounds",
    "lower-allreduce": "Launches on the CPU",
    "shorten-math": "Math",
    "prepare-launches": "Launches on a GPU",
    "lower-tvm-builtin": "Out to LLVM",
}
"""The title of each section, by its first pass."""

COMMON_OPTIONS = {
    "target": "A [target](runtime.md#targets).",
    "lower-intrin.target": "The name of a target that has [rules](rules.md).",
    "fuse_fma": "Whether a float a · b + c may round once.",
    "check_bounds": "Whether to check bounds.",
    "sanitize": "Whether launches run under [the sanitizer](gpu.md#the-sanitizer).",
    "vector_bits": "The width of the CPU's vectors.",
    "has_fma": "Whether the CPU has a fused multiply-add.",
}
"""What an option means where its field has no docstring, for any pass or for one."""


def steps(target):
    pipeline = TirPipeline(target, sanitize=target == "llvm", debug=True)
    names = [step.name for step in pipeline.passes()]
    if pipeline.sanitize:  # A build without the sanitizer runs this in its place.
        names.insert(len(pipeline.stages()["prepare"]), "refuse-races")
    return names


def in_pipeline_order():
    """A CPU's passes, then a GPU's own, then those that both end with."""
    last = [step.name for step in TirPipeline().stages()["lower"]]
    first = [name for name in steps("llvm") + steps("cuda") if name not in last]
    names = list(dict.fromkeys([TirPipeline.name, *first, *last]))
    for previous, name in pairwise(PASSES):
        if name not in names:  # No pipeline lists it.
            names.insert(names.index(previous) + 1, name)
    return names


def pipelines():
    for target in ("llvm", "cuda"):
        links = (f"[`{x}`](#{x})" for x in steps(target))
        yield textwrap.fill(
            f"For the target `{target}` it runs {', '.join(links)}.",
            width=100,
            break_on_hyphens=False,
        )
    yield (
        "`request-debug-info` and `sanitize-launches` run only if the options ask for them,\n"
        "and `refuse-races` only without the sanitizer.\n"
        "`shorten-math` runs only if no user's rule replaces a\n"
        "built-in op. The pipeline takes options such as `vector-bits` from the target's CPU; a\n"
        "pass that runs alone has the defaults below."
    )


def details(module):
    """The paragraphs of a module's docstring."""
    for text in module.__doc__.strip().split("\n\n"):
        is_code = text.startswith(" ") or "=>" in text
        yield f"```text\n{textwrap.dedent(text)}\n```" if is_code else text


def options(cls):
    body = ast.parse(inspect.getsource(cls)).body[0].body
    meanings = COMMON_OPTIONS | {
        field.target.id: " ".join(after.value.value.split())
        for field, after in pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }
    for field in dataclasses.fields(cls):
        value = spell_option(field.default)
        default = "None" if value == "" else f"`{value}`"
        meaning = meanings.get(f"{cls.name}.{field.name}") or meanings.get(field.name, "")
        yield f"| `{field.name.replace('_', '-')}` | {default} | {meaning} |"


def reference():
    names = in_pipeline_order()
    # Passes that share a module share its docstring, which is printed with the last of them.
    described = {inspect.getmodule(CLASSES[name]): name for name in names}
    parts = [PREFACE.strip()]
    for name in names:
        cls = CLASSES[name]
        module = inspect.getmodule(cls)
        if name in SECTIONS:
            parts.append(f"## {SECTIONS[name]}")
        parts += [f"### `{name}`", inspect.cleandoc(cls.__doc__)]
        if cls is TirPipeline:
            parts += pipelines()
        if described[module] == name:
            parts += details(module)
        if rows := list(options(cls)):
            parts.append("\n".join(["| Option | Default | Means |", "|---|---|---|", *rows]))
        path = Path(module.__file__).resolve().relative_to(Path(__file__).resolve().parents[1])
        parts.append(f"Flag `--{name}`. Class `{cls.__name__}`, in [{path}](../{path}).")
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())

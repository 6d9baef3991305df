"""`python -m aborts`: searches for valid programs on which LLVM ends the process.

Each program is compiled, and not run, so every kind of CPU can be tried on any machine. The search
has three parts: each value op at each of its types, each intrinsic that is compiled without a child
process at each type that LLVM accepts, and the fuzzer's programs, whose ops LLVM combines.
"""

import argparse
import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence

from fuzz.generator import generate, generate_launch
from fuzz.generator.signatures import TYPES, VALUE_OPS, operand_types
from fuzz.isolation import Death, in_child
from xdsl.dialects.builtin import bf16

from xdsl_tir.dialects import tir
from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.scalars import BY_TYPE
from xdsl_tir.dialects.types import element_type, lanes_of, with_lanes
from xdsl_tir.lowering import ConvertTirToLLVM, TirPipeline
from xdsl_tir.lowering.llvm.codegen import compile_module
from xdsl_tir.lowering.llvm.cpu import find_cpu
from xdsl_tir.lowering.set_target import SetTarget
from xdsl_tir.passes import LowerIntrin

X86 = ("x86-64", "x86-64-v2", "znver3", "skylake-avx512", "sapphirerapids")
ARM = ("generic", "neoverse-v2")
TARGETS = [
    *(f"llvm -mtriple=x86_64-linux-gnu -mcpu={cpu}" for cpu in X86),
    *(f"llvm -mtriple=aarch64-linux-gnu -mcpu={cpu}" for cpu in ARM),
]
"""A CPU for each set of vector instructions that LLVM selects from."""

INT_INTRINSICS = {
    **dict.fromkeys(("ctpop", "bitreverse"), 1),
    **dict.fromkeys(("smin", "smax", "umin", "umax"), 2),
    **dict.fromkeys(("sadd.sat", "ssub.sat", "uadd.sat", "usub.sat"), 2),
    **dict.fromkeys(("fshl", "fshr"), 3),
}
FLOAT_INTRINSICS = {
    **dict.fromkeys(("fabs", "sqrt", "floor", "ceil", "trunc", "roundeven"), 1),
    **dict.fromkeys(("copysign", "minimum", "maximum"), 2),
    "fma": 3,
}
REDUCTIONS = ("and", "add", "smin", "smax", "umin", "umax")

WIDER = {3: 11, 16: 4}
"""The fuzzer's vectors have up to 16 lanes. These factors give some of 33 and of 64 too."""

BATCH, SECONDS = 100, 600


def function(operands, result, statement: str) -> str:
    """Returns a function, with `NAME` for its name, in whose statement `ARGS` are the operands."""
    names = [f"%x{n}" for n in range(len(operands))]
    parameters = ", ".join(f"{name}: {type}" for name, type in zip(names, operands, strict=True))
    signature = f"({', '.join(map(str, operands))}) -> {result}"
    return f"""func.func @NAME({parameters}) -> {result} {{
      {statement.replace("ARGS", ", ".join(names))} : {signature}
      func.return %r : {result}
    }}"""


def widened(type, factor: int):
    return with_lanes(element_type(type), lanes_of(type) and factor * lanes_of(type))


def value_ops() -> Iterator[str]:
    """One lane is left out, since such code is always compiled in a child process."""
    for op, result in itertools.product(VALUE_OPS, TYPES):
        for operands in operand_types(op, result):
            if 1 in map(lanes_of, (result, *operands)):
                continue
            factors = [1]
            has_fixed_size = op is tir.ReinterpretOp and not lanes_of(operands[0])
            if lanes_of(result) in WIDER and not has_fixed_size:
                factors.append(WIDER[lanes_of(result)])
            for factor in factors:
                *inputs, output = (widened(x, factor) for x in (*operands, result))
                yield function(inputs, output, f'%r = "{op.name}"(ARGS)')


def intrinsics() -> Iterator[str]:
    def call(name: str, operands, result, *constants: str) -> str:
        arguments = ", ".join(["ARGS", *(f"%k{n}" for n in range(len(constants)))])
        text = function(operands, result, f'%r = tir.call_llvm_pure_intrin "{name}"({arguments})')
        for n, constant in enumerate(constants):
            text = text.replace("{\n", f"{{\n%k{n} = tir.constant {constant}\n", 1)
            head, _, tail = text.rpartition(") -> ")
            text = f"{head}, {constant.split()[-1]}) -> {tail}"
        return text

    elements = [x for x, s in BY_TYPE.items() if x != bf16 and not str(x).startswith(("u", "in"))]
    for element, lanes in itertools.product(elements, (None, 2, 3, 4, 8, 16, 33, 64)):
        type, scalar = with_lanes(element, lanes), BY_TYPE[element]
        for name, arity in (FLOAT_INTRINSICS if scalar.is_float else INT_INTRINSICS).items():
            yield call(f"llvm.{name}", [type] * arity, type)
        if scalar.is_float:
            for other, sign in itertools.product(elements, "su"):
                if not BY_TYPE[other].is_float:
                    yield call(f"llvm.fpto{sign}i.sat", [type], with_lanes(other, lanes))
            continue
        for name in ("abs", "ctlz", "cttz"):
            yield call(f"llvm.{name}", [type], type, "0 : i1")
        for scale in sorted({0, scalar.bits // 2, scalar.bits}):
            yield call("llvm.umul.fix.sat", [type, type], type, f"{scale} : i32")
        if scalar.bits >= 16:
            yield call("llvm.bswap", [type], type)
        for name in REDUCTIONS if lanes else ():
            yield call(f"llvm.vector.reduce.{name}", [type], element)


def compile_functions(functions: Sequence[str], target: str) -> None:
    """Compiles functions as plain C functions, which is quicker than with entry points."""
    module = parse("\n".join(x.replace("NAME", f"f{n}") for n, x in enumerate(functions)))
    for step in (LowerIntrin(), ConvertTirToLLVM(target), SetTarget(target)):
        step.apply(make_context(), module)
    compile_module(module, "obj")


def compile_programs(programs: Sequence[str], target: str) -> None:
    for text in programs:
        TirPipeline(target, defer_fallbacks=True).apply(make_context(), module := parse(text))
        compile_module(module, "obj")


def fuzzed(seeds: Iterable[int]) -> Iterator[str]:
    for seed in seeds:
        text = to_text((generate if seed % 50 else generate_launch)(seed).module)
        if "vector<1x" not in text:
            yield text


def fatal(compile, texts: Sequence[str], target: str) -> list[str]:
    """Returns the texts that kill a process, which it finds by bisection."""
    find_cpu(target)
    if not isinstance(in_child(lambda: compile(texts, target), SECONDS), Death):
        return []
    if len(texts) == 1:
        return [f"// {target}\n{texts[0]}"]
    half = len(texts) // 2
    return fatal(compile, texts[:half], target) + fatal(compile, texts[half:], target)


def search(compile, texts: Iterable[str], targets: Sequence[str]) -> Iterator[str]:
    """Yields each fatal text, with its target. The batches of texts take the targets in turn."""
    texts, turns = list(texts), itertools.cycle(targets)
    for start in range(0, len(texts), BATCH):
        yield from fatal(compile, texts[start : start + BATCH], next(turns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000, help="random ones for each CPU")
    parser.add_argument("--seed", type=int, default=0, help="the first of their seeds")
    parser.add_argument("--only-programs", action="store_true", help="skip the other two parts")
    options, failed = parser.parse_args(), False
    functions = [] if options.only_programs else [*intrinsics(), *value_ops()]
    for number, target in enumerate(TARGETS):
        first = options.seed + number * options.programs
        programs = list(fuzzed(range(first, first + options.programs)))
        for compile, texts in ((compile_functions, functions), (compile_programs, programs)):
            for text in search(compile, texts, [target]):
                print(text, flush=True)
                failed = True
        print(f"// {target}: {len(functions)} functions, {len(programs)} programs", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()

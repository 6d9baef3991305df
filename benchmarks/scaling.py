"""How compiling grows with the size of a program, and what a build leaves behind.

python -m benchmarks.scaling
"""

import gc
import resource
import time

from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.lowering import TirPipeline
from xdsl_tir.lowering.llvm.text import to_llvm_lines
from xdsl_tir.runtime import build

from . import host, report
from .cases import kernel_path

SMALL, LARGE, BUILDS = 2_000, 20_000, 1_000


def _function(name: str, body: list[str], last: int) -> str:
    head = f"func.func @{name}(%m: memref<?xi32>, %v0: i32) -> i32 {{"
    return "\n".join([head, *body, f"func.return %v{last} : i32", "}\n"])


def chain(ops: int) -> str:
    names = ("add", "mul", "bitwise_xor", "max", "popcount")
    steps = [
        f"%v{i + 1} = tir.{names[i % 5]} %v{i}{f', %v{i // 2}' * (i % 5 < 4)} : i32"
        for i in range(ops)
    ]
    return _function("f", steps, ops)


def ifs(ops: int) -> str:
    step = """%c{0} = tir.lt %v{0}, %v{2} : i32
%v{1} = tir.if_then_else %c{0} -> i32 {{
  %t = tir.sub %v{0}, %v{2} : i32
  tir.yield %t : i32
}} else {{ tir.yield %v{0} : i32 }}"""
    steps = [step.format(i + 1, i + 2, i) for i in range(ops // 5)]
    return _function("f", ["%v1 = tir.popcount %v0 : i32", *steps], ops // 5 + 1)


def loads(ops: int) -> str:
    step = """%i{0} = tir.constant {0} : index
%x{0} = memref.load %m[%i{0}] : memref<?xi32>
%v{1} = tir.add %v{0}, %x{0} : i32
memref.store %v{1}, %m[%i{0}] : memref<?xi32>"""
    return _function("f", [step.format(i, i + 1) for i in range(ops // 4)], ops // 4)


def functions(ops: int) -> str:
    call = "%v1 = func.call @f{}(%m, %v0) : (memref<?xi32>, i32) -> i32"
    first, second = "%v1 = tir.popcount %v0 : i32", "%v2 = tir.add %v1, %v0 : i32"
    bodies = ([call.format(i - 1) if i else first, second] for i in range(ops // 4))
    return "".join(_function(f"f{i}", body, 2) for i, body in enumerate(bodies))


def seconds(text: str) -> float:
    """From text to LLVM IR: all that is ours, and none of LLVM."""
    gc.collect()
    start = time.process_time()
    module = parse(text)
    TirPipeline().apply(make_context(), module)
    to_llvm_lines(module)
    return time.process_time() - start


def resident_bytes() -> int:
    gc.collect()
    with open("/proc/self/statm") as numbers:
        return int(numbers.read().split()[1]) * resource.getpagesize()


def leak_per_build() -> float:
    def run(times: int) -> int:
        for _ in range(times):
            build(kernel_path("saxpy", dynamic=True))["saxpy"]
        return resident_bytes()

    before = run(100)
    return (run(BUILDS) - before) / BUILDS


def main() -> None:
    print(host.describe(), end="\n\n")
    print(f"Resident memory grows by {leak_per_build():.0f} bytes per build, over {BUILDS}.\n")
    report.header("Program", f"{SMALL} ops (s)", f"{LARGE} ops (s)", "Ratio")
    for make in (chain, ifs, loads, functions):
        small, large = (min(seconds(make(ops)) for _ in range(2)) for ops in (SMALL, LARGE))
        report.row(make.__name__, small, large, large / small)


if __name__ == "__main__":
    main()

"""Calls functions on arrays under MLIR's own runner, after its bufferization.

Each argument is random. `{test.shape = [3, 4]}` gives the extents of one that is dynamic, and
`{test.value = 2}` the value of a scalar. Floats are small multiples of 1/8, so sums are exact.
"""

import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from mlir_tools import mlir_tool
from xdsl.dialects.func import FuncOp

from xdsl_tir.dialects.literals import numpy_dtype, value_of
from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.types import element_type, is_buffer, is_scalar, scalar_of, shape_of

TO_LLVM = """
    convert-elementwise-to-linalg one-shot-bufferize=bufferize-function-boundaries
    convert-bufferization-to-memref scf-forall-to-for convert-linalg-to-loops
    memref-expand expand-strided-metadata lower-affine convert-vector-to-scf convert-scf-to-cf
    arith-expand convert-math-to-llvm convert-math-to-libm convert-vector-to-llvm convert-to-llvm
    reconcile-unrealized-casts
"""


def output_of(tool, *flags, stdin):
    command = [mlir_tool(tool), *flags]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


@cache
def functions_in(text):
    functions = (op for op in parse(text).ops if isinstance(op, FuncOp))
    return {op.sym_name.data: op for op in functions if op.sym_visibility is None}


def arguments_for(function):
    random, arguments = np.random.default_rng(0), []
    for position, type in enumerate(function.function_type.inputs):
        hints = function.arg_attrs.data[position].data if function.arg_attrs else {}
        shape = [value_of(n) for n in hints.get("test.shape", ())] or shape_of(type)
        scalar = scalar_of(type)
        ints = random.integers(1, 90, shape) * random.choice([-1, 1], shape)
        values = ints > 0 if scalar.is_bool else ints / 8 if scalar.is_float else ints
        if "test.value" in hints:
            values = value_of(hints["test.value"])
        array = np.asarray(values).astype(numpy_dtype(scalar))
        arguments.append(array.item() if is_scalar(type) else array)
    return arguments


def _passing(name, type, argument):
    """Returns the lines that define `name` as an argument of this type."""
    literal = str(np.asarray(argument).tolist()).lower()
    if is_scalar(type):
        return [f"{name} = arith.constant {literal}" + f" : {type}" * (str(type) != "i1")]
    static = "x".join([*map(str, argument.shape), str(element_type(type))])
    if not argument.size:
        return [f"{name}.c = tensor.empty() : tensor<{static}>", _cast(name, static, type)]
    constant = f"{name}.c = arith.constant dense<{literal}> : tensor<{static}>"
    if not is_buffer(type):
        return [constant, _cast(name, static, type)]
    return [
        constant,
        f"{name}.b = memref.alloc() : memref<{static}>",
        f"bufferization.materialize_in_destination {name}.c in writable {name}.b "
        f": (tensor<{static}>, memref<{static}>) -> ()",
        f"{name} = memref.cast {name}.b : memref<{static}> to {type}",
    ]


def _cast(name, static, type):
    return f"{name} = tensor.cast {name}.c : tensor<{static}> to {type}"


def _printing(name, type):
    """Returns the lines that print the extents and then the elements of a value, as ints."""
    dialect, rank = "memref" if is_buffer(type) else "tensor", len(shape_of(type))
    lines, element, x = ["scf.execute_region {"], element_type(type), name
    for axis in range(rank):
        lines += [
            f"%axis{axis} = arith.constant {axis} : index",
            f"%n{axis} = {dialect}.dim {name}, %axis{axis} : {type}",
            f"vector.print %n{axis} : index",
        ]
    lines += [f"scf.for %i{axis} = %zero to %n{axis} step %one {{" for axis in range(rank)]
    if not is_scalar(type):
        x, position = "%x", ", ".join(f"%i{axis}" for axis in range(rank))
        read = "memref.load" if is_buffer(type) else "tensor.extract"
        lines.append(f"%x = {read} {name}[{position}] : {type}")
    if (scalar := scalar_of(type)).is_float:
        lines.append(f"%bits = arith.bitcast {x} : {element} to i{scalar.bits}")
        x, element = "%bits", f"i{scalar.bits}"
    lines += [f"vector.print {x} : {element}", "}" * rank, 'vector.print str "end\\n"']
    return [*lines, "scf.yield }"]


def _observed_types(function):
    signature = function.function_type
    return [*signature.outputs, *filter(is_buffer, signature.inputs)]


def _calling(function):
    """Returns the lines that call a function, and print its results and its memrefs."""
    signature, lines = function.function_type, ["scf.execute_region {"]
    names = [f"%a{position}" for position in range(len(signature.inputs))]
    for argument in zip(names, signature.inputs, arguments_for(function), strict=True):
        lines += _passing(*argument)
    results = [f"%r{position}" for position in range(len(signature.outputs))]
    call = f"func.call @{function.sym_name.data}({', '.join(names)}) : {signature}"
    lines.append(f"{', '.join(results)} = {call}" if results else call)
    buffers = [name for name, type in zip(names, signature.inputs, strict=True) if is_buffer(type)]
    for name, type in zip([*results, *buffers], _observed_types(function), strict=True):
        lines += _printing(name, type)
    return [*lines, "scf.yield }"]


def _read_array(printed, type):
    numbers, rank, scalar = list(map(int, printed.split())), len(shape_of(type)), scalar_of(type)
    bits = np.array([n % 2**scalar.bits for n in numbers[rank:]], f"u{scalar.size}")
    return bits.view(numpy_dtype(scalar)).reshape(numbers[:rank])


@cache
def under_mlir_runner(text):
    """Returns, for each public function, its results and then what its memrefs hold afterwards."""
    functions = functions_in(text)
    main = [
        "func.func @main() {",
        "%zero = arith.constant 0 : index",
        "%one = arith.constant 1 : index",
        *(line for function in functions.values() for line in _calling(function)),
        "return }",
    ]
    passes = (f"--{name}" for name in TO_LLVM.split())
    lowered = output_of("mlir-opt", *passes, stdin="\n".join([text, *main]))
    folder = Path(mlir_tool("mlir-runner")).resolve().parents[1] / "lib"
    library = f"--shared-libs={min(folder.glob('libmlir_c_runner_utils.so*'))}"
    output = output_of("mlir-runner", "--entry-point-result=void", library, stdin=lowered)
    printed = iter(output.split("end\n"))
    return {
        name: [_read_array(next(printed), type) for type in _observed_types(function)]
        for name, function in functions.items()
    }


def assert_agrees_with_mlir(module, name, text):
    """Calls a function of `module`, and compares what it gives with what that of `text` gives."""
    function = functions_in(text)[name]
    arguments = arguments_for(function)
    returned = module[name](*arguments)
    count = len(function.function_type.outputs)
    results = [returned] if count == 1 else list(returned or ())
    pairs = zip(arguments, function.function_type.inputs, strict=True)
    results += [argument for argument, type in pairs if is_buffer(type)]
    for ours, theirs in zip(results, under_mlir_runner(text)[name], strict=True):
        assert np.shape(ours) == theirs.shape, name
        if theirs.dtype.kind == "f":  # Only math functions round, and may differ in the last bits.
            np.testing.assert_allclose(ours, theirs, 4 * np.finfo(theirs.dtype).eps, err_msg=name)
        else:
            np.testing.assert_array_equal(ours, theirs, err_msg=name)

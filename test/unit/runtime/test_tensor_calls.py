"""Tensors as the arguments and results of calls, in both engines and in an export."""

import gc
import math
import pickle
import shutil

import numpy as np
import pytest

from xdsl_tir.runtime import build, interpret

PROGRAM = """
func.func @set(%x: tensor<?x3xf32>, %v: f32) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %y = tensor.insert %v into %x[%c0, %c0] : tensor<?x3xf32>
  func.return %y : tensor<?x3xf32>
}
func.func @add(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %sum = arith.addi %a, %b : tensor<3xi32>
  func.return %sum : tensor<3xi32>
}
func.func @same(%x: tensor<3xi32>)
    -> (tensor<3xi32>, tensor<3xi32>, tensor<1x3xi32>, tensor<3xi32>) {
  %row = tensor.expand_shape %x [[0, 1]] output_shape [1, 3] : tensor<3xi32> into tensor<1x3xi32>
  %table = arith.constant dense<[4, 5, 6]> : tensor<3xi32>
  func.return %x, %x, %row, %table : tensor<3xi32>, tensor<3xi32>, tensor<1x3xi32>, tensor<3xi32>
}
func.func @reverse(%x: tensor<?xi32>, %out: memref<3xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  tir.for %i = %c0 to %c3 {
    %j = arith.subi %c2, %i : index
    %v = tensor.extract %x[%j] : tensor<?xi32>
    memref.store %v, %out[%i] : memref<3xi32>
  }
  func.return
}
"""


@pytest.fixture(scope="module", params=[build, interpret])
def module(request):
    return request.param(PROGRAM)


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def read_only(array):
    array.flags.writeable = False
    return array


def unaligned(array):
    moved = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


LAYOUTS = {
    "compact": lambda x: x,
    "read-only": read_only,
    "columns": np.asfortranarray,
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "backwards": lambda x: x[::-1].copy()[::-1],
    "swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_argument_may_have_any_layout_and_is_never_written(module, layout):
    x = LAYOUTS[layout](np.arange(1, 7, dtype=np.float32).reshape(2, 3))
    assert module["set"](x, 9).tolist() == [[9, 2, 3], [4, 5, 6]]
    assert x.tolist() == [[1, 2, 3], [4, 5, 6]]


def test_an_argument_may_come_through_dlpack_or_be_broadcast(module):
    x = np.array([1, 2, 3], np.int32)
    assert module["add"](OnlyDLPack(x), np.broadcast_to(np.int32(10), 3)).tolist() == [11, 12, 13]


def test_one_array_may_be_two_arguments(module):
    x = np.array([1, 2, 3], np.int32)
    assert module["add"](x, x).tolist() == [2, 4, 6]


@pytest.mark.parametrize("step", [1, -1])
def test_a_store_to_a_memref_does_not_change_a_tensor_in_the_same_memory(module, step):
    x = np.array([1, 2, 3], np.int32)
    module["reverse"](x[::step], x)
    assert x.tolist() == [3, 2, 1][::step]


def test_each_result_is_a_new_array(module):
    x = np.array([1, 2, 3], np.int32)
    for _ in range(2):
        results = module["same"](x)
        assert [r.tolist() for r in results] == [[1, 2, 3], [1, 2, 3], [[1, 2, 3]], [4, 5, 6]]
        for number, result in enumerate(results):
            result[...] = number
        assert [r.flat[0] for r in results] == [0, 1, 2, 3] and x.tolist() == [1, 2, 3]


def test_signatures_and_errors_speak_of_tensors(module):
    x, _ = module.signatures["set"].parameters
    assert (str(x.type), x.written) == ("tensor<?x3xf32>", False)
    assert list(map(str, module.signatures["set"].results)) == ["tensor<?x3xf32>"]
    with pytest.raises(TypeError, match=r"argument 1 \(x\): .* float32 for tensor<\?x3xf32>"):
        module["set"](np.zeros((2, 3)), 1)
    with pytest.raises(ValueError, match=r"the shape \(2, 4\) does not fit tensor<\?x3xf32>"):
        module["set"](np.zeros((2, 4), np.float32), 1)
    with pytest.raises(IndexError, match="index 0 is out of bounds for axis 0 of %x"):
        module["set"](np.zeros((0, 3), np.float32), 1)


def test_explain_names_a_tensor_that_a_loop_copies():
    module = build("""
func.func @f(%x: tensor<?xindex>, %n: index) -> (tensor<?xindex>, tensor<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%old = %x, %new = %x)
      -> (tensor<?xindex>, tensor<?xindex>) {
    %next = tensor.insert %i into %new[%i] : tensor<?xindex>
    scf.yield %new, %next : tensor<?xindex>, tensor<?xindex>
  }
  func.return %r#0, %r#1 : tensor<?xindex>, tensor<?xindex>
}""")
    remark = "copy not avoided: new is copied at line 7, since its old value is still needed"
    assert remark in str(module.explain())


def test_a_function_on_tensors_pickles(module):
    x = np.array([1, 2, 3], np.int32)
    assert pickle.loads(pickle.dumps(module["add"]))(x, x).tolist() == [2, 4, 6]


RESULTS = """
!column = memref<2xi32, strided<[3], offset: 1>>
func.func @mixed(%x: tensor<3xi32>, %h: f16, %u: ui64, %v: vector<2xi8>)
    -> (f16, tensor<3xi32>, ui64, vector<2xi8>, i8, i1, bf16, f32, f64) {
  %i = tir.constant -3 : i8
  %b = tir.constant true
  %f = tir.constant 0.75 : bf16
  %s = tir.constant -1.25 : f32
  %d = tir.constant 0.1 : f64
  func.return %h, %x, %u, %v, %i, %b, %f, %s, %d
    : f16, tensor<3xi32>, ui64, vector<2xi8>, i8, i1, bf16, f32, f64
}
func.func @columns(%m: memref<2x3xi32>) -> (!column, !column) {
  %own = memref.alloc() : memref<2x3xi32>
  memref.copy %m, %own : memref<2x3xi32> to memref<2x3xi32>
  %a = memref.subview %m[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to !column
  %b = memref.subview %own[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to !column
  func.return %a, %b : !column, !column
}
func.func @zeros(%n: index) -> tensor<?xi8> {
  %t = tir.tensor_empty %n : (index) -> tensor<?xi8>
  func.return %t : tensor<?xi8>
}
"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    import tvm_ffi

    if not shutil.which("cc"):
        pytest.skip("needs cc")
    build(RESULTS + PROGRAM).export(path := tmp_path_factory.mktemp("export") / "tensors.so")
    return tvm_ffi.load_module(str(path))


def as_list(tensor):
    return np.from_dlpack(tensor).tolist()


def test_an_export_returns_one_tensor_or_an_array_of_them(exported):
    x = np.array([1, 2, 3], np.int32)
    total, several = exported["add"](x, x), exported["same"](x)
    x[:] = 0
    assert as_list(total) == [2, 4, 6]
    assert list(map(as_list, several)) == [[1, 2, 3], [1, 2, 3], [[1, 2, 3]], [4, 5, 6]]
    assert as_list(exported["zeros"](0)) == []


@pytest.mark.parametrize("half", [-1.5, 2.0**-24, 65504.0, -math.inf])
def test_an_export_returns_numbers_and_vectors_beside_a_tensor(exported, half):
    x, lanes = np.array([1, 2, 3], np.int32), np.array([-1, 2], np.int8)
    h, tensor, u, vector, *numbers = exported["mixed"](x, half, 2**64 - 1, lanes)
    assert (h, as_list(tensor), u, as_list(vector)) == (half, [1, 2, 3], 2**64 - 1, [-1, 2])
    assert numbers == [-3, True, 0.75, -1.25, 0.1]


def test_an_export_copies_a_memref_that_it_does_not_own(exported):
    m = np.arange(6, dtype=np.int32).reshape(2, 3)
    of_argument, own = exported["columns"](m)
    m[:] = 0
    assert as_list(of_argument) == as_list(own) == [1, 4]


def test_an_export_keeps_a_tensor_from_a_store_to_the_same_memory(exported):
    x = np.array([1, 2, 3], np.int32)
    exported["reverse"](x, x)
    assert x.tolist() == [3, 2, 1]


def test_an_export_reports_mistakes(exported):
    with pytest.raises(TypeError, match="add takes 2 arguments"):
        exported["add"](*[np.zeros(3, np.int32)] * 2, np.zeros(4, np.int64))
    with pytest.raises(ValueError, match=r"argument 2 \(b\) must be .* for tensor<3xi32>"):
        exported["add"](np.zeros(3, np.int32), np.zeros(4, np.int32))
    with pytest.raises(ValueError, match="a tensor cannot have the negative extent -1"):
        exported["zeros"](-1)


def test_an_exported_result_is_freed_with_its_tensor(exported):
    def mapped_bytes():
        gc.collect()
        with open("/proc/self/statm") as file:
            return int(file.read().split()[0]) * 4096

    before, result = mapped_bytes(), exported["zeros"](1 << 30)
    assert mapped_bytes() - before > 1 << 29
    del result
    assert mapped_bytes() - before < 1 << 29

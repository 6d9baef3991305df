"""Small networks in the form that torch-mlir gives them compute what NumPy does."""

import math
import pickle
import subprocess
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
import tvm_ffi
from mlir_tools import mlir_tool
from network_writer import Network

from xdsl_tir.runtime import build, interpret

VOCABULARY = 50


def convolutional(net, batch, side, channels):
    """A stem, a residual block with a depthwise convolution, and a classifier."""
    x = net.argument(net.random.standard_normal((batch, 3, side, side), np.float32))
    x = net.max_pool(net.relu(net.batch_norm(net.convolution(x, channels, 3))), 3, stride=2)
    y = net.relu(net.batch_norm(net.convolution(x, 2 * channels, 3, stride=2)))
    y = net.batch_norm(net.depthwise(y, 3))
    features = net.relu(net.add(y, net.convolution(x, 2 * channels, 1, stride=2)))
    return net.linear(net.average_pool(features), 10), features


def transformer(net, tokens, heads, depth):
    """An embedding and one layer of an encoder, whose last two tokens are padding."""
    width = heads * depth
    ids = net.argument(net.random.integers(VOCABULARY, size=tokens))
    wanted = net.argument((np.arange(tokens) < tokens - 2).astype(np.int64))
    x = net.add(net.embedding(ids, VOCABULARY, width), net.weights(tokens, width))

    def by_head(*order):
        split = net.expand(net.linear(x, width), [[0], [1, 2]], (tokens, heads, depth))
        return net.transpose(split, *order)

    scores = net.scale(net.matmul(by_head(1, 0, 2), by_head(1, 2, 0)), math.sqrt(depth))
    attention = net.softmax(net.mask(scores, wanted))
    mixed = net.transpose(net.matmul(attention, by_head(1, 0, 2)), 1, 0, 2)
    y = net.layer_norm(net.add(x, net.linear(net.collapse(mixed, [[0], [1, 2]]), width)))
    return net.add(y, net.linear(net.gelu(net.linear(y, 2 * width)), width)), attention


class Case(NamedTuple):
    text: str
    inputs: list[np.ndarray]
    expected: list[np.ndarray]

    def check(self, function):
        inputs = [x.copy() for x in self.inputs]
        for result, expected in zip(function(*inputs), self.expected, strict=True):
            np.testing.assert_allclose(np.from_dlpack(result), expected, rtol=1e-4, atol=2e-5)
        for after, before in zip(inputs, self.inputs, strict=True):
            np.testing.assert_array_equal(after, before)


@cache
def case(layers, *sizes):
    results = layers(net := Network(), *sizes)
    return Case(net.text(*results), [x.value for x in net.arguments], [x.value for x in results])


@cache
def compiled(layers, *sizes):
    return build(case(layers, *sizes).text)


def each(*networks):
    names = ["-".join([layers.__name__, *map(str, sizes)]) for layers, *sizes in networks]
    return pytest.mark.parametrize("network", networks, ids=names)


TINY = (convolutional, 1, 6, 2), (transformer, 4, 2, 3)
USUAL = (convolutional, 1, 32, 16), (transformer, 24, 2, 16)
ODD = (convolutional, 3, 27, 11), (transformer, 19, 3, 7)
"""Sizes that fill neither a vector nor a register tile."""


@each(*TINY)
def test_mlir_reads_the_text(network):
    subprocess.run([mlir_tool("mlir-opt")], input=case(*network).text, text=True, check=True)


@each(*TINY)
def test_interpreted(network):
    case(*network).check(interpret(case(*network).text)["main"])


@each(*USUAL)
def test_compiled(network):
    # The second call finds what the first has left in memory.
    for _ in range(2):
        case(*network).check(compiled(*network)["main"])


@pytest.mark.slow
@each(*ODD)
def test_compiled_at_odd_sizes(network):
    case(*network).check(compiled(*network)["main"])


@pytest.mark.parametrize(("token", "problem"), [(VOCABULARY, "too large"), (-1, "negative")])
def test_a_token_outside_the_vocabulary(token, problem):
    ids, wanted = case(*USUAL[1]).inputs
    with pytest.raises(AssertionError, match=f"the token is {problem}"):
        compiled(*USUAL[1])["main"](np.append(ids[:-1], token), wanted)


@pytest.mark.slow
@each(*USUAL)
def test_pickled(network):
    case(*network).check(pickle.loads(pickle.dumps(compiled(*network)))["main"])


@pytest.mark.slow
@each(*USUAL)
def test_exported(network, tmp_path):
    compiled(*network).export(tmp_path / "network.so")
    case(*network).check(tvm_ffi.load_module(tmp_path / "network.so")["main"])

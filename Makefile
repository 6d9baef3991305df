# Each target that needs a virtual environment makes its own, from $(PYTHON).
PYTHON ?= python3
FUZZ_PROGRAMS ?= 20000
FUZZ_NESTS ?= 2000
FUZZ_TENSORS ?= 2000
FUZZ_LAUNCHES ?= 500
FUZZ_KERNELS ?= 20000

# Each worker keeps to neighbouring tests, which share builds, and takes over others when it is idle.
PYTEST_ON_ALL_CORES = .venv/bin/pytest -q -n auto --dist worksteal

# Without bytecode, each of the tests' many processes would compile the same Python source.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-cuda test-gpu test-install lint bench accuracy fuzz reference support clean

demo: .venv-demo/installed
	.venv-demo/bin/python examples/demo.py

test: .venv/installed
	.venv/bin/lit -sv test/lit
	$(PYTEST_ON_ALL_CORES) -m "not slow"

test-slow: .venv/installed
	$(PYTEST_ON_ALL_CORES) -m slow

test-cuda: .venv/installed
	$(PYTEST_ON_ALL_CORES) --gpu=simulated

test-gpu: .venv/installed
	.venv/bin/pytest -q -rs --gpu=real
	.venv/bin/python -m benchmarks.cuda

test-install:
	PYTHON=$(PYTHON) test/install.sh

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/basedpyright --pythonpath .venv/bin/python

bench: .venv-bench/installed .venv-models/installed
	for command in "speed --chart docs/speed.svg" further shapes bounds python calls compile; do \
		.venv-bench/bin/python -m benchmarks $$command || exit 1; \
	done
	.venv-bench/bin/python -m benchmarks.spellings
	.venv-bench/bin/python -m benchmarks.loops
	.venv-bench/bin/python -m benchmarks.products
	.venv-bench/bin/python -m benchmarks.functions
	.venv-bench/bin/python -m benchmarks.cores
	.venv-bench/bin/python -m benchmarks.crossings
	.venv-bench/bin/python -m benchmarks.scaling
	.venv-bench/bin/python -m benchmarks.warps
	.venv-bench/bin/python -m benchmarks.imported
	.venv-models/bin/python -m benchmarks.models

accuracy: .venv/installed
	.venv/bin/python -m benchmarks.accuracy.sweep

fuzz: .venv/installed
	cd test && ../.venv/bin/python -m fuzz --programs $(FUZZ_PROGRAMS)
	cd test && ../.venv/bin/python -m fuzz --nests --programs $(FUZZ_NESTS)
	cd test && ../.venv/bin/python -m fuzz --tensors --programs $(FUZZ_TENSORS)
	cd test && ../.venv/bin/python -m fuzz --launches --programs $(FUZZ_LAUNCHES)
	cd test && ../.venv/bin/python -m fuzz --kernels --programs $(FUZZ_KERNELS)
	cd test && ../.venv/bin/python -m aborts

reference: .venv/installed
	.venv/bin/python docs/generate_reference.py > docs/ops.md
	.venv/bin/python docs/generate_pass_reference.py > docs/passes.md

support: .venv/installed
	.venv/bin/python -m xdsl_tir.lowering.llvm.library.generate

clean:
	rm -rf .venv .venv-demo .venv-bench .venv-models build *.egg-info

.venv/installed: EXTRAS = [dev,cuda]
.venv-bench/installed: EXTRAS = [bench]
.venv-models/installed: EXTRAS = [models]
%/installed: pyproject.toml
	$(PYTHON) -m venv $*
	$*/bin/pip install --quiet --disable-pip-version-check --editable ".$(EXTRAS)"
	touch $@

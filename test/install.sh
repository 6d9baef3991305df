#!/bin/sh
# Installs a wheel of this checkout and the embedding example outside the checkout, and uses them.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TIR_CACHE_DIR="$work/cache"

mkdir "$work/source"
(cd "$root" && git ls-files -z | xargs -0 cp --parents -t "$work/source")
cd "$work"
"${PYTHON:-python3}" -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check ./source ./source/examples/embedding \
    pytest lit filecheck
mv source/examples .

# Each file of a source folder must have been installed.
installed=$(venv/bin/python -c "import xdsl_tir; print(*xdsl_tir.__path__)")
for folder in support dialects passes lowering compiler runtime frontend tools; do
    diff -r -x __pycache__ "source/$folder" "$installed/$folder"
done
rm -rf source

venv/bin/tir-opt examples/gelu.mlir --lower-intrin | grep -q llvm.fma
venv/bin/tir-run examples/gelu.mlir '[0, 10]' '[1, 1]' | grep -Fqx 'out = [0.0f, 10.0f]'
venv/bin/python examples/demo.py >/dev/null
venv/bin/pytest -q -p no:cacheprovider examples/embedding
venv/bin/lit -sv examples/embedding/lit

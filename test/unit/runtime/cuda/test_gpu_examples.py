"""Each script in examples/gpu checks itself against NumPy."""

import runpy
from pathlib import Path

import pytest

EXAMPLES = sorted((Path(__file__).parents[4] / "examples" / "gpu").glob("*.py"))


@pytest.mark.parametrize("script", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_agrees_with_numpy(script: Path, launcher, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out.endswith(" with NumPy.\n")

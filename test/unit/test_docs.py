"""The code in the docs runs and prints what they say, and the references are current and complete.

A page runs in a folder of its own. A block that starts with a comment holding just a file's name is
saved under that name. The other Python blocks make one script, which must print each `# prints:`
comment. In a console block, each command must print the lines under it; `...` stands for any.
Blocks of other kinds do not run: `sh`, and `py` for a piece of the compiler's own source.
"""

import ast
import os
import re
import subprocess
from pathlib import Path

import pytest
from warm import INSTALLED

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"))


def run(command, folder, commands):
    """Runs a shell command in `folder`, with the folder `commands` first on the path."""
    path = os.pathsep.join([str(commands), str(INSTALLED), os.environ["PATH"]])
    options = {"cwd": folder, "env": os.environ | {"PATH": path}, "encoding": "utf-8"}
    return subprocess.run(
        command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"python", "console"} & {kind for kind, _ in blocks(page)}],
    ids=lambda page: page.stem,
)
def test_the_code_of_a_page(page, tmp_path, warm, shared_cache):
    commands = INSTALLED if page.stem == "README" else warm
    script = ""
    for kind, text in blocks(page):
        if name := re.match(r"(?://|#) (\w+(?:\.\w+)+)\n", text):
            (tmp_path / name[1]).write_text(text, encoding="utf-8")
        elif kind == "python":
            script += text
        elif kind == "console":
            for command, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
                pattern = re.escape(output).replace(re.escape("...\n"), "(?:.*\n)*")
                done = run(command, tmp_path, commands)
                assert re.fullmatch(pattern + "\n*", done.stdout), f"{command}\n{done.stdout}"
                assert done.returncode == ("error" in output), command
    (tmp_path / "page.py").write_text(script, encoding="utf-8")
    done = run("python page.py", tmp_path, commands)
    assert done.returncode == 0, done.stdout
    assert done.stdout.splitlines() == re.findall(r"# prints: (.*)", script)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", prose(page)):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"


ADDED_BY_THE_READER = {
    "passes/cleanup/doubling.py",
    "passes/rules/wgsl.py",
    "test/lit/loops/reduce-doubling.mlir",
}


def test_the_paths_that_pages_name_exist():
    folders = "|".join(path.name for path in ROOT.iterdir() if path.is_dir())
    paths = {x for page in PAGES for x in re.findall(rf"`((?:{folders})/[\w./-]*)`", prose(page))}
    assert paths > ADDED_BY_THE_READER
    assert not {path for path in paths - ADDED_BY_THE_READER if not (ROOT / path).exists()}


@pytest.mark.parametrize(
    ("script", "page"), [("generate_reference", "ops"), ("generate_pass_reference", "passes")]
)
def test_a_reference_is_current(script, page, warm):
    generated = run(f"python docs/{script}.py", ROOT, warm).stdout
    assert generated == (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"), "make reference"


def test_every_public_name_is_in_the_docs():
    code = " ".join(span for page in PAGES for span in re.findall(r"`([^`]+)`", prose(page)))
    folders = ("support", "dialects", "passes", "lowering", "compiler", "runtime", "frontend")
    texts = (path.read_text(encoding="utf-8") for x in folders for path in (ROOT / x).rglob("*.py"))
    lists = [x for text in texts for x in re.findall(r"(?ms)^__all__ = (\[.*?\])", text)]
    public = {name for x in lists for name in ast.literal_eval(x)}
    assert "build" in public
    assert not public - set(re.findall(r"\w+", code))

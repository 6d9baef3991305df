"""Files as people save them, and output that is never half written."""

import os

import pytest

from xdsl_tir.dialects.parsing import parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.runtime import CompileError

TEXT = """// Größe: 大
func.func @f() -> !tir.string {
  %s = tir.string "naïve ✓"
  func.return %s : !tir.string
}
"""
WRONG = TEXT.replace('tir.string "naïve ✓"', "tir.nonsense")

SAVED = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: text.replace("  ", "\t\t").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_saved_file_means_the_same(engine, save, tmp_path):
    path = tmp_path / "größe 大.mlir"
    path.write_bytes(save(TEXT))
    assert engine(path)["f"]() == "naïve ✓"
    path.write_bytes(save(WRONG))
    with pytest.raises(CompileError, match=r"größe 大\.mlir:3:\d+: error: .*tir\.nonsense"):
        engine(path)


@pytest.mark.parametrize("text", ["", "\n", "// Nothing.", "\ufeff"])
def test_an_empty_file_is_an_empty_module(engine, text):
    assert list(engine(text)) == []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (TEXT.encode("utf-16"), "UTF-16"),
        (b"ML\xefR\x0dMLIR22", "MLIR bytecode"),
        (b"\x7fELF\x02\x01\x01\x00", "binary file"),
        ("// naïve".encode("latin-1"), "not UTF-8 (byte 0xef on line 1)"),
        ("missing", "No such file"),
        ("folder", "Is a directory"),
    ],
)
def test_an_unreadable_file_gets_one_line(tool, tmp_path, data, cause):
    path = tmp_path / "k.mlir"
    if isinstance(data, bytes):
        path.write_bytes(data)
    elif data == "folder":
        path.mkdir()
    done = tool("tir-opt", path)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.startswith(f"{path}: error: ") and cause in line


def test_output_is_replaced_only_on_success(tool, tmp_path):
    out, link = tmp_path / "out.mlir", tmp_path / "link.mlir"
    out.write_text("precious")
    out.chmod(0o640)
    link.symlink_to(out)
    assert tool("tir-opt", "-o", link, input=WRONG).returncode == 1
    chunks = f"{TEXT}// -----\n{WRONG}"
    assert tool("tir-opt", "--split-input-file", "-o", link, input=chunks).returncode == 1
    assert out.read_text() == "precious"
    assert tool("tir-opt", "-o", link, input=TEXT).returncode == 0
    assert "func.func @f" in out.read_text(encoding="utf-8")
    assert (link.is_symlink(), out.stat().st_mode & 0o777) == (True, 0o640)
    assert sorted(os.listdir(tmp_path)) == ["link.mlir", "out.mlir"]


def test_names_and_messages_stay_text(engine):
    module = engine(r"""
func.func @"a\"b\\c\0A%s {}é"(%ok: i1) {
  tir.assert %ok {kind = "ValueError", message = "100%s %n \"sure\"\0A\\0"} : i1
  func.return
}""")
    function = module['a"b\\c\n%s {}é']
    assert function(True) is None
    with pytest.raises(ValueError) as raised:
        function(False)
    assert str(raised.value) == '<string>:3:3: 100%s %n "sure"\n\\0'


def test_non_ascii_text_survives_printing(engine):
    assert engine(to_text(parse(TEXT)))["f"]() == "naïve ✓"


def test_a_string_with_no_closing_quote_is_refused_at_once():
    with pytest.raises(CompileError, match=":1:17: error: this string has no closing quote"):
        parse(f'%s = tir.string "{"a" * 1000}\n')

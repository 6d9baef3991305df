"""Each override in `dialects/upstream/` makes up for a fault that xDSL still has.

Most cases are a probe that runs twice: it must succeed with our parser, verifier and printer, and
fail with xDSL's. A test here fails once xDSL mends the fault, and its message names what can then
be deleted. `test_xdsl_gaps.py` does the same for ops and their syntax.
"""

import inspect
import io
import pkgutil
from abc import ABCMeta
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple
from unittest import mock

import pytest
from xdsl.backend.llvm.convert import convert_module
from xdsl.context import Context
from xdsl.dialects import test
from xdsl.dialects.arith import Arith
from xdsl.dialects.builtin import FileLineColLoc, StringAttr, i8, i16
from xdsl.ir import Block, Operation, Region, SSAValue, SSAValues
from xdsl.irdl.dominance import DominanceInfo
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import SymbolTable, get_effects
from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination
from xdsl.transforms.loop_invariant_code_motion import LoopInvariantCodeMotionPass

from xdsl_tir.dialects import upstream
from xdsl_tir.dialects.parsing import make_context, parse
from xdsl_tir.dialects.printing import to_text
from xdsl_tir.dialects.upstream.context import ContextWithPlugins
from xdsl_tir.dialects.upstream.effects import MISSING_EFFECTS
from xdsl_tir.dialects.upstream.extensions import SOURCE_DIALECTS, TARGET_DIALECTS

CONTEXT = make_context()


class Tools(NamedTuple):
    read: Callable
    """Parses and verifies a text."""
    show: Callable
    """Prints a module."""


def read_by_xdsl(text):
    module = Parser(CONTEXT, text).parse_module()
    module.verify()
    return module


def shown_by_xdsl(module, locations=False):
    stream = io.StringIO()
    Printer(stream, print_debuginfo=locations).print_op(module)
    return stream.getvalue()


OURS = Tools(lambda text: parse(text, CONTEXT), to_text)
XDSL = Tools(read_by_xdsl, shown_by_xdsl)


class Fault(NamedTuple):
    description: str
    """What xDSL does wrong."""
    is_present: Callable[[], bool]
    pieces: tuple[str, ...]
    """What makes up for it, each as `module.function` or `module.Class.method`."""


def fault(description, is_present, *pieces):
    return Fault(description, is_present, pieces)


def only_we(probe):
    """Returns a test for a fault, given a probe that only our tools should pass."""

    def is_present():
        assert probe(OURS), "our own tools fail this probe"
        try:
            return not probe(XDSL)
        except Exception:
            return True

    return is_present


def read(text, check=lambda module: True):
    """Returns a test that only our tools read `text` as a module that passes `check`."""
    return only_we(lambda tools: check(tools.read(text)))


def refuse(text, *words):
    """Returns a test that only our tools refuse `text` with an error that holds all of `words`."""

    def probe(tools):
        try:
            tools.read(text)
        except Exception as error:
            return all(word in str(error) for word in words)
        return False

    return only_we(probe)


def print_exactly(text, **options):
    """Returns a test that only our printer writes text that reads back as the same IR."""

    def probe(tools):
        module = OURS.read(text)
        again = OURS.read(tools.show(module, **options))
        return to_text(again, generic=True) == to_text(module, generic=True)

    return only_we(probe)


def function(arguments, *lines):
    return "\n".join([f"func.func @f({arguments}) {{", *lines, "func.return", "}"])


def holding(attribute):
    return f'"test.op"() {{value = {attribute}}} : () -> ()'


def keep(attribute, spelling):
    """Returns a test that only our parser gives `attribute` the value that prints as `spelling`."""
    return read(holding(attribute), lambda module: spelling in to_text(module))


def find(module, name):
    return [op for op in module.walk() if op.name == name]


def scopes_are_copied():
    class Scope(dict):
        copy = mock.Mock(side_effect=dict)

    parser = Parser(CONTEXT, function(""))
    parser.ssa_values = Scope()
    parser.parse_module()
    return Scope.copy.called


def each_call_searches_the_module():
    text = function("", "func.call @f() : () -> ()", "func.call @f() : () -> ()")
    with mock.patch.object(SymbolTable, "lookup_symbol", wraps=SymbolTable.lookup_symbol) as search:
        XDSL.read(text)
    return search.call_count >= 2


def all_dominators_are_stored():
    chain = [f"cf.br ^b{i}\n^b{i}:" for i in range(8)]
    (op,) = find(XDSL.read(function("", *chain)), "func.func")
    stored = vars(DominanceInfo(op.body)).get("_dominance", {})
    return sum(map(len, stored.values())) == sum(range(1, 10))


def signs_of_zero_are_printed_alike():
    mixed = OURS.read(holding("dense<[0.0, -0.0]> : tensor<2xf32>"))
    positive = OURS.read(holding("dense<[0.0, 0.0]> : tensor<2xf32>"))
    return XDSL.show(mixed) == XDSL.show(positive)


def result_types_are_not_compared():
    return test.TestOp(result_types=[i8]).is_structurally_equivalent(
        test.TestOp(result_types=[i16])
    )


def cse_merges_different_regions():
    def through(type):
        return f"""%{type} = scf.if %p -> (i32) {{
          %narrow = "test.pureop"(%x) : (i32) -> {type}
          %wide = "test.pureop"(%narrow) : ({type}) -> i32
          scf.yield %wide : i32
        }} else {{ scf.yield %x : i32 }}"""

    use = '"test.op"(%i8, %i16) : (i32, i32) -> ()'
    module = XDSL.read(function("%p: i1, %x: i32", through("i8"), through("i16"), use))
    assert len(find(module, "scf.if")) == 2
    CommonSubexpressionElimination().apply(CONTEXT, module)
    return len(find(module, "scf.if")) == 1


def licm_speculates_a_division():
    body = '%r = arith.remsi %x, %y : i32  "test.op"(%r) : (i32) -> ()'
    loop = f"scf.for %i = %n to %n step %n {{ {body} }}"
    module = XDSL.read(function("%n: index, %x: i32, %y: i32", loop))
    LoopInvariantCodeMotionPass().apply(CONTEXT, module)
    return find(module, "arith.remsi")[0].parent_op().name != "scf.for"


def the_exporter_drops_linkage():
    module = XDSL.read("llvm.func internal @f() { llvm.return }")
    text = str(convert_module(module, fallback_target_triple=""))
    assert "define" in text
    return "internal" not in text


def effects_are_unknown(name):
    return lambda: get_effects(CONTEXT.get_op(name).create()) is None


def some_effects_of_arith_are_unknown():
    return any(get_effects(op.create()) is None for op in Arith.operations)


ANY_OP = '"test.op"() : () -> ()'
LOOP = "scf.while () : () -> () { scf.condition(%p) } do { scf.yield }"

PARSER, RECOVERY = "parser.MendedParser.", "recovery.RecoveringParser."
RESOURCES = "resources.ResourceParser."

FAULTS = [
    # Reading.
    fault(
        "takes escaped non-ASCII text for raw bytes",
        read(
            holding(r'"caf\C3\A9"'),
            lambda module: module.ops.first.attributes["value"] == StringAttr("café"),
        ),
        "lexer.Lexer._lex_string_literal",
        PARSER + "__init__",
    ),
    fault(
        "refuses the resources of a crash reproducer",
        read(ANY_OP + '\n{-# external_resources: { tool: { a: "b", c: true } } #-}'),
        RESOURCES + "_parse_file_metadata_dictionary",
    ),
    fault(
        "keeps a resource as text, apart from the attribute that names it",
        read(
            holding("dense_resource<seven> : tensor<1xi8>")
            + '\n{-# dialect_resources: { builtin: { seven: "0x0100000007" } } #-}',
            lambda module: "dense<7>" in str(module),
        ),
        RESOURCES + "_parse_builtin_dense_resource_attr",
        RESOURCES + "parse_optional_str_literal",
        RESOURCES + "_parse_dialect_type_or_attribute_body",
        "dense.from_resource",
        "dense.parse_dense_type",
        "dense.read_hex",
    ),
    fault(
        "records no position for an op",
        read(ANY_OP, lambda module: isinstance(module.ops.first.location, FileLineColLoc)),
        PARSER + "parse_operation",
    ),
    fault(
        "has no hook for another class or syntax of an op",
        read(function("%x: f32", "%r = arith.remf %x, %x : f32")),
        PARSER + "_get_op_by_name",
    ),
    fault(
        "refuses some of MLIR's properties",
        read(function("%a: i32", '%r = "arith.divsi"(%a, %a) <{isExact}> : (i32, i32) -> i32')),
        PARSER + "_parse_generic_operation",
    ),
    fault(
        "copies the values in scope for each region",
        scopes_are_copied,
        "parser._Scope.copy",
        PARSER + "parse_optional_region",
    ),
    fault(
        "cannot read an alias of a location that is defined later",
        read(f'{ANY_OP} loc(#here)\n#here = loc("a.py":1:2)'),
        PARSER + "_parse_location",
    ),
    fault(
        "cannot read a range of columns in a location",
        read(f'{ANY_OP} loc("a.py":1:2 to :5)'),
        PARSER + "_parse_location",
    ),
    fault(
        "cannot read the location of an induction variable",
        read(function("", "affine.for %i loc(unknown) = 0 to 4 {}")),
        PARSER + "parse_optional_argument",
    ),
    fault(
        "changes the bits of a scalar NaN",
        keep("0x7F800123 : f32", "0x7F800123"),
        PARSER + "parse_optional_builtin_int_or_float_attr",
    ),
    fault(
        "changes the bits of a NaN in a dense attribute",
        keep("dense<0x7F800123> : tensor<2xf32>", "0x7F800123"),
        RESOURCES + "parse_dense_int_or_fp_elements_attr",
        "dense.parse_dense",
    ),
    fault(
        "does not unpack the bools of a hex string",
        keep('dense<"0x05"> : vector<4xi1>', "[true, false, true, false]"),
        "dense.from_hex",
    ),
    # Reporting mistakes in text.
    fault(
        "stops at the first mistake",
        refuse("first.op\nsecond.op", "first.op is not", "second.op is not"),
        RECOVERY + "__init__",
        RECOVERY + "parse_optional_operation",
    ),
    fault(
        "does not say where an undefined value is used",
        refuse(function("", '"test.op"(%lost) : (i32) -> ()'), "%lost", ":2:"),
        RECOVERY + "parse_operation",
        RECOVERY + "resolve_operand",
    ),
    fault(
        "takes a stray token in a region for a bad label",
        refuse(function("", "42"), "expected an operation"),
        RECOVERY + "_parse_block",
    ),
    fault(
        "has no limit on nesting",
        refuse("builtin.module {" * 110 + "}" * 110, "limit of"),
        RECOVERY + "parse_optional_region",
    ),
    fault(
        "has no limit on lanes",
        refuse(holding("vector<20000000xi8>"), "limit of"),
        RECOVERY + "_parse_vector_attrs",
    ),
    fault(
        "has no limit on the elements of a constant",
        refuse(holding(f"dense<0> : tensor<{1 << 60}xi8>"), "limit of"),
        "dense._check_splat",
    ),
    fault(
        "stores each element of a splat",
        read(function("", f"%t = arith.constant dense<0> : tensor<{1 << 60}xi8>")),
        *(f"dense.HugeSplat.__{method}__" for method in ("init", "repr", "eq")),
    ),
    # Printing.
    fault(
        "prints zeros of both signs as a splat",
        signs_of_zero_are_printed_alike,
        "printer.ExactPrinter.print_attribute",
        "printer.BitsPrinter.print_attribute",
    ),
    fault(
        "changes the bits of a NaN that it prints",
        print_exactly(holding("0x7F800123 : f32")),
        "printer.ExactPrinter.print_attribute",
        "printer.BitsPrinter.print_attribute",
    ),
    fault(
        "does not pack the bools of a hex string",
        only_we(
            lambda tools: (
                f'"0x{"55" * 16}"'
                in tools.show(OURS.read(holding(f"dense<{[1, 0] * 64}> : tensor<128xi1>")))
            )
        ),
        "dense.bytes_to_print",
    ),
    fault(
        "misnumbers the symbols of an affine subscript",
        print_exactly(
            function(
                "%m: memref<4xf32>, %i: index, %n: index",
                "%r = affine.load %m[%i + symbol(%n)] : memref<4xf32>",
            )
        ),
        "printer.ExactPrinter.print_op",
    ),
    fault(
        "prints a function that returns a function without brackets",
        print_exactly("func.func @f(%g: () -> i32) -> (() -> i32) { func.return %g : () -> i32 }"),
        "printer.ExactPrinter.print_op",
    ),
    fault(
        "leaves the branches out of an scf.execute_region with no results",
        print_exactly(function("", "scf.execute_region { cf.br ^end\n^end: scf.yield }")),
        "printer.ExactPrinter.print_op",
    ),
    fault(
        "prints the location of an scf.while before its regions",
        print_exactly(function("%p: i1", LOOP), locations=True),
        "printer.ExactPrinter.print_op",
    ),
    # Verifying.
    fault(
        "accepts a use before its definition",
        refuse(function("", '"test.op"(%x) : (i32) -> ()', "%x = arith.constant 0 : i32")),
        "checks.has_ordered_regions",
        "checks.verify_op",
    ),
    fault(
        "stores every dominator of each block, which is quadratic",
        all_dominators_are_stored,
        "dominance.reverse_postorder",
        "dominance.walk_dominator_tree",
    ),
    fault(
        "allows linalg.index only in a linalg.generic",
        read(
            function(
                "%m: memref<4xindex>",
                '"linalg.reduce"(%m, %m) <{dimensions = array<i64>}> ({',
                "^body(%x: index, %y: index):",
                "%i = linalg.index 0 : index",
                "linalg.yield %i : index",
                "}) : (memref<4xindex>, memref<4xindex>) -> ()",
            )
        ),
        "checks._check_linalg_index",
    ),
    fault(
        "tells a memref with the default memory space from one with none",
        read(function("%m: memref<f32, 0>", "memref.dealloc %m : memref<f32>")),
        "builtin_types.BuiltinTypeParser._parse_memref_attrs",
    ),
    fault(
        "cannot read a semi-affine map",
        read(holding("affine_map<(i)[n] -> (i mod n)>")),
        "builtin_types.BuiltinTypeParser.parse_affine_map",
        "builtin_types.SemiAffineParser._create_binop_expr",
    ),
    fault(
        "cannot read a semi-affine set",
        read(holding("affine_set<(i)[n] : (i * n >= 0)>")),
        "builtin_types.BuiltinTypeParser.parse_affine_set",
    ),
    fault(
        "accepts arith on unsigned ints",
        refuse(function("%u: ui32", "%r = arith.addi %u, %u : ui32")),
        "checks._check_signless",
    ),
    fault("searches the module for each call", each_call_searches_the_module, "checks._check_call"),
    fault(
        "accepts a branch to the entry block",
        refuse('"test.op"() ({ ^entry: cf.br ^entry }) : () -> ()'),
        "checks._check_successors",
    ),
    fault(
        "accepts a branch with the wrong arguments",
        refuse(function("", "cf.br ^next", "^next(%x: i32):")),
        "checks._check_branch_arguments",
    ),
    fault(
        "accepts a yield of the wrong type",
        refuse(
            function(
                "%p: i1, %x: f32",
                "%r = scf.if %p -> (i32) { scf.yield %x : f32 } else { scf.yield %x : f32 }",
            )
        ),
        "checks._check_terminator",
    ),
    fault(
        "accepts an scf.if with results and no else region",
        refuse(function("%p: i1", "%r = scf.if %p -> (i1) { scf.yield %p : i1 }")),
        "checks._check_regions",
    ),
    fault(
        "does not name the terminator that a function lacks",
        refuse(f"func.func @f() {{ {ANY_OP} }}", "func.return"),
        "checks.terminator_name",
    ),
    fault(
        "describes a mismatch of types by the name of a constraint variable",
        refuse(
            function("%a: i32, %b: i8", '%r = "arith.addi"(%a, %b) : (i32, i8) -> i32'),
            "the same type",
        ),
        "checks.reword",
    ),
    # Transforming.
    *(
        fault(
            f"declares no effects for {name}",
            effects_are_unknown(name),
            "effects.undeclared_effects",
        )
        for name in MISSING_EFFECTS
    ),
    fault(
        "declares no effects for some ops of arith",
        some_effects_of_arith_are_unknown,
        "effects.undeclared_effects",
    ),
    fault(
        "takes ops with different result types for equivalent",
        result_types_are_not_compared,
        "equivalence.ComparesResultTypes.is_structurally_equivalent",
        "equivalence.ComparesRegionTypes.is_structurally_equivalent",
    ),
    fault(
        "looks for virtual subclasses in each isinstance of an op",
        lambda: type(test.TestOp).__instancecheck__ is ABCMeta.__instancecheck__,
        "classes.WithoutVirtualSubclasses.__instancecheck__",
    ),
    fault(
        "walks a nest with a generator for each op, region and block",
        lambda: all("yield from" in inspect.getsource(x.walk) for x in (Operation, Region, Block)),
        "shortcuts.walk",
        "shortcuts.children_with_regions",
        "shortcuts.TakesShortcuts.walk",
    ),
    fault(
        "creates an op through the setters that change one",
        lambda: "self.operands = operands" in inspect.getsource(Operation.__init__),
        "shortcuts.create",
        "shortcuts.TakesShortcuts.create",
    ),
    fault(
        "looks for a cycle whenever an op is inserted",
        lambda: "regions" not in inspect.getsource(Block._attach_op),
        "shortcuts.insert",
    ),
    fault(
        "searches an op's traits at each question",
        lambda: "for t in cls.traits" in inspect.getsource(Operation.get_trait),
        "shortcuts.TakesShortcuts.has_trait",
    ),
    fault(
        "hashes ops and values, and indexes them, in Python code",
        lambda: inspect.isfunction(SSAValue.__hash__) and inspect.isfunction(SSAValues.__getitem__),
        "shortcuts.TakesShortcuts.__hash__",
        "shortcuts._Result.__hash__",
        "shortcuts._Values.__getitem__",
    ),
    fault(
        "has a context that never looks among the plug-ins, of which tir is one",
        lambda: ContextWithPlugins().get_op("tir.add") and not Context().get_optional_op("tir.add"),
        *(
            f"context.ContextWithPlugins.get_optional_{kind}"
            for kind in ("dialect", "op", "type", "attr")
        ),
        "context.ContextWithPlugins.clone",
    ),
]

REPLACEMENTS = [
    fault(
        "merges regions that compute in different types",
        cse_merges_different_regions,
        "the common subexpression elimination in passes/cleanup/",
    ),
    fault(
        "hoists a division that may trap out of a loop that may not run",
        licm_speculates_a_division,
        "the loop-invariant code motion in passes/cleanup/",
    ),
    fault(
        "exports a function without its linkage",
        the_exporter_drops_linkage,
        "the printer of LLVM IR in lowering/llvm/",
    ),
]
"""The faults behind the whole passes that we have in place of xDSL's."""

# The other file's cases cover the extended dialects, and so the modules that only serve them.
EXTENDING = {*SOURCE_DIALECTS, *TARGET_DIALECTS, "extensions", "lists", "syntax", "unsupported"}


def overrides_in(cls):
    """Returns the methods of `cls` that replace one which it inherits from outside this project."""
    foreign = [base for base in cls.__mro__[:-1] if not base.__module__.startswith("xdsl_tir")]
    methods = [name for name in vars(cls) if inspect.isroutine(getattr(cls, name))]
    return [name for name in methods if any(name in vars(base) for base in foreign)]


def pieces_in(name):
    """Returns the overrides, the checks and the public functions of a module in `upstream/`."""
    module = import_module(f"{upstream.__name__}.{name}")
    pieces = set()
    for member, value in vars(module).items():
        if getattr(value, "__module__", None) != module.__name__:
            continue
        if inspect.isclass(value):
            pieces.update(f"{name}.{member}.{method}" for method in overrides_in(value))
        elif member.startswith("_check_") or not member.startswith("_"):
            pieces.add(f"{name}.{member}")
    return pieces


def test_every_piece_has_a_case():
    names = (module.name for module in pkgutil.iter_modules(upstream.__path__))
    modules = {x for x in names if x not in EXTENDING and x.partition("_")[0] not in EXTENDING}
    covered = {piece for case in FAULTS for piece in case.pieces}
    assert {piece.partition(".")[0] for piece in covered} == modules
    assert covered == {piece for name in modules for piece in pieces_in(name)}


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case.description)
def test_xdsl_still_needs_the_override(case):
    assert case.is_present(), (
        f"It is no longer true that xDSL {case.description}. Delete this case, and from "
        f"dialects/upstream/ delete {', '.join(case.pieces)}, or the part that no other case needs."
    )


@pytest.mark.parametrize("case", REPLACEMENTS, ids=lambda case: case.description)
def test_xdsl_still_needs_the_replacement(case):
    assert case.is_present(), (
        f"It is no longer true that xDSL {case.description}. Delete this case, and see whether "
        f"xDSL's own can now replace {case.pieces[0]}."
    )

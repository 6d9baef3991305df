"""Random programs that pass three buffer variables through every kind of control flow.

Each allocation is stamped with a number of its own. A probe has the host measure the heap, and then
reports the stamps of the three variables. Nothing else can be reached at that moment, so the heap
should hold no more buffers than there are different stamps.

As a script, this checks the programs of some seeds. Run it with MALLOC_PERTURB_ set, so that
reading freed memory gives a wrong stamp.
"""

import ctypes
import itertools
import random
import sys
from contextlib import contextmanager

import numpy as np

from xdsl_tir.runtime import build, interpret, register_extern
from xdsl_tir.runtime.calling.library import function_address

ELEMENTS = 1 << 16
BUFFER = "memref<?xi64, strided<[?], offset: ?>>"
PARAMETERS = (
    f"%depth: index, %probing: i1, %stamps: memref<i64>, %a: {BUFFER}, %b: {BUFFER}, %c: {BUFFER}"
)
THREE = ", ".join([BUFFER] * 3)
TYPE = f"(index, i1, memref<i64>, {THREE}) -> ({THREE})"


def buffer_types(values):
    return ", ".join(BUFFER for _ in values)


class Program:
    def __init__(self, seed):
        self.random, self.numbers, self.lines = random.Random(seed), itertools.count(), []
        for name in ("main", "helper"):
            self.emit(f"func.func @{name}({PARAMETERS}) -> ({THREE}) {{")
            for n in range(4):
                self.emit(f"%c{n} = arith.constant {n} : index")
            self.emit(f"%size = arith.constant {ELEMENTS} : index")
            self.emit("%one = arith.constant 1 : i64")
            self.emit("%false = arith.constant false")
            self.emit("%deeper = arith.cmpi sgt, %depth, %c0 : index")
            self.emit("%less = arith.subi %depth, %c1 : index")
            self.probing = "%probing"
            variables = self.block(["%a", "%b", "%c"], [0, 1, 2], 3 if name == "main" else 1)
            self.emit(f"func.return {', '.join(variables)} : {THREE}\n}}")

    def emit(self, line):
        self.lines.append(line)

    def fresh(self, count, sigil="%"):
        return [f"{sigil}v{next(self.numbers)}" for _ in range(count)]

    def value(self, text):
        (name,) = self.fresh(1)
        self.emit(f"{name} = {text}")
        return name

    def stamp_of(self, buffer):
        return self.value(f"memref.load {buffer}[%c2] : {BUFFER}")

    def condition(self, variables):
        stamp = self.stamp_of(self.random.choice(variables))
        return self.value(f"arith.trunci {stamp} : i64 to i1")

    def trips(self):
        return f"%c{self.random.choice([0, 1, 2, 3, 3])}"

    def block(self, variables, assignable, depth):
        """Emits statements that assign only some of the variables, and returns the new values."""
        simple = [self.allocate, self.allocate, self.copy, self.view, self.select]
        nested = [self.branch, self.for_loop, self.while_loop, self.cf_loop, self.borrowing_loop]
        if len(assignable) == 3:
            simple += [self.call, self.call]
        for _ in range(self.random.randint(1, 4)):
            if depth and self.random.random() < 0.6:
                some = self.random.sample(assignable, self.random.randint(1, len(assignable)))
                some = self.random.choice([some, assignable])
                variables = self.random.choice(nested)(variables, some, depth - 1)
            else:
                variables = self.random.choice(simple)(variables, self.random.choice(assignable))
            if self.random.random() < 0.5:
                self.probe(variables)
        return variables

    def probe(self, variables):
        self.emit(f'scf.if {self.probing} {{\ntir.call_extern "measure"() : () -> ()')
        stamps = ", ".join(map(self.stamp_of, variables))
        self.emit(f'tir.call_extern "report"({stamps}) : (i64, i64, i64) -> ()\n}}')

    def allocate(self, variables, target):
        kind = self.random.choice(["alloc", "alloca"])
        memory = self.value(f"memref.{kind}(%size) : memref<?xi64>")
        # Other workers draw stamps too, so what a parallel loop draws is never reported.
        stamp = self.value("memref.atomic_rmw addi %one, %stamps[] : (i64, memref<i64>) -> i64")
        if self.probing == "%false":
            stamp = self.stamp_of(self.random.choice(variables))
        for n in range(4):
            self.emit(f"memref.store {stamp}, {memory}[%c{n}] : memref<?xi64>")
        buffer = self.value(f"memref.cast {memory} : memref<?xi64> to {BUFFER}")
        if kind == "alloc" and self.random.random() < 0.3:
            self.emit(f"scf.if %deeper {{\nmemref.dealloc {memory} : memref<?xi64>\n}}")
        return assigned(variables, [target], [buffer])

    def copy(self, variables, target):
        other = self.random.randrange(3)
        return assigned(variables, [target], [variables[other]])

    def view(self, variables, target):
        source, four = self.random.choice(variables), self.value("arith.constant 4 : index")
        back = self.value("arith.constant -1 : index")
        view = self.value(f"memref.subview {source}[%c3] [{four}] [{back}] : {BUFFER} to {BUFFER}")
        return assigned(variables, [target], [view])

    def select(self, variables, target):
        condition, sides = self.condition(variables), self.random.choices(variables, k=2)
        chosen = self.value(f"arith.select {condition}, {', '.join(sides)} : {BUFFER}")
        return assigned(variables, [target], [chosen])

    def call(self, variables, target):
        results, inner = self.fresh(3), self.fresh(3)
        arguments = ", ".join(self.random.choices(variables, k=3))
        self.emit(f"{', '.join(results)} = scf.if %deeper -> ({THREE}) {{")
        call = f"func.call @helper(%less, {self.probing}, %stamps, {arguments}) : {TYPE}"
        if self.probing == "%false":
            inner = variables
        else:
            self.emit(f"{', '.join(inner)} = {call}")
        self.emit(f"scf.yield {', '.join(inner)} : {THREE}\n}} else {{")
        self.emit(f"scf.yield {', '.join(variables)} : {THREE}\n}}")
        return results

    def passing(self, variables, some):
        """Some of the variables, in any order, as the operands of a terminator."""
        values = self.random.sample([variables[i] for i in some], len(some))
        return f"{', '.join(values)} : {buffer_types(some)}"

    def branch(self, variables, some, depth):
        results, condition = self.fresh(len(some)), self.condition(variables)
        self.emit(f"{', '.join(results)} = scf.if {condition} -> ({buffer_types(some)}) {{")
        for end in ("} else {", "}"):
            self.emit(f"scf.yield {self.passing(self.block(variables, some, depth), some)}\n{end}")
        return assigned(variables, some, results)

    def for_loop(self, variables, some, depth):
        results, carried, (i,) = self.fresh(len(some)), self.fresh(len(some)), self.fresh(1)
        initial = ", ".join(f"{x} = {variables[n]}" for x, n in zip(carried, some, strict=True))
        self.emit(f"{', '.join(results)} = scf.for {i} = %c0 to {self.trips()} step %c1")
        self.emit(f"iter_args({initial}) -> ({buffer_types(some)}) {{")
        inside = self.block(assigned(variables, some, carried), some, depth)
        self.emit(f"scf.yield {self.passing(inside, some)}\n}}")
        return assigned(variables, some, results)

    def while_loop(self, variables, some, depth):
        results, before, after = (self.fresh(len(some)) for _ in range(3))
        (count, i, j), types = self.fresh(3), f"index, {buffer_types(some)}"
        initial = ", ".join(f"{x} = {variables[n]}" for x, n in zip(before, some, strict=True))
        self.emit(f"{count}, {', '.join(results)} = scf.while ({i} = %c0, {initial})")
        self.emit(f": ({types}) -> ({types}) {{")
        inside = self.block(assigned(variables, some, before), some, 0)
        more = self.value(f"arith.cmpi slt, {i}, {self.trips()} : index")
        self.emit(f"scf.condition({more}) {i}, {', '.join(inside[n] for n in some)} : {types}")
        self.emit(f"}} do {{\n^bb0({j}: index, {typed(after)}):")
        inside = self.block(assigned(variables, some, after), some, depth)
        following = self.value(f"arith.addi {j}, %c1 : index")
        self.emit(f"scf.yield {following}, {', '.join(inside[n] for n in some)} : {types}\n}}")
        return assigned(variables, some, results)

    def cf_loop(self, variables, some, depth):
        """The body takes the header's arguments as they are, and the exit through its own."""
        results, carried, leaving = (self.fresh(len(some)) for _ in range(3))
        (header, body, exit), (i,) = self.fresh(3, "^"), self.fresh(1)
        types = f"index, {buffer_types(some)}"
        self.emit(f"{', '.join(results)} = scf.execute_region -> ({buffer_types(some)}) {{")
        self.emit(f"cf.br {header}(%c0, {', '.join(variables[n] for n in some)} : {types})")
        self.emit(f"{header}({i}: index, {typed(carried)}):")
        inside = self.block(assigned(variables, some, carried), some, 0)
        more = self.value(f"arith.cmpi slt, {i}, {self.trips()} : index")
        self.emit(f"cf.cond_br {more}, {body}, {exit}({self.passing(inside, some)})\n{body}:")
        inside = self.block(inside, some, depth)
        following = self.value(f"arith.addi {i}, %c1 : index")
        self.emit(f"cf.br {header}({following}, {', '.join(inside[n] for n in some)} : {types})")
        self.emit(
            f"{exit}({typed(leaving)}):\nscf.yield {', '.join(leaving)} : {buffer_types(some)}\n}}"
        )
        return assigned(variables, some, results)

    def borrowing_loop(self, variables, some, depth):
        """It adds the stamps that it sees to the counter. It holds more than three variables."""
        outer, self.probing, (i,) = self.probing, "%false", self.fresh(1)
        self.emit(f"tir.for {self.random.choice(['', 'parallel'])} {i} = %c0 to {self.trips()} {{")
        for buffer in self.block(variables, some, depth):
            low = self.value(f"arith.andi {self.stamp_of(buffer)}, %one : i64")
            self.value(f"memref.atomic_rmw addi {low}, %stamps[] : (i64, memref<i64>) -> i64")
        self.emit("}")
        self.probing = outer
        return variables


def typed(names):
    return ", ".join(f"{name}: {BUFFER}" for name in names)


def assigned(variables, positions, values):
    new = dict(zip(positions, values, strict=True))
    return [new.get(position, old) for position, old in enumerate(variables)]


class Heap(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in "a b c d mapped e f used g h".split()]  # noqa: SIM905


# It is made once, since each `CDLL` leaves garbage that would count as memory in use.
_mallinfo = ctypes.CDLL(None).mallinfo2
_mallinfo.restype = Heap


@contextmanager
def without_arena():
    """Holds the arena as another call would, so that every buffer is on the measured heap."""
    take = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
    state = ctypes.c_char()
    block = take(function_address("arena_take"))(ctypes.byref(state), 1)
    assert block
    yield
    ctypes.CFUNCTYPE(None, ctypes.c_void_p)(function_address("arena_give_back"))(block)


def bytes_in_use():
    heap = _mallinfo()
    return heap.used + heap.mapped


def check(seeds):
    """Returns the number of probes at which the heap held just the reachable buffers, and some."""
    heaps, reports, exact = [], [], 0
    register_extern("measure", ctypes.CFUNCTYPE(None)(lambda: heaps.append(bytes_in_use())))
    report = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 3)(lambda *stamps: reports.append(stamps))
    register_extern("report", report)

    def run(function):
        heaps.clear()
        reports.clear()
        stamps, argument, before = np.array(1), np.zeros(4, np.int64), bytes_in_use()
        results = function(2, True, stamps, argument, argument, argument)
        reports.append(tuple(int(x[2]) for x in results))
        heaps.append(bytes_in_use())
        del results
        reports.append((0, 0, 0))
        heaps.append(bytes_in_use())
        return [*reports, int(stamps)], [round((x - before) / (8 * ELEMENTS)) for x in heaps]

    for seed in seeds:
        text = "\n".join(Program(seed).lines)
        expected, _ = run(interpret(text)["main"])
        stamps, held = run(build(text)["main"])
        assert stamps == expected, f"seed {seed} reads other stamps than the interpreter"
        for reachable, count in zip((set(x) - {0} for x in stamps[:-1]), held, strict=True):
            assert count <= len(reachable), f"seed {seed} holds {count} buffers for {reachable}"
            exact += count == len(reachable) > 0
    return exact


if __name__ == "__main__":
    with without_arena():
        print(check(range(int(sys.argv[1]), int(sys.argv[2]))))

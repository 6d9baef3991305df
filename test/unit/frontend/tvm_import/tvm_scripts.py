"""Bodies in TVMScript of a function of `a` and `b`, which are eight int32s each."""

import textwrap

import tvm

A = [3, -1, 4, -1, 5, 9, -2, 6]


def prim_func(body: str, s_tir: bool = True):
    header = 'def f(a: T.Buffer((8,), "int32"), b: T.Buffer((8,), "int32")):\n'
    indented = textwrap.indent(textwrap.dedent(body), "    ")
    return tvm.script.from_source(f"@T.prim_func(s_tir={s_tir})\n{header}{indented}")


RUN = {
    "a narrowing cast wraps": (
        """
        for i in range(8):
            b[i] = T.Cast("int32", T.Cast("int64", i) * T.int64(2**30)) // 2**30
        """,
        [0, 1, -2, -1, 0, 1, -2, -1],
    ),
    "an unsigned counter wraps": (
        """
        for i in T.serial(T.uint8(0), T.uint8(8)):
            b[i] = T.Cast("int32", i * i * i)
        """,
        [0, 1, 8, 27, 64, 125, 216, 87],
    ),
    "break and continue": (
        """
        for i in T.parallel(2):
            for j in T.serial(4 * i, 8):
                if a[j] < 0:
                    continue
                if j > 4 * i + 3:
                    break
                b[j] = a[j]
            while b[4 * i] < 100:
                b[4 * i] = b[4 * i] * 2
                if b[4 * i] > 10:
                    break
        """,
        [12, 0, 4, 0, 20, 9, 0, 6],
    ),
    "an init that uses its reduction's axis": (
        """
        for k in range(8):
            with T.sblock("sum"):
                v = T.axis.reduce(8, k)
                with T.init():
                    b[v] = 10
                b[v] = b[v] + a[v]
        """,
        [13, *A[1:]],
    ),
    "a reduction that runs backwards starts again at its end": (
        """
        for k in range(8):
            with T.sblock("sum"):
                v = T.axis.reduce(8, 7 - k)
                with T.init():
                    b[0] = 10
                b[0] = b[0] + a[v]
        """,
        [13, 0, 0, 0, 0, 0, 0, 0],
    ),
    "a reduction that reads its total through a view": (
        """
        same = T.decl_buffer((8,), "int32", data=b.data)
        for k in range(3):
            with T.sblock("sum"):
                v = T.axis.reduce(3, k)
                with T.init():
                    b[0] = 1
                b[0] = b[0] + same[0] * a[2 * v]
        """,
        [120, 0, 0, 0, 0, 0, 0, 0],
    ),
    "a view of a smaller view": (
        """
        small = T.decl_buffer((2,), "uint8", data=a.data)
        large = T.decl_buffer((32,), "uint8", data=small.data)
        b[0] = T.Cast("int32", large[7])
        """,
        [255, 0, 0, 0, 0, 0, 0, 0],
    ),
    "builtins": (
        """
        t = T.alloc_buffer((2,), "int32", scope="global.workspace")
        t[0] = T.if_then_else(a[0] < 0, T.undef(), 7)
        T.call_intrin("int32", "tirx.prefetch", T.address_of(a[0]), 0, 3, 1)
        T.call_packed("testing.echo", "a result that is no int32")
        b[0] = T.Cast("int32", T.ldexp(T.float32(1.5), a[0]))
        b[1] = T.call_llvm_pure_intrin("int32", "llvm.ctpop", a[1])
        b[2] = T.call_intrin("int32", "tirx.atomic_add", T.address_of(t[0]), a[2])
        b[3] = t[0]
        """,
        [12, 32, 7, 11, 0, 0, 0, 0],
    ),
    "launched threads get their barriers": (
        """
        x = T.launch_thread("threadIdx.x", 4)
        v = T.launch_thread("vthread.x", 2)
        s = T.alloc_buffer((8,), "int32", scope="shared")
        s[2 * x + v] = a[2 * x + v]
        b[2 * x + v] = s[6 - 2 * x + v]
        """,
        [-2, 6, 5, 9, 4, -1, 3, -1],
    ),
    "a butterfly shuffle": (
        """
        x = T.launch_thread("threadIdx.x", 8)
        b[x] = T.tvm_warp_shuffle_xor(T.tvm_warp_activemask(), a[x], 3, 4, 32)
        """,
        [-1, 4, -1, 3, 6, -2, 9, 5],
    ),
}
"""What each leaves in `b`, which starts as zeros, when `a` is `A`."""

REFUSED = {
    "a thread binding that does not start from 0": """
        for i in T.thread_binding(2, 6, thread="threadIdx.x"):
            b[i] = a[i]
        """,
    "a launch that gives threadIdx.x two extents": """
        for j in T.thread_binding(1, thread="blockIdx.x"):
            for i in T.thread_binding(4, thread="threadIdx.x"):
                b[i] = 1
            for i in T.thread_binding(8, thread="threadIdx.x"):
                a[i] = 1
        """,
    "a schedule that TVM cannot lower": """
        with T.sblock("part"):
            part = T.match_buffer(a[2:6], (4,), "int32")
            b[0] = part[0]
        """,
    "a return that leaves a launch": """
        x = T.launch_thread("threadIdx.x", 8)
        return a[x]
        """,
    "tir.max: operand 'a' must be an int": """
        for i in range(8):
            b[i] = T.Cast("int32", T.max(a[i] > 0, b[i] > 0))
        """,
    "tir.min: operand 'a' must be an int": """
        b[0] = T.Cast("int32", T.min(a[0] > 0, b[0] > 0))
        """,
}
"""Each under what its error says."""

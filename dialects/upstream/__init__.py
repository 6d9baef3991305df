"""Everything that shadows, overrides or makes up for a part of xDSL 0.75.

No class of xDSL's is patched, and nothing here is registered in a context. Each piece has a case in
`test/unit/dialects/upstream/` that shows xDSL's fault. That test fails once xDSL mends the fault,
and names what can then be deleted.

| Module | What it supplies |
|---|---|
| `affine`, `arith`, `linalg`, `llvm`, `math`, `memref`, `nvvm`, `scf`, `vector` | Ops and syntax |
| `complex`, `func`, `index`, `memref_views` | More ops and syntax |
| `builtin_types` | Default layouts and memory spaces, and semi-affine maps |
| `unsupported` | The refusals of valid MLIR that cannot run |
| `extensions` | The lookup through which the parser finds those |
| `syntax`, `linalg_formulas` | Their shared helpers |
| `lexer`, `parser`, `dense` | Reading all that MLIR 22 writes, with every bit kept |
| `recovery` | Reporting more than one mistake in a file, and limiting the size of input |
| `context` | A context that looks among the plug-ins for a dialect that it lacks |
| `printer` | Printing text that reads back the same |
| `checks`, `dominance` | The checks that xDSL's verifier leaves out |
| `effects` | The memory effects of ops for which xDSL declares none |
| `classes` | A metaclass under which `isinstance` is quick |
| `shortcuts` | Quicker ways to create, insert and walk ops |
| `equivalence` | Comparing regions by their types too, so that `cse` is sound |

Importing one of xDSL's dialects takes 30 to 70 ms. So this file imports nothing, and the modules
that every program needs refer to other dialects' ops by name rather than by class.
"""

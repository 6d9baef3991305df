"""Translates TVM's PrimFuncs to tir. All modules here but the first need `apache-tvm`.

| Module | Its job |
|---|---|
| `module` | Holds `from_tvm`, and can be imported without TVM |
| `function` | Translates one PrimFunc, with its parameters and its result |
| `preparation` | Has TVM's own passes lower a schedule that needs it |
| `scope` | Records what each of TVM's variables and buffers has become |
| `expressions`, `calls` | Translate values |
| `statements`, `blocks` | Translate loops, branches, launches and reductions |
| `allocations` | Translates buffers and views |
| `exits` | Translates `break`, `continue` and `return` |
| `wrapping` | Removes the wraps of int32 arithmetic that cannot overflow |
| `script` | Finds the lines of TVMScript that errors point to |
"""

"""From the llvm dialect to LLVM IR and machine code, through llvmlite."""

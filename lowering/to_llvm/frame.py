"""What the code of any function needs in order to call the runtime library and to fail."""

from typing import Any

from xdsl.dialects import llvm
from xdsl.ir import Attribute, Block, SSAValue

from ..llvm.library import PREFIX
from .code import Code
from .symbols import Attributes, Symbols


class Frame:
    """An LLVM function that is being written, with the state of the call that runs it."""

    def __init__(self, symbols: Symbols, code: Code, call_state: SSAValue | None):
        self.symbols, self.code = symbols, code
        self.call_state = call_state
        """The pointer through which errors are recorded, if the convention has one."""
        self.failure = Block()
        """The block to which control goes once an error has been recorded."""

    def string(self, text: str) -> SSAValue:
        """Returns the address of a constant C string."""
        return self.code.address_of(self.symbols.string(text))

    def call_c(
        self, name: str, result: Attribute | None, *operands: SSAValue, attributes: Attributes = ()
    ) -> Any:
        """Declares and calls a function of the C library."""
        signature = llvm.LLVMFunctionType([x.type for x in operands], result)
        self.symbols.declare(name, signature, attributes)
        return self.code.call(name, signature, *operands)

    def support(
        self, name: str, result: Attribute | None, *operands: SSAValue, attributes: Attributes = ()
    ) -> Any:
        """Declares and calls a function of the runtime library."""
        return self.call_c(PREFIX + name, result, *operands, attributes=attributes)

    def state(self, offset: int = 0) -> SSAValue:
        """Returns the address of a field of the call's state."""
        assert self.call_state is not None
        return self.code.offset(self.call_state, int(offset))

    def leave_if(self, failed: SSAValue) -> None:
        """Leaves the function if a callee has recorded an error."""
        after = Block()
        self.code.branch(failed, self.failure, after)
        self.code.start(after)

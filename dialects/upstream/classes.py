"""Quick `isinstance` tests for our own ops.

xDSL's ops are abstract base classes. A failing `isinstance` test therefore runs Python code that
looks for virtual subclasses, and takes five times as long. Passes make millions of such tests, and
no op has a virtual subclass.
"""

from abc import ABCMeta


class WithoutVirtualSubclasses(ABCMeta):
    """The metaclass of an abstract class whose instances are tested as a plain class's are."""

    __instancecheck__ = type.__instancecheck__

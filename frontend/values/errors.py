"""The error with which any layer of the front end refuses a piece of Python."""


class Unsupported(Exception):
    """Python that a kernel cannot hold. The message names it."""

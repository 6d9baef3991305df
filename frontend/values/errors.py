"""The error with which any layer of the front end refuses a piece of Python."""


class Unsupported(Exception):
    """A piece of Python that a kernel cannot hold.

    The message completes the sentence "a kernel cannot use ...", and says what to write instead.
    """

"""What the model notes during one call, and the names under which it notes it."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum

from ..outcome import Outcome


class Allowed(StrEnum):
    """The ways in which a kernel's value may differ from CPython's.

    docs/frontend.md lists all but the last two, in which NumPy's own result is an accident.
    """

    MATH_ROUNDING = "a math function within its error bound"
    IEEE_RESULT = "NaN or infinity where math or float division raises"
    ANY_ORDER = "a sum in another order"
    FUSED = "a product fused into a running sum"
    EXACT_INT = "an exact int, where a Python int and a NumPy int join"
    SATURATED = "a float that saturates as it becomes an int"
    UNUSED = "an error in a value that is never used"
    OVERLAP = "an assignment between overlapping views, where NumPy's order shows"
    SIGN = "a sign of zero or NaN that NumPy leaves open"


class Excuse(StrEnum):
    """The reasons for which a kernel may raise what CPython does not."""

    WIDE_INT = "a Python int passed 64 bits"
    LITERAL = "a literal on a path not taken does not fit its type"
    NEGATIVE_INDEX = "an index was negative"
    NEGATIVE_POWER = "a Python int was raised to a negative power"
    UNASSIGNED = "RuntimeError for a variable with no value"
    WRAPPED = "np.where wrapped a Python int that did not fit"
    NAN_IDENTITY = "two NaNs were compared as items, by identity"
    BROADCAST = "an assignment broadcast an axis of one element"
    EXACT_INT = "an exact int left its range, or was divided by zero"


class OutOfFuel(BaseException):
    """A loop has run for longer than any that the generator writes. Shrinking can make one."""


@dataclass(frozen=True)
class Plan:
    """How a run settles what is left open."""

    taken: frozenset[Hashable] = frozenset()
    """The optional differences that apply."""
    error_sign: int = 0
    """Which end of its error bound each math function gives, or 0 for NumPy's own value."""
    guess: bool | None = None
    """The truth of a condition that has failed. If both give one outcome, it was never needed."""


class Record:
    def __init__(self, plan: Plan):
        self.plan = plan
        self.outcome: Outcome
        self.differences: set[Allowed] = set()
        """Those that have made this run depart from CPython's."""
        self.options_left: dict[Hashable, None] = {}
        """The optional differences that would have, in the order in which the run met them."""
        self.errors: list[Exception] = []
        """All that CPython would raise, if it went on after each."""
        self.excuses: dict[type[Exception], Allowed | Excuse] = {}
        """What else a kernel may raise, and why."""
        self.unspecified: Allowed | None = None
        """Why the values cannot be predicted, if they cannot."""
        self.has_rounded_math = False
        self.is_feasible = True
        """False if CPython would need too much time or memory, for an int of endless digits."""
        self._fatal: Exception | None = None

    def differs(self, how: Allowed, where: Hashable, required: bool = False) -> bool:
        """Decides whether a difference applies at one place in the source, and notes it."""
        if required or (how, where) in self.plan.taken:
            self.differences.add(how)
            return True
        self.options_left[how, where] = None
        return False

    def excuse(self, kind: type[Exception], why: Allowed | Excuse) -> None:
        self.excuses.setdefault(kind, why)

    def must_raise(self, error: Exception) -> None:
        """Notes that the call cannot return, since the value that failed is used."""
        self._fatal = self._fatal or error

    def finish(self, outcome: Outcome) -> None:
        if outcome.error:
            self.errors.append(outcome.error)
        if isinstance(outcome.error, UnboundLocalError):
            self.excuse(RuntimeError, Excuse.UNASSIGNED)
        self.outcome = outcome._replace(error=self._fatal or outcome.error)

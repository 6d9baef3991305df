"""Says what a kernel may do, by running its text in CPython. It imports nothing of the compiler.

The text runs twice. The plain run is the reference. The other is the `model`: the same text, with
each operation going through a hook that knows where a kernel may depart from CPython. Where the
model meets no such place, the two runs must agree, which checks the model.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..case import Case, Module
from ..outcome import Outcome, difference
from . import plain
from .instrument import instrument
from .joins import has_joins
from .model import Model
from .record import Plan, Record
from .values import unwrap

_AS_CPYTHON = Plan()
_MOST_PLANS = 64


class Oracle:
    def __init__(self, case: Case):
        self._calls, self._instrumented = case.calls, instrument(case)
        self._plain = compile(case.source, "<plain>", "exec")
        self._types_seen = defaultdict(lambda: defaultdict(set))
        """For each state of the outside names, and each join: whether it was a Python int."""
        self.text = "\n".join([case.source, *(x for call in case.calls for x in call.changes)])
        """All that a kernel is compiled from."""
        self.has_joins = has_joins(case.source)
        self._surveyed: list[Record] = []

    def _run(self, position: int, module: Module) -> Outcome:
        for call in self._calls[: position + 1]:
            module.change(call)
        return module.run(self._calls[position])

    def _joins_at(self, position: int) -> dict[Any, set[bool]]:
        return self._types_seen[sum(bool(call.changes) for call in self._calls[: position + 1])]

    def survey(self) -> None:
        """Makes every call once, to learn which joins are certain."""
        self._surveyed = [self.modelled(position) for position in range(len(self._calls))]

    def modelled(self, position: int, plan: Plan = _AS_CPYTHON) -> Record:
        record = Record(plan)
        model = Model(self._instrumented, record, self._joins_at(position))
        outcome = self._run(position, Module(self._instrumented.code, T=plain, _=model))
        model.finish()
        record.finish(outcome._replace(result=unwrap(outcome.result, record)))
        return record

    def reference(self, position: int, record: Record) -> Outcome:
        """The outcome that a record stands for. That is CPython's own, wherever it can be."""
        if record.differences or record.unspecified or not record.is_feasible:
            return record.outcome
        outcome = self._run(position, Module(self._plain, T=plain))
        if record.errors:
            # CPython stops at the first error, even if its value is never used.
            assert isinstance(outcome.error, type(record.errors[0])), (outcome, record.errors)
            return record.outcome
        assert not outcome.error, outcome.error
        if OverflowError not in record.excuses:  # The model does not follow NumPy past 64 bits.
            assert not (departure := difference(record.outcome, outcome)), departure
        return outcome

    def alternatives(self, position: int) -> Iterator[Record]:
        """A run for each way to take or leave the optional differences, the fewest first."""
        has_certain_joins = any(len(seen) == 2 for seen in self._joins_at(position).values())
        plans = [_AS_CPYTHON]
        for plan in plans:
            is_known = plan is _AS_CPYTHON and not has_certain_joins
            yield (
                record := self._surveyed[position] if is_known else self.modelled(position, plan)
            )
            for option in record.options_left:
                wider = replace(plan, taken=plan.taken | {option})
                if wider not in plans and len(plans) < _MOST_PLANS:
                    plans.append(wider)

    def guesses(self, position: int, record: Record) -> list[Outcome]:
        """The outcomes if every condition that fails is false, and if every one is true."""
        plans = (replace(record.plan, guess=guess) for guess in (False, True))
        return [self.modelled(position, plan).outcome for plan in plans]

    def bounds(self, position: int, record: Record) -> list[Outcome]:
        """The outcomes with each math function at either end of its error bound."""
        plans = (replace(record.plan, error_sign=sign) for sign in (-1, 1))
        return [self.modelled(position, plan).outcome for plan in plans]

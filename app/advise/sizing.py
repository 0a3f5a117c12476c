"""The numbers of a piece of advice. Side figures are simulated when they are first asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from deadheat.analysis.options import ReadOptions
from deadheat.analysis.procedures.registry import PROCEDURES
from deadheat.app.advise.noise import Noise
from deadheat.app.advise.question import Question
from deadheat.simulate.advice import tradeoffs
from deadheat.simulate.advice.plan import Plan, Size
from deadheat.simulate.advice.power import Chance
from deadheat.simulate.advice.search import Answer
from deadheat.simulate.design import MAX_WINDOWS

if TYPE_CHECKING:
    import pandas as pd

FIELD_WHEN_UNLIMITED = 20
POWER_TO_SPARE = 0.1


class WindowChoice(NamedTuple):
    """The series needed with so many windows, and false claims by how the windows are treated."""

    series: Answer | None
    averaged: Chance
    counted_as_series: Chance


@dataclass(frozen=True, eq=False, repr=False)
class Sizing:
    """A size that was asked for is None if it is out of reach; see `n_models` for entries."""

    question: Question
    noise: Noise
    answer: Answer
    reading: ReadOptions

    @property
    def reachable(self) -> bool:
        """Whether the goal is met with the asked power, within the limits or at the given sizes."""
        if self.question.unknown is None:
            return self.power >= self.question.power
        return self.answer.status != "never"

    @property
    def n_models(self) -> int | None:
        """None if nothing limits the entries, and 0 if even the fewest are too many."""
        if self.question.unknown != "n_models":
            return self.question.models
        return {"found": self.answer.plan.n_models, "always": None, "never": 0}[self.answer.status]

    @property
    def n_series(self) -> int | None:
        """None if the power is out of reach."""
        return self.question.series or (self.answer.plan.n_series if self.reachable else None)

    @property
    def n_clusters(self) -> int | None:
        """The sources that those series come from; as many as the series if they are unrelated."""
        return self.n_series and self.answer.plan.n_clusters

    @property
    def effect(self) -> float | None:
        """A share (0.05 is 5%), or an amount where a pilot is on the raw scale."""
        found = self.noise.effect(self.answer.plan.gap) if self.reachable else None
        return self.question.effect or found

    @property
    def power(self) -> float:
        """At the advised size, or at the limit where the search ended."""
        return self.answer.power.value

    @property
    def mcse(self) -> float:
        """The Monte Carlo standard error of `power`."""
        return self.answer.power.mcse

    @property
    def size_mcse(self) -> float | None:
        """The Monte Carlo standard error of the size that was found, in that size's unit."""
        if self.question.unknown is None or self.answer.status != "found":
            return None
        if self.question.unknown != "gap":
            return self.answer.error
        gap = self.answer.plan.gap
        return self.noise.effect(gap + self.answer.error) - self.noise.effect(gap)

    @property
    def plan(self) -> Plan:
        """The design that the side figures describe."""
        plan = self.answer.plan
        if self.question.unknown == "n_models" and self.answer.status == "always":
            return plan.but(n_models=min(plan.n_models, FIELD_WHEN_UNLIMITED))
        return plan

    @property
    def has_design(self) -> bool:
        """False where the search left nothing to plan: no size will do, or luck alone does."""
        needs_no_effect = self.question.unknown == "gap" and self.answer.status == "always"
        return self.answer.status != "never" and not needs_no_effect

    @property
    def _entries_matter(self) -> bool:
        return self.has_design and bool(self.n_models) and not self.question.is_of_a_pair

    @cached_property
    def series_by_procedure(self) -> dict[str, Answer | None]:
        """None for a procedure that is too slow to simulate at this size beside the others."""
        if not self.has_design and self.question.unknown != "n_models":
            return {}
        names = dict.fromkeys([self.plan.procedure, *self._rivals])
        return {name: self._series_for(self.plan.but(procedure=name)) for name in names}

    @property
    def _rivals(self) -> list[str]:
        """The other procedures that could decide. Without a test, one for each kind of leader."""
        goal, own = self.plan.goal, self.plan.procedure
        others = [name for name in goal.run_as.values() if name != goal.run_as.get(own)]
        names = list(goal.run_as) if self.question.stages else others
        return [
            n for n in names if PROCEDURES[n].tests_means or not self.plan.population.is_weighted
        ]

    def _series_for(self, plan: Plan) -> Answer | None:
        if plan == self.plan and self.question.unknown == "n_series":
            return self.answer
        if plan == self.plan and self.question.unknown == "gap":
            error = 2 * self.answer.error / plan.gap * plan.n_series  # series go with 1 / gap^2
            return Answer(plan, self.answer.power, error=error)
        return tradeoffs.series_needed(plan, self.question.power)

    @cached_property
    def ten_more(self) -> tradeoffs.MoreEntries | None:
        """What ten more entries would cost."""
        if not self._entries_matter:
            return None
        return tradeoffs.more_entries(self.plan, self.question.power)

    @property
    def lowest_power(self) -> float:
        """The power down to which `most_entries` lets the field grow."""
        return round(max(self.question.power - POWER_TO_SPARE, self.question.power / 2), 9)

    @cached_property
    def most_entries(self) -> Answer | None:
        """The largest field that keeps `lowest_power`."""
        if not self._entries_matter:
            return None
        return tradeoffs.most_entries(self.plan, self.lowest_power)

    @cached_property
    def too_many_series(self) -> Answer | None:
        """Where a lead of half the effect turns significant."""
        if not self.has_design:
            return None
        trivial = self.noise.gap(self.noise.effect(self.plan.gap) / 2)
        return tradeoffs.too_many_series(self.tested.but(gap=trivial))

    @property
    def tested(self) -> Plan:
        """Where the goal takes no test, the one that was asked for says what is significant."""
        asked = self.question.procedure
        return self.plan.but(procedure=asked) if self.plan.goal.takes_no_test else self.plan

    @cached_property
    def window_choices(self) -> dict[int, WindowChoice]:
        """Around the number of windows asked about; empty if none was."""
        asked = self.question.windows
        if asked is None or not self.has_design:
            return {}
        counts = sorted({1, 2, 4, asked, min(2 * asked, MAX_WINDOWS)})
        return {
            plan.n_windows: WindowChoice(
                self._series_for(plan),
                tradeoffs.false_claims(plan, count_as_series=False),
                tradeoffs.false_claims(plan, count_as_series=True),
            )
            for plan in (self.plan.but(n_windows=count) for count in counts)
        }

    @cached_property
    def curves(self) -> "pd.DataFrame":
        """Power against each size, with the other two as in `plan`."""
        import pandas as pd

        own = self.series_by_procedure.get(self.plan.procedure)
        needed = own.plan.n_series if own else 0
        simulated = [name for name, answer in self.series_by_procedure.items() if answer]
        lines: list[tuple[str, Size]] = [
            (name, "n_series") for name in dict.fromkeys([self.plan.procedure, *simulated])
        ]
        lines.append((self.plan.procedure, "gap"))
        if not self.question.is_of_a_pair:
            lines.append((self.plan.procedure, "n_models"))
        return pd.DataFrame(
            {
                "varies": "effect" if size == "gap" else size,
                "procedure": name,
                **self._sizes(self.plan.but(**{size: value})),
                "power": power.value,
                "mcse": power.mcse,
            }
            for name, size in lines
            for value, power in tradeoffs.curve(self.plan, size, name, needed)
        )

    def _sizes(self, plan: Plan) -> dict[str, Any]:
        effect = self.noise.effect(plan.gap)
        return {"n_models": plan.n_models, "n_series": plan.n_series, "effect": effect}

"""The side figures on clusters, stages and boards, and the levers of a design that falls short."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from deadheat.app.advise.planning import make_plan
from deadheat.app.advise.sizing import POWER_TO_SPARE, Sizing
from deadheat.simulate.advice import choices, tradeoffs
from deadheat.simulate.advice.goals import GOALS
from deadheat.simulate.advice.levers import Lever, levers, weaker_goals
from deadheat.simulate.advice.power import Chance, Estimate, cost
from deadheat.simulate.advice.search import ROUGH, Answer, solve
from deadheat.simulate.formats.public_private import PublicPrivate
from deadheat.simulate.populations.clusters import MAX_CLUSTER_SIZE

_CLUSTER_SIZES, _PUBLIC_SHARES, _SUBMISSIONS = (1, 2, 5, 10), (0.1, 0.3, 0.5), (1, 2, 5, 20, 100)


class PublicChoice(NamedTuple):
    """The series needed with some public share, and how its boards then compare."""

    series: Answer
    boards: choices.Boards


@dataclass(frozen=True, eq=False, repr=False)
class Structure(Sizing):
    @cached_property
    def mean_evaluations(self) -> Estimate | None:
        """Entries times series that are run, with its Monte Carlo error."""
        return choices.evaluations(self.answer.plan) if self.n_series and self.n_models else None

    @property
    def evaluations(self) -> float | None:
        """Entries times series that are run; on average, where stages stop some."""
        return self.mean_evaluations and self.mean_evaluations.value

    @cached_property
    def if_related(self) -> Answer | None:
        """The answer again, for series as related as real benchmarks' are."""
        if self.noise.pilot is not None or self.question.cluster_size or not self.has_design:
            return None
        plan, unknown = self.plan.but(clusters=choices.AS_REAL_BENCHMARKS), self.question.unknown
        if unknown == "n_series":
            return tradeoffs.series_needed(plan, self.question.power)
        if plan.n_series < plan.fewest_series or cost(plan) > ROUGH.slowest:
            return None
        if unknown is None:
            return Answer(plan, tradeoffs.rough(plan))
        return solve(plan, unknown, self.question.power, ROUGH)

    @cached_property
    def cluster_choices(self) -> dict[int, Answer | None]:
        """The series needed, by the series in each cluster."""
        if (asked := self.plan.clusters.size) == 1 or not self.has_design:
            return {}
        return {
            size: self._series_for(choices.varied(self.plan, "clusters", size=size))
            for size in sorted({*_CLUSTER_SIZES, asked, min(2 * asked, MAX_CLUSTER_SIZE)})
        }

    @cached_property
    def cluster_claims(self) -> tuple[Chance, Chance] | None:
        """False claims with the clusters heeded, and ignored."""
        ignoring = choices.varied(self.tested, "clusters", ignored=True)
        if (
            self.plan.scenario.cluster_size == 1
            or self.plan.population.is_weighted
            or not self.has_design
        ):
            return None
        return choices.false_claims(self.tested), choices.false_claims(ignoring)

    @cached_property
    def stage_savings(self) -> choices.StageSavings | None:
        """Against one look with the same power."""
        if self.plan.format.n_looks == 1 or not self.has_design:
            return None
        return choices.stage_savings(self.plan, self.power)

    @property
    def board(self) -> PublicPrivate | None:
        """The format, if it has a public board."""
        return self.plan.format if isinstance(self.plan.format, PublicPrivate) else None

    @cached_property
    def public_choices(self) -> dict[float, PublicChoice]:
        """By the share of series that is public."""
        if not (self.board and self.board.public < 1 and self.has_design):
            return {}
        found = {}
        for share in sorted({*_PUBLIC_SHARES, self.board.public}):
            answer = self._series_for(choices.varied(self.plan, "format", public=share))
            if answer and answer.status != "never":
                found[share] = PublicChoice(answer, choices.boards(answer.plan))
        return found

    @property
    def largest_public_share(self) -> float | None:
        """Of the series at hand, the most that leaves enough to decide."""
        if not (self.question.unknown is None and self.board and self.public_choices):
            return None
        needed = self.public_choices[min(self.public_choices)].series.plan.n_deciding
        return max(1 - needed / self.plan.n_series, 0.0)

    @cached_property
    def submission_choices(self) -> dict[int, choices.Submitting]:
        """By the submissions that one rival makes, while the others make one."""
        if not (self.board and self.has_design) or self.question.is_of_a_pair:
            return {}
        counts = sorted({*_SUBMISSIONS, self.board.submissions})
        return {count: choices.one_rival_submitting(self.tested, count) for count in counts}

    @property
    def most_submissions(self) -> int | None:
        """One if the public board decides; else as many as leave that board nearly as telling."""
        if not (self.board and (tried := self.submission_choices)):
            return None
        least = tried[1].best_tops_the_board.value - POWER_TO_SPARE
        harmless = [count for count in tried if tried[count].best_tops_the_board.value >= least]
        return max(harmless) if self.board.public < 1 else 1

    @property
    def n_rounds(self) -> int:
        """The rounds that each series averages, as far as is known."""
        found = self.noise.pilot_rounds
        return self.question.windows or (found.n_rounds if found else 1)

    @property
    def falls_short(self) -> bool:
        """Whether the series and the effect are given, and the power is missed."""
        return bool(self.question.series and self.question.effect and not self.reachable)

    @cached_property
    def found_levers(self) -> list[Lever]:
        """Each change that alone would reach the power."""
        if not self.falls_short:
            return []
        weaker = {}
        for goal in weaker_goals(self.plan):
            changes = {"goal": goal, "prizes": None, "models": self.plan.n_models}
            if self.question.procedure in GOALS[goal].run_as:
                weaker[goal] = make_plan(self.question.model_copy(update=changes), self.noise)
        return list(levers(self.plan, self.question.power, self.n_rounds, weaker))

    @property
    def levers(self) -> list[dict[str, Any]]:
        """Each change that alone would reach the power, with the `options` that ask for it."""
        rows = []
        for name, value, power in self.found_levers:
            if name == "effect":
                value = self.noise.effect(float(value))
            options = {{"rounds": "windows", "entries": "models"}.get(name, name): value}
            is_unknown = self.noise.pilot is not None and not self.noise.pilot_rounds
            if name == "rounds" and is_unknown and not self.question.windows:
                options["pilot_windows"] = 1
            reached = {"power": power.value, "mcse": power.mcse}
            rows.append({"lever": name, "value": value, **reached, "options": options})
        return rows

"""Results by several metrics and in slices, and whether the winner depends on the choice."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.loading import Loaded, Sliced
from deadheat.analysis.procedures.standings import ABSENT, CONTENDS, LEADS, Standing
from deadheat.analysis.tables.errors import ErrorTable
from deadheat.analysis.tables.participation import marked
from deadheat.analysis.wording import counted, listing
from deadheat.app.compare.judgement import Section
from deadheat.app.rendering.terminal import print_lines, print_table

if TYPE_CHECKING:
    from deadheat.analysis.figures.ranks import View

Result = TypeVar("Result")
# A table's standing, at alpha over so many verdicts.
Contest = Callable[[Loaded, int], Standing]
MOST_COLUMNS = 10


class Facet(NamedTuple):
    """A metric's whole table, or one slice of it; `data` may say why there is none."""

    metric: str
    column: str
    value: str
    data: Loaded | str

    @property
    def label(self) -> str:
        part = self.column and f"{self.column} {self.value}"
        return ": ".join(filter(None, [self.metric, part])) or "All"


@dataclass(frozen=True, eq=False)
class Facets:
    """`metrics` and `slices` hold results, or the reason why a slice has none."""

    choices: Sequence[Facet] = ()
    contest: Contest | None = None
    metrics: Mapping[str, Any] = field(default_factory=dict)
    slices: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        def inner(result: Any) -> dict[str, Any]:
            is_reason = isinstance(result, str)
            return {"verdict": None, "sentences": [result]} if is_reason else result.to_dict()

        found = {
            "metrics": {name: inner(result) for name, result in self.metrics.items()},
            "slices": {
                c: {v: inner(r) for v, r in each.items()} for c, each in self.slices.items()
            },
        }
        more = {"winner_depends_on_choice": not self._survivors} if self.sentences else {}
        return {name: content for name, content in found.items() if content} | more

    @cached_property
    def _standings(self) -> dict[Facet, Standing]:
        return self._judged(1)

    def _judged(self, n_verdicts: int) -> dict[Facet, Standing]:
        found = {}
        for choice in self.choices:
            if self.contest and not isinstance(choice.data, str):
                found[choice] = self.contest(choice.data, n_verdicts)
        return found

    @cached_property
    def _survivors(self) -> list[str]:
        """Who is ruled out nowhere, once alpha is shared among all the verdicts."""
        strict = list(self._judged(len(self._standings)).values())
        out = {m for each in strict for m in each.roster.names(~each.contends)}
        return [model for model in strict[0].roster.names() if model not in out]

    @cached_property
    def sentences(self) -> list[str]:
        unjudged = [
            f"{c.label} has no verdict. {c.data}" for c in self.choices if isinstance(c.data, str)
        ]
        if len(unjudged) > 3:
            unjudged = [*unjudged[:2], f"{len(unjudged) - 2:,} more slices have no verdict."]
        if len(self._standings) < 2:
            return unjudged
        where: dict[str, list[str]] = {}
        for choice, standing in self._standings.items():
            where.setdefault(listing(standing.leaders, 3), []).append(choice.label)
        what = " or ".join(["metric"] * bool(self.metrics) + ["slice"] * bool(self.slices))
        leads = "; ".join(f"{who} ({listing(labels, 3)})" for who, labels in [*where.items()][:6])
        leads += f"; and {counted(len(where) - 6, 'other')}" * (len(where) > 6)
        if len(where) == 1:
            found = f"The winner does not depend on the {what}: {next(iter(where))} leads in each."
        elif self._survivors:
            found = (
                f"The leader varies with the {what}, but that may be chance: "
                f"{listing(self._survivors, 4)} may be the best in all. The leaders are {leads}."
            )
        else:
            found = (
                f"The winner depends on the {what}: no model can be the best in all. "
                f"The leaders are {leads}."
            )
        return [found, *unjudged]

    @property
    def key(self) -> str:
        count = len(self._standings)
        return (
            f"Who may be best where. Each of these {count:,} verdicts is tested as if it were the "
            "only one, so some may differ by chance. The sentence on whether the winner depends on "
            f"the choice allows for that, by dividing alpha by {count:,}."
        )

    @cached_property
    def _marks(self) -> pd.DataFrame:
        """Models x choices, for the models that contend anywhere."""
        columns = [
            dict.fromkeys(each.roster.names(), "")
            | dict.fromkeys(each.contenders, CONTENDS)
            | dict.fromkeys(each.leaders, LEADS)
            for each in self._standings.values()
        ]
        marks = pd.DataFrame(columns, [choice.label for choice in self._standings]).T.fillna(ABSENT)
        marks = marks[marks.isin([LEADS, CONTENDS]).any(axis=1)]
        whole = self.choices[0].data
        return (
            marks.set_axis(marked(whole, marks.index)) if isinstance(whole, ErrorTable) else marks
        )

    @property
    def shown(self) -> pd.DataFrame:
        if len(self._standings) <= MOST_COLUMNS:
            return self._marks.reset_index(names="Model", allow_duplicates=True)
        rows = [
            (c.label, listing(s.leaders, 2), len(s.contenders)) for c, s in self._standings.items()
        ]
        return pd.DataFrame(rows, columns=["Choice", "Leader", "Contenders"])

    @property
    def sections(self) -> list[Section]:
        if len(self._standings) < 2:
            return []
        return [Section("Who may be best where", ["choices"], [self.key], self.shown, "choices")]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        rows = [
            (*choice[:3], each.models[model], each.places[model], each.contends[model])
            for choice, each in self._standings.items()
            for model in each.roster.order
        ]
        columns = ["metric", "column", "value", "model", "place", "contender"]
        return {"choices": pd.DataFrame(rows, columns=columns)} if self.sections else {}

    @property
    def views(self) -> dict[str, "View"]:
        from deadheat.analysis.figures.choices import CAPTION, plot_choices
        from deadheat.analysis.figures.ranks import View

        if not self.sections:
            return {}
        marks, title = self._marks, self.sentences[0].partition(":")[0]
        draw = partial(plot_choices, list(marks.index), list(marks), marks.to_numpy(), title)
        return {"choices": View(draw, CAPTION)}

    def print(self) -> None:
        for section in self.sections:
            print_lines(*section.lines)
            print_table(self.shown)


NO_FACETS = Facets()


def with_facets(
    views: Sequence[Sliced], make: Callable[[Loaded, Facets], Result], contest: Contest | None
) -> Result:
    """The result for the first metric's whole table, which holds those for all the others."""

    def of_slice(data: Loaded | str) -> Result | str:
        try:
            return data if isinstance(data, str) else make(data, NO_FACETS)
        except InputError as refusal:
            return str(refusal)

    def choices(view: Sliced, metric: str, results: Mapping[str, Any]) -> Iterator[Facet]:
        yield Facet(metric, "", "", view.whole)
        for column, each in view.slices.items():
            for value, data in each.items():
                result = results[column][value]
                yield Facet(metric, column, value, result if isinstance(result, str) else data)

    sliced = [
        {c: {v: of_slice(d) for v, d in each.items()} for c, each in view.slices.items()}
        for view in views
    ]
    own = [
        Facets([*choices(v, "", s)], contest, {}, s) if s else NO_FACETS
        for v, s in zip(views, sliced, strict=True)
    ]
    if len(views) == 1:
        return make(views[0].whole, own[0])
    metrics = {
        view.metric: make(view.whole, facets) for view, facets in zip(views, own, strict=True)
    }
    every = [
        c
        for view, each in zip(views, sliced, strict=True)
        for c in choices(view, view.metric, each)
    ]
    return make(views[0].whole, Facets(every, contest, metrics, sliced[0]))

"""What `deadheat.advise` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from deadheat.app.advise import protocol, text
from deadheat.app.advise.assumptions import assumptions
from deadheat.app.advise.structure import Structure
from deadheat.app.compare.facets import NO_FACETS, Facets
from deadheat.app.rendering.report import Report
from deadheat.app.rendering.tables import write_csv, write_json
from deadheat.app.rendering.terminal import print_lines, print_table
from deadheat.simulate.advice.plan import Size
from deadheat.simulate.advice.power import Chance, Estimate
from deadheat.simulate.advice.search import Answer

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Advice(Structure, Report):
    """The size of a competition. Side figures are simulated when they are first asked for.

    Attributes
    ----------
    n_models, n_series, effect : number or None
        The design. A size that was asked for is None if it is out of reach; for entries, None
        means that nothing limits them, and 0 that even two are too many.
    n_clusters, evaluations : number or None
        The sources of those series, and the entries times series that are run on average.
    levers : list of dict
        Where the series are fixed and too few, each other change that would reach the power.
    power, mcse : float
        The chance of meeting the goal with that design, and its Monte Carlo error.
    reachable : bool
        Whether the power that was asked for is met.
    sentences, assumptions : list of str
        The advice in words.
    curves : DataFrame
        Power against each size.

    Examples
    --------
    >>> advice = deadheat.advise(models=5, series=20, effect="5%", noise=0.3)
    >>> advice.reachable, advice.power < 0.1
    (False, True)
    """

    command = "advise"
    facets: Facets = NO_FACETS

    @property
    def sentences(self) -> list[str]:
        """The answer, and then the side figures, in words."""
        return text.sentences(self)

    @property
    def assumptions(self) -> list[str]:
        """Everything that the answer rests on."""
        return assumptions(self)

    @property
    def tables(self) -> list[tuple[str, pd.DataFrame]]:
        """Each table's title, and its rows formatted for reading."""
        rows = []
        for metric, whole in (self.facets.metrics or {"": self}).items():
            slices = whole.facets.slices.items()
            parts = {f"{c} {value}": found for c, each in slices for value, found in each.items()}
            for part, found in ({"all": whole} | parts).items():
                answer = found if isinstance(found, str) else text.in_short(found)
                rows.append((f"{metric}: {part}" if metric else part, answer))
        by_facet = (
            "The answer from each metric and slice of the pilot:",
            pd.DataFrame(rows, columns=["Pilot", "Answer"]),
        )
        return [by_facet] * (len(rows) > 1) + text.tables(self)

    def to_dict(self) -> dict[str, Any]:
        own: tuple[str, ...] = (
            "n_models",
            "n_series",
            "effect",
            "power",
            "mcse",
            "reachable",
            "size_mcse",
        )
        own += ("n_clusters", "evaluations", "levers", "largest_public_share", "most_submissions")
        more = self.ten_more
        return {name: getattr(self, name) for name in own} | {
            "replications": self.answer.power.replications,
            "target_power": self.question.power,
            **self.question.model_dump(include={"goal", "field", "alpha", "windows", "seed"}),
            "procedure": self.plan.procedure,
            "population": self.noise.population.name,
            "noise": self.noise.sd,
            "scale": "log" if self.noise.is_log else "raw",
            "series_by_procedure": {
                name: _size(answer) for name, answer in self.series_by_procedure.items()
            },
            "ten_more_entries": more
            and {
                "power_lost": more.loss.value,
                "mcse": more.loss.mcse,
                "series": _size(more.series),
                "if_hopeless": _power(more.loss_if_hopeless, "power_lost"),
            },
            "most_entries": _size(self.most_entries, "n_models"),
            "too_many_series": _size(self.too_many_series),
            "window_choices": [
                {
                    "windows": count,
                    "series": _size(choice.series),
                    "false_claims_averaged": _power(choice.averaged, "rate"),
                    "false_claims_counted_as_series": _power(choice.counted_as_series, "rate"),
                }
                for count, choice in self.window_choices.items()
            ],
            **self._structure(),
            **self.facets.to_dict(),
            "sentences": self.sentences,
            "assumptions": self.assumptions,
        }

    def _structure(self) -> dict[str, Any]:
        plan, related, savings = self.plan, self.if_related, self.stage_savings
        claims, rounds = self.cluster_claims, self.noise.pilot_rounds
        return {
            "evaluations_mcse": self.mean_evaluations and self.mean_evaluations.mcse,
            "format": plan.format.model_dump(),
            "prizes": plan.prizes,
            "cluster_size": plan.scenario.cluster_size,
            "design_effect": plan.design_effect,
            "pilot_rounds": rounds and rounds._asdict(),
            "if_related": related
            and {
                **self._sizes(related.plan),
                "n_clusters": related.plan.n_clusters,
                "design_effect": related.plan.design_effect,
                **_power(related.power),
                "status": related.status,
            },
            "cluster_choices": [
                {"size": size, "series": _size(answer)}
                for size, answer in self.cluster_choices.items()
            ],
            "cluster_false_claims": claims and _rates(heeded=claims[0], ignored=claims[1]),
            "stage_savings": savings
            and {
                "one_look": _size(savings.one_look),
                "false_claims": _rates(spending=savings.spending, peeking=savings.peeking),
            },
            "public_choices": [
                {
                    "public": share,
                    "series": _size(answer),
                    "public_leader_wins": _power(boards.public_leader_wins, "rate"),
                    "shake_up": _power(boards.shake_up, "places"),
                }
                for share, (answer, boards) in self.public_choices.items()
            ],
            "submission_choices": [
                {"submissions": count, **_rates(**each._asdict())}
                for count, each in self.submission_choices.items()
            ],
        }

    def plot(self) -> "Figure":
        """Draw the power curves.

        Returns
        -------
        Figure
        """
        from deadheat.app.advise.figures import power_curves

        return power_curves(self)

    def print(self) -> None:
        for sentence in self.sentences:
            print_lines(sentence, "")
        for title, frame in self.tables:
            print_lines(title)
            print_table(frame)
        print_lines("Assumed:", *(f"- {assumption}" for assumption in self.assumptions))

    def _write(self, folder: Path) -> None:
        """A goal out of reach gets no protocol."""
        from deadheat.analysis.figures.style import save
        from deadheat.app.advise.figures import CAPTION
        from deadheat.app.rendering.page import file_names, render

        write_csv(self.curves, folder / "power_curves.csv")
        svg = save(self.plot(), folder, "power_curves")
        content = {"result": self, "text": text, "svg": svg, "caption": CAPTION}
        write_json(self.to_dict(), folder / "advice.json")
        about = {"about": {"Input": file_names(self.inputs)}} if self.inputs else {}
        files = {
            "report.html": render(
                "advise/page.html", title="Sizing the competition", **content, **about
            )
        }
        if self.has_design:
            files["protocol.html"] = render(
                "advise/protocol.html",
                title="Competition protocol",
                protocol=protocol,
                assumptions=assumptions,
                **content,
            )
            files["rules.yaml"] = protocol.rules_file(self)
        for name, written in files.items():
            (folder / name).write_text(written, encoding="utf-8")

    def __repr__(self) -> str:
        tables = [f"\n{title}\n{frame.to_string(index=False)}" for title, frame in self.tables]
        return "\n".join([*self.sentences, *tables, "", *self.assumptions])

    def _repr_html_(self) -> str:
        from deadheat.app.rendering.page import render

        return render("advise/summary.html", result=self, text=text)


def _power(chance: Chance | Estimate, name: str = "power") -> dict[str, Any]:
    return {name: chance.value, "mcse": chance.mcse}


def _rates(**chances: Chance) -> dict[str, Any]:
    return {name: _power(chance, "rate") for name, chance in chances.items()}


def _size(answer: Answer | None, size: Size = "n_series") -> dict[str, Any] | None:
    """With the status "always" or "never", the size is the limit at which the search ended."""
    if answer is None:
        return None
    return {size: getattr(answer.plan, size), "mcse": answer.error, "status": answer.status}

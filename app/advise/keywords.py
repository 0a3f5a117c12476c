"""The options of `advise`."""

from typing import Annotated

from deadheat.analysis.keywords import Option, topic
from deadheat.analysis.options import ReadingSeveral, Ruled, Seeded
from deadheat.analysis.procedures.registry import PROCEDURES, RECOMMENDED

Count = int | None
Amount = float | str | None


@topic("The question")
class Asking(Seeded, total=False):
    models: Annotated[Count, Option("The number of entries.", "N")]
    series: Annotated[Count, Option("The number of series.", "N")]
    effect: Annotated[Amount, Option("The smallest lead that matters, such as 5%.", "SIZE")]
    noise: Annotated[
        Amount, Option("The SD of an entry's log error about its series' level.", "SD")
    ]
    field: Annotated[
        str,
        Option(
            "flat: every rival is one effect behind the best. ladder: each is one behind the last.",
            "flat|ladder",
            "flat",
        ),
    ]
    power: Annotated[
        float | str, Option("The chance with which the goal must be met.", "CHANCE", 0.8)
    ]
    goal: Annotated[
        str,
        Option(
            "sole-winner, top-pick, podium, beat-baseline or equivalence.", default="sole-winner"
        ),
    ]
    prizes: Annotated[Count, Option("The places on the podium; 3 by default.", "N")]
    procedure: Annotated[
        str,
        Option(
            f"One of {', '.join(n for n, p in PROCEDURES.items() if p.names_contenders)}.",
            default=RECOMMENDED,
        ),
    ]
    alpha: Annotated[
        float | str, Option("The chance of a false claim that is accepted.", "CHANCE", 0.05)
    ]
    windows: Annotated[
        Count, Option("Windows averaged on each series. Weighs them against more series.", "N")
    ]
    pilot_windows: Annotated[
        Count, Option("Windows that the pilot's errors average, if it shows no rounds.", "N")
    ]
    correlation: Annotated[
        float | None, Option("The correlation of consecutive windows: the pilot's, or 0.5.", "R")
    ]
    persistence: Annotated[
        float | None,
        Option("The noise variance that lasts through a series: the pilot's, or 0.3.", "SHARE"),
    ]
    cluster_size: Annotated[Count, Option("Related series from each source.", "N")]
    cluster_correlation: Annotated[
        Amount,
        Option("The noise variance that a source's series share: the pilot's, or 0.3.", "SHARE"),
    ]
    stages: Annotated[Count, Option("Judge after each of N batches, and stop beaten entries.", "N")]
    public: Annotated[
        Amount, Option("The series on a public board. At 100%, that board decides.", "SHARE")
    ]
    submissions: Annotated[Count, Option("Each team's submissions to the public board.", "N")]
    closeness: Annotated[
        Amount, Option("The correlation of a team's submissions; 0.5 by default.", "R")
    ]


class AdviseKeywords(Asking, Ruled, ReadingSeveral, total=False):
    pass

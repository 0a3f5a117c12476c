"""An organiser's question, checked."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from deadheat.analysis.checks import MOST_LOOKS, as_share
from deadheat.analysis.procedures.registry import as_procedure
from deadheat.analysis.spelling import words
from deadheat.analysis.tallies import SMALLEST_FLIP_ALPHA
from deadheat.simulate.advice.goals import GOALS
from deadheat.simulate.advice.plan import Size
from deadheat.simulate.advice.search import MOST_SERIES
from deadheat.simulate.design import MAX_WINDOWS
from deadheat.simulate.formats.base import Format
from deadheat.simulate.formats.public_private import MAX_SUBMISSIONS, PublicPrivate
from deadheat.simulate.formats.single import Single
from deadheat.simulate.formats.stages import Stages
from deadheat.simulate.populations.clusters import MAX_CLUSTER_SIZE
from deadheat.simulate.settings import Settings, Share

MOST_MODELS = 500
PRIZES_ON_A_PODIUM = 3


def _hyphenated(name: object) -> str:
    return words(str(name)).replace(" ", "-")


def _if_several(count: int | None) -> int | None:
    return None if count == 1 else count


Number = Annotated[float, BeforeValidator(as_share)]
WindowCount = Annotated[int, Field(ge=1, le=MAX_WINDOWS)]


class Question(Settings):
    """The arguments of `advise`, but for the pilot."""

    models: int | None = Field(ge=2, le=MOST_MODELS)
    series: int | None = Field(ge=2, le=MOST_SERIES)
    effect: Number | None = Field(gt=0)
    noise: Number | None = Field(ge=1e-6, le=5)
    field: Annotated[Literal["flat", "ladder"], BeforeValidator(_hyphenated)]
    power: Number = Field(ge=0.1, le=0.99)
    goal: Annotated[str, BeforeValidator(_hyphenated)]
    procedure: Annotated[str, BeforeValidator(as_procedure)]
    alpha: Number = Field(ge=SMALLEST_FLIP_ALPHA, le=0.5)
    windows: WindowCount | None
    pilot_windows: WindowCount | None
    correlation: Share | None
    persistence: Share | None
    prizes: int | None = Field(ge=1, lt=MOST_MODELS)
    cluster_size: int | None = Field(ge=1, le=MAX_CLUSTER_SIZE)
    cluster_correlation: Number | None = Field(ge=0, le=1)
    stages: Annotated[int | None, Field(ge=1, le=MOST_LOOKS), AfterValidator(_if_several)]
    public: Number | None = Field(gt=0, le=1)
    submissions: int | None = Field(ge=1, le=MAX_SUBMISSIONS)
    closeness: Number | None = Field(ge=0, le=1)
    seed: int = Field(ge=0, lt=2**63)

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.goal not in GOALS:
            raise ValueError(f"goal={self.goal}: choose from {', '.join(GOALS)}.")
        if self.procedure not in (known := GOALS[self.goal].run_as):
            raise ValueError(
                f"procedure={self.procedure}: for the goal {self.goal}, choose from "
                f"{', '.join(known)}."
            )
        if [2 if self.is_of_a_pair else self.models, self.series, self.effect].count(None) > 1:
            raise ValueError(
                "Give two of --models, --series and --effect, such as --models 10 --effect 5%."
            )
        for name, needs, applies in [
            ("pilot_windows", "--windows", self.windows),
            ("correlation", "--windows", self.windows),
            ("persistence", "--windows", self.windows),
            ("prizes", "--goal podium", self.goal == "podium"),
            ("closeness", "--submissions", self.submissions),
        ]:
            if not applies and getattr(self, name) is not None:
                raise ValueError(f"--{name.replace('_', '-')} applies only with {needs}.")
        if self.stages and (self.public or self.submissions):
            raise ValueError("Give --stages or a public board, not both: they are two formats.")
        if self.stages and GOALS[self.goal].pair_test:
            raise ValueError(f"--stages stops beaten entries, so it cannot serve {self.goal}.")
        return self

    @property
    def n_prizes(self) -> int:
        return self.prizes or (PRIZES_ON_A_PODIUM if self.goal == "podium" else 1)

    @property
    def format(self) -> Format:
        if self.stages:
            return Stages(count=self.stages)
        board = self.model_dump(include={"public", "submissions", "closeness"}, exclude_none=True)
        return PublicPrivate(**board) if board else Single()

    @property
    def is_of_a_pair(self) -> bool:
        """Equivalence concerns two entries, however many others there are."""
        return self.goal == "equivalence"

    @property
    def unknown(self) -> Size | None:
        if self.series is None or self.effect is None:
            return "n_series" if self.series is None else "gap"
        return None if self.models or self.is_of_a_pair else "n_models"

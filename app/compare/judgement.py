"""What every result of `deadheat.compare` can do: show itself, draw itself and be saved."""

import fnmatch
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from deadheat.analysis.exceptions import InputError
from deadheat.analysis.wording import listing, not_yet_said
from deadheat.app.rendering.console import progress, stderr
from deadheat.app.rendering.report import Report
from deadheat.app.rendering.tables import write_csv, write_json, write_tables
from deadheat.app.rendering.terminal import print_lines, print_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from deadheat.analysis.figures.ranks import View


class Section(NamedTuple):
    """`views` match figures' names. `table` is formatted for reading, and saved as `name`."""

    heading: str
    views: Sequence[str] = ()
    lines: Sequence[str] = ()
    table: pd.DataFrame | None = None
    name: str = ""
    is_printed: bool = True


class Judgement(Report):
    command = "compare"

    @property
    @abstractmethod
    def sentences(self) -> list[str]:
        """The verdict in words."""

    @property
    @abstractmethod
    def notes(self) -> list[str]:
        """The settings, and everything that reading or scaling changed or left out."""

    @property
    @abstractmethod
    def shown(self) -> pd.DataFrame:
        """The verdict as a table, formatted for reading."""

    @abstractmethod
    def views(self) -> dict[str, "View"]:
        """The figures that `plot` can draw.

        Returns
        -------
        dict
            By the names of their files. Each has a `caption`.
        """

    @property
    @abstractmethod
    def _subject(self) -> str:
        """What was judged, as the report's title."""

    @property
    @abstractmethod
    def _page_content(self) -> dict[str, Any]:
        """`about` says what was judged, and `pairs`, if any, lets the reader choose two models."""

    @abstractmethod
    def _sections(self) -> list[Section]:
        """The parts of the report."""

    @abstractmethod
    def _exact_tables(self) -> dict[str, pd.DataFrame]:
        """The CSV files, by name."""

    def plot(self, view: str = "verdict", ax: "Axes | None" = None) -> "Axes":
        """Draw a figure.

        Parameters
        ----------
        view : str
            One of `views`.
        ax : Axes, optional
            Where to draw. By default, a new figure of the right size.

        Returns
        -------
        Axes
        """
        if view not in (known := self.views()):
            raise InputError(f"There is no view {view!r}. There are {listing(known, 40)}.")
        return known[view].draw(ax=ax)

    def print(self) -> None:
        print_lines(*self.sentences, "")
        for section in self._sections():
            if not section.is_printed:
                continue
            if section.table is not None:
                print_lines(*section.lines)
                print_table(section.table)
            elif section.lines:
                print_lines(f"{section.heading}:", *(f"  {line}" for line in section.lines), "")
        print_lines(*self._closing)

    def _write(self, folder: Path, extra: Mapping[str, tuple["Figure", str]] | None = None) -> None:
        """The `extra` figures, with their captions, end the report."""
        from deadheat.analysis.figures.style import save
        from deadheat.app.rendering.page import render

        views = self.views()
        sections = [
            section._replace(
                views=[n for pattern in section.views for n in fnmatch.filter(views, pattern)]
            )
            for section in self._sections()
        ]
        sections = [s for s in sections if s.views or s.lines or s.table is not None or s.name]
        figures = {}
        wanted = [name for section in sections for name in section.views]
        with progress("Drawing", len(wanted), stderr.is_terminal) as advance:
            for name in wanted:
                figure = views[name].draw().figure.figure
                figures[name] = save(figure, folder / "figures", name), views[name].caption
                advance(1)
        if extra:
            for name, (figure, caption) in extra.items():
                figures[name] = save(figure, folder / "figures", name), caption
            sections.append(Section("The forecasts", list(extra)))
        exact = self._exact_tables()
        for section in sections:
            if section.table is not None:
                write_tables(
                    exact.pop(section.name), section.table, folder / "tables", section.name
                )
        for name, table in exact.items():
            write_csv(table, folder / "tables" / f"{name}.csv")
        write_json(self.to_dict(), folder / "verdict.json")
        content = {"result": self, "notes": self._closing, "sections": sections, "figures": figures}
        page = render("compare/page.html", title=self._subject, **content, **self._page_content)
        (folder / "report.html").write_text(page, encoding="utf-8")

    @property
    def _closing(self) -> list[str]:
        return not_yet_said(self.notes, self.sentences)

    def __repr__(self) -> str:
        return "\n".join(
            [*self.sentences, "", self.shown.to_string(index=False), "", *self._closing]
        )

    def _repr_html_(self) -> str:
        from deadheat.app.rendering.page import render

        return render("compare/summary.html", result=self, notes=self._closing)

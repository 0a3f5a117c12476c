"""A backtest's forecasts.csv."""

import csv
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from deadheat.analysis.tables.forecasts import KEY_COLUMNS, Forecasts
from deadheat.app.rendering.tables import inert


def write_forecasts(rows: Forecasts, path: Path) -> None:
    """Through Arrow, which is many times quicker than pandas on millions of rows."""
    assert rows.clock is not None
    names = [str(inert(name)) for name in rows.names]
    times = pa.array(pd.Index(rows.clock).astype(str).tolist())
    keys = [(rows.series, pa.array(names)), (rows.time, times), (rows.cutoff, times)]
    columns = [pa.DictionaryArray.from_arrays(codes, labels) for codes, labels in keys]
    columns += [pa.array(v, from_pandas=True) for v in (rows.actual, *rows.columns.values())]
    header = [*KEY_COLUMNS, *map(inert, rows.columns)]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(header)
    quoting = "needed" if set("".join(names)) & set(',"\r\n') else "none"
    with path.open("ab") as file:
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting)
        pyarrow.csv.write_csv(pa.table(columns, header), file, options)

"""Tables for the terminal."""

import pandas as pd
from rich import box
from rich.table import Table
from rich.text import Text


def terminal_table(frame: pd.DataFrame, text_columns: int = 1) -> Table:
    """`frame` is already formatted for reading. Long cells wrap and are never cut."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for position, name in enumerate(frame.columns):
        is_text = position < text_columns
        table.add_column(Text(str(name)), justify="left" if is_text else "right", overflow="fold")
    for row in frame.itertuples(index=False, name=None):
        table.add_row(*(Text(str(cell)) for cell in row))
    return table

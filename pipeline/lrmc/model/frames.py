"""Frames from arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl


def frame_of(columns: Mapping[str, Any], types: Mapping[str, pl.DataType] | None = None) -> pl.DataFrame:
    """As `pl.DataFrame`, which takes several times as long when single values stand beside the arrays."""
    series = [
        pl.Series(name, values if _is_column(values) else [values], dtype=(types or {}).get(name))
        for name, values in columns.items()
    ]
    height = next(len(values) for values in columns.values() if _is_column(values))
    return pl.DataFrame([each if len(each) == height else each.new_from_index(0, height) for each in series])


def _is_column(values: object) -> bool:
    return isinstance(values, np.ndarray | pl.Series | list)

"""A table of text in batches of rows, so that a large file need never be in memory whole."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from geotext import paging
from geotext.corpus.positions import MISSING

_SAMPLE_STEP = 20
_FIRST_ROWS = 50


@dataclass(frozen=True, eq=False)
class _Batch:
    """The file's own `numbers` of some rows, and a function for each column that returns its cells."""

    numbers: pd.Index
    columns: Mapping[str, Callable[[], Any]]


@dataclass(frozen=True, eq=False)
class BatchedTable:
    """A table whose `sample` shows its columns: the whole of a small one, or some rows from all through a large one.

    A batch that lacks a column is empty there.
    """

    sample: pd.DataFrame
    _batches: Sequence[_Batch] = ()

    @classmethod
    def spooled(cls, frames: Iterable[pd.DataFrame]) -> BatchedTable:
        """Return consecutive frames as one table that waits in a temporary file. They are indexed by row number."""
        spool, batches, samples, filled = _Spool(), list[_Batch](), [], set[str]()
        for frame in frames:
            rows = [*range(0, len(frame), _SAMPLE_STEP), *range(0 if batches else min(len(frame), _FIRST_ROWS))]
            for name in frame.columns.difference(filled):  # lest the sample miss a column that is nearly empty
                if len(own := np.flatnonzero(is_filled(frame[name]))):
                    filled.add(name)
                    rows.append(own[0])
            samples.append(frame.take(np.unique(rows).astype(int)))
            batches.append(_Batch(frame.index, {name: spool.put(cells.array) for name, cells in frame.items()}))
        sample = stack(samples, keep_index=True) if samples else pd.DataFrame()
        spatial = next((own for own in samples if isinstance(own, gpd.GeoDataFrame)), None)
        if spatial is not None:  # the first batch may have no shape
            sample = sample.set_geometry(spatial.active_geometry_name, crs=spatial.crs)
        return cls(sample, batches)

    @property
    def row_numbers(self) -> pd.Index:
        """The file's own number of each row."""
        first, *others = [batch.numbers for batch in self._batches] or [self.sample.index]
        return first.append(others)

    def batches(self, columns: Iterable[str]) -> Iterator[pd.DataFrame]:
        """Yield some columns, a batch at a time. The rows are numbered from 0 through them all."""
        columns, start = list(dict.fromkeys(columns)), 0
        if not self._batches:
            yield pd.DataFrame({name: self.sample[name].array for name in columns}, pd.RangeIndex(len(self.sample)))
        for batch in self._batches:
            index = pd.RangeIndex(start, start := start + len(batch.numbers))
            cells = {
                name: batch.columns[name]() if name in batch.columns else self._blank(name, index) for name in columns
            }
            yield pd.DataFrame(cells, index)

    def _blank(self, name: str, index: pd.Index) -> pd.Series:
        if name in self.geometry:
            return gpd.GeoSeries([None] * len(index), index, crs=self.sample.crs)
        return pd.Series("", index, "str")

    @property
    def geometry(self) -> list[str]:
        """The name of the column of shapes, if the format has one."""
        return [self.sample.active_geometry_name] if isinstance(self.sample, gpd.GeoDataFrame) else []

    def select(self, columns: Iterable[str]) -> pd.DataFrame:
        """Return some columns whole."""
        frame = pd.concat(self.batches(columns), ignore_index=True)
        return frame.set_geometry(self.geometry[0]) if set(self.geometry) & set(frame) else frame

    def column(self, name: str) -> pd.Series:
        """Return one column whole."""
        return self.select([name])[name]


def is_filled(cells: pd.Series) -> pd.Series:
    """Return a mask of the cells that are neither empty nor a program's mark for no value, such as NA."""
    return ~cells.str.fullmatch(MISSING) if cells.dtype == "str" else cells.notna()


def stack(frames: Sequence[pd.DataFrame], *, keep_index: bool = False) -> pd.DataFrame:
    """Return frames one below another. A text column that one of them lacks is empty there."""
    frame = pd.concat(frames, ignore_index=not keep_index)
    gaps = [name for name, cells in frame.select_dtypes("str").items() if cells.hasnans]
    return frame.fillna(dict.fromkeys(gaps, "")) if gaps else frame


class GrowingTable:
    """Frames that are stacked as they come, and whose text moves to temporary files once there is much of it."""

    def __init__(self) -> None:
        self._spilled: list[pd.DataFrame] = []
        self._held: list[pd.DataFrame] = []

    def append(self, frame: pd.DataFrame) -> None:
        """Add some rows at the end."""
        self._held.append(frame)
        if sum(map(len, self._held)) > paging.HELD_ROWS and len(frame.columns):
            self._spilled.append(paging.stack_frames(paging.batches(stack(self._held))))
            self._held.clear()

    def finish(self) -> pd.DataFrame:
        """Return all the rows, as `stack` does, and forget them."""
        spilled, held, self._spilled, self._held = self._spilled, self._held, [], []
        if not spilled:
            return stack(held)
        # Or pandas would join the columns of numbers in memory.
        columns = stack([frame.head(0) for frame in (*spilled, *held)])
        batches = (batch for frame in (*spilled, *held) for batch in paging.batches(frame))
        return paging.stack_frames(stack([columns, batch]) for batch in batches)


class _Spool:
    """A temporary file without a name, which is deleted when nothing more can be read from it."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, value: Any) -> Callable[[], Any]:
        """Write a value, and return a function that reads it back."""
        start = self._file.tell()
        try:
            pickle.dump(value, self._file, protocol=5)
            self._file.flush()
        except OSError as error:
            raise paging.no_room(error) from None
        return partial(self._get, start)

    def _get(self, start: int) -> Any:
        with self._lock:
            self._file.seek(start)
            return pickle.load(self._file)

"""Reads the texts that are to be located or classified. Every row gets an answer, so none is set aside."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd

from geotext.corpus import columns as guessing
from geotext.corpus import header_detection, markup, tables
from geotext.corpus.batched import stack
from geotext.corpus.inputs import HasCorpus, as_corpus
from geotext.corpus.model import ROLES, Corpus
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.corpus.table_documents import identifiers
from geotext.corpus.texts import join_fields
from geotext.errors import InputError, OptionError

type TextInput = Source | Sequence[str] | pd.Series | np.ndarray | Corpus | HasCorpus
_SEQUENCES = (pd.Series, pd.Index, pd.api.extensions.ExtensionArray, np.ndarray, list, tuple)
_ONLY_TEXT_AND_ID = Columns(lat="", lon="", position="", time="", label="", group="")


@dataclass(frozen=True, eq=False)
class QueryTexts:
    """The user's `rows` as they were given, and the `ids` and `texts` (a column per field) that were read from them."""

    rows: pd.DataFrame
    ids: pd.Series
    texts: pd.DataFrame

    def __post_init__(self) -> None:
        if self.texts.empty:
            raise InputError("There are no texts to answer.")

    def with_answers(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Return `id`, the answers and then the user's own columns, under the user's index.

        A column of the user's that has an answer's name gains " (file)".
        """
        ours = pd.concat([self.ids.rename("id"), answers.reset_index(drop=True)], axis=1)
        theirs = self.rows.reset_index(drop=True)
        if list(theirs).count("id") == 1 and theirs["id"].astype("str").equals(ours["id"]):
            theirs = theirs.drop(columns="id")
        return pd.concat([ours, renamed_apart(theirs, ours)], axis=1).set_axis(self.rows.index)


def renamed_apart(rows: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """Return the user's rows, with " (file)" after the name of any column that the answers have too."""
    names = [f"{name} (file)" if str(name).casefold() in answers else name for name in rows]
    # Answers that are answered again already have a "label (file)".
    if len(set(names)) < len(names):
        names = header_detection.unique_names(names)
    return rows.set_axis(names, axis=1)


def refuse_ragged_rows(name: str, table: pd.DataFrame) -> None:
    """Raise InputError if a row has more cells than the header, since every row must get its own answer."""
    if header_detection.OVERFLOW in table and (ragged := table[header_detection.OVERFLOW] != "").any():
        raise InputError(f"Row {ragged.idxmax()} of {name} has more cells than the header. Put its text in quotes.")


def read(source: TextInput, *, text: Sequence[str] | None = None, id_column: str | None = None) -> QueryTexts:
    """Read a file, a DataFrame, a corpus or a list of texts. Text and id columns are guessed unless given."""
    if not isinstance(source, pd.DataFrame | pd.Series) and isinstance(source, Corpus | HasCorpus):
        return from_corpus(as_corpus(source))
    if isinstance(source, str) and not os.path.lexists(os.path.expanduser(source)):  # noqa: PTH111 (may be a long text)
        raise InputError(f"There is no file named {source[:80]!r}. In Python, put a single text in a list.")
    if isinstance(source, _SEQUENCES):
        rows = pd.Series(source, dtype="str").to_frame("text")
        ids = _index_as_ids(source) if isinstance(source, pd.Series) else _row_numbers(len(rows))
        return QueryTexts(rows, ids, markup.strip(rows["text"].fillna("").reset_index(drop=True)).to_frame())
    found = tables.read(source, ReadOptions(columns=_roles(text, id_column)))
    if not isinstance(source, pd.DataFrame):
        return from_tables(found, text=text, id_column=id_column)
    ids, texts = _ids_and_texts(found, text, id_column)
    return QueryTexts(pd.DataFrame(source), _index_as_ids(source) if ids is None else ids, texts)


def parse(source: Source) -> list[tuple[str, pd.DataFrame]]:
    """Return a file's tables, which `from_tables` can then read under any choice of columns."""
    return tables.read(source, ReadOptions(columns=_ONLY_TEXT_AND_ID))


def guess_columns(found: Sequence[tuple[str, pd.DataFrame]]) -> Columns:
    """Return the guessed text and id columns of the first of the tables from `parse`."""
    return guessing.resolve(*found[0], _ONLY_TEXT_AND_ID)


def from_tables(
    found: Sequence[tuple[str, pd.DataFrame]], *, text: Sequence[str] | None, id_column: str | None
) -> QueryTexts:
    """Return the texts in the tables from `parse`. Columns that are None are guessed."""
    ids, texts = _ids_and_texts(found, text, id_column)
    rows = stack([with_wkt(table) for _, table in found])
    return QueryTexts(rows, _row_numbers(len(rows)) if ids is None else ids, texts)


def from_corpus(corpus: Corpus) -> QueryTexts:
    """Return a corpus's documents as texts to answer, with the columns that it has."""
    texts = corpus.texts.frame()
    table = corpus.documents.assign(text=join_fields(texts))[["id", "text", *filter(corpus.has, ROLES[1:])]]
    return QueryTexts(corpus.with_attributes(table), table["id"], texts)


def _roles(text: Sequence[str] | None, id_column: str | None) -> Columns:
    return replace(_ONLY_TEXT_AND_ID, text=None if text is None else tuple(text), id=id_column)


def _ids_and_texts(
    found: Sequence[tuple[str, pd.DataFrame]], text: Sequence[str] | None, id_column: str | None
) -> tuple[pd.Series | None, pd.DataFrame]:
    """Return the tables' ids, or None if they have none, and their texts."""
    parts: list[pd.DataFrame] = []
    ids: list[str] = []
    for name, table in found:
        columns = guessing.resolve(name, table, _roles(text, id_column))
        if not columns.text:
            raise OptionError(
                f"No column of {name} looks like text.",
                flags=f"Name one with --texts-column: {', '.join(table)}.",
                controls="Choose one under “The text is in”.",
            )
        refuse_ragged_rows(name, table)
        parts.append(pd.DataFrame({column: markup.strip(table[column]) for column in columns.text}))
        ids += identifiers(table[columns.id]).tolist() if columns.id else [""] * len(table)
    texts = stack(parts)
    if not any(ids):
        return None, texts
    given = pd.Series(ids, dtype="str")
    return given.mask(given == "", "row-" + _row_numbers(len(ids))), texts


def with_wkt(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table with its shapes as WKT, so that no format drops them or takes them for the answer's."""
    if not isinstance(table, gpd.GeoDataFrame):
        return table
    return pd.DataFrame(table).assign(geometry=table.geometry.to_wkt(rounding_precision=-1).astype("str"))


def _index_as_ids(source: pd.Series | pd.DataFrame) -> pd.Series:
    return pd.Series([str(label) for label in source.index], dtype="str")


def _row_numbers(count: int) -> pd.Series:
    return pd.Series(np.arange(1, count + 1)).astype("str")

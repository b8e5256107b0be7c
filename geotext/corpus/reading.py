"""Reads files and frames into a Corpus. The dashboard, the commands and Python all use this reader."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa

from geotext import paging
from geotext.arrays import Floats
from geotext.corpus import (
    area_files,
    areas,
    context,
    header_detection,
    large_files,
    repeats,
    suspect_positions,
    table_documents,
    tables,
)
from geotext.corpus.batched import BatchedTable, GrowingTable, stack
from geotext.corpus.doubts import DOUBTS, describe_doubts
from geotext.corpus.model import Corpus
from geotext.corpus.options import ReadOptions, Source
from geotext.corpus.table_documents import TablePart
from geotext.corpus.texts import Texts
from geotext.errors import BoundaryError, InputError
from geotext.progress import report

_RECORDED_OPTIONS = ("crs", "encoding", "separator", "layer", "header_row", "day_first", "swap", "trust_positions")
type Parsed = tuple[str, BatchedTable]  # a file's name and table


def read(sources: Sequence[Source], options: ReadOptions) -> Corpus:
    """Return one corpus from files or frames, read one at a time so that together they can be larger than memory."""
    return assemble(parse(sources, options), options)


def parse(sources: Sequence[Source], options: ReadOptions) -> Iterator[Parsed]:
    """Yield each file's name and table of text. A folder stands for the Parquet files in it."""
    files = [file for source in sources for file in _expand_folder(source)]
    for done, file in enumerate(files):
        report("Reading the file" if done == 0 else None, done / len(files))
        if large := large_files.read(file, options):
            yield large
        else:
            yield from ((name, BatchedTable(table)) for name, table in tables.read(file, options))


def _expand_folder(source: Source) -> Sequence[Source]:
    if not isinstance(source, str | Path):
        return [source]
    folder = Path(source).expanduser()
    if not os.path.isdir(folder):  # noqa: PTH112
        return [source]
    if files := sorted(file for file in folder.glob("[!._]*.parquet") if file.is_file()):
        return files
    raise InputError(f"{source} is a folder with no Parquet files. Name the files in it.")


def assemble(found: Iterable[Parsed], options: ReadOptions) -> Corpus:
    """Return one corpus from the tables that `parse` yields."""
    boundary = None if options.boundary is None else area_files.read_boundary(options.boundary)
    places = None if options.places is None else table_documents.read_places(options.places, options)
    parts: list[TablePart] = []
    inputs, sizes = [], []
    all_documents, all_attributes = GrowingTable(), GrowingTable()

    def read_each() -> Iterator[Texts]:
        for name, table in found:
            inputs.extend(table.sample.attrs.get(tables.INPUTS, []))
            part, documents, attributes, texts = table_documents.read(name, table, options, boundary, places)
            all_documents.append(documents)
            all_attributes.append(attributes)
            sizes.append(len(documents))
            parts.append(part)
            yield texts

    texts = Texts.gather(read_each())
    if not parts:
        raise InputError("There is no file to read.")
    set_aside = stack([part.set_aside for part in parts])
    documents, attributes = all_documents.finish(), all_attributes.finish()
    if documents.empty:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in set_aside["reason"].value_counts().items())
        error = BoundaryError if (set_aside["reason"] == DOUBTS["outside"]).any() else InputError
        raise error(f"There are no rows that can be used: {reasons}.")
    notes = [note for part in parts for note in part.notes]
    repeated = repeats.repeats_of_earlier_files(documents, sizes, texts)
    if repeated.any():
        for file, count in documents.loc[repeated, "source"].value_counts(sort=False).items():
            notes.append(f"{count:,} rows of {file} are in an earlier file too, and are read once.")
        documents, attributes = paging.take(documents, ~repeated), paging.take(attributes, ~repeated)
        texts = texts.take(~repeated)
    if (documents["id"] == "").any():
        numbers = pd.Series(pa.array(np.arange(1, len(documents) + 1)).cast(pa.large_string()), dtype="str")
        if any(part.columns.id for part in parts):
            numbers = "row-" + numbers  # so that a row's number is not taken for another row's id
        documents["id"] = documents["id"].where(documents["id"] != "", numbers)
    paging.release()
    if options.trust_positions:
        documents["doubt"] = ""
    else:
        documents["doubt"] = suspect_positions.doubts(documents, attributes, joined=places is not None)
    notes += describe_doubts(documents["doubt"])
    corpus = Corpus(
        documents=documents,
        texts=texts,
        attributes=attributes,
        set_aside=set_aside,
        boundary=boundary,
        columns=_columns_by_role(parts),
        notes=tuple(notes),
        read_with=tuple(
            f"{name} = {value}"
            for name in _RECORDED_OPTIONS
            if (value := getattr(options, name)) != getattr(ReadOptions, name)
        ),
        inputs=tuple(dict.fromkeys(inputs)),
    )
    lists, layers = read_references(corpus, options.references), read_context(corpus, options.context)
    return replace(corpus, references=lists, context=layers)


def _columns_by_role(parts: Sequence[TablePart]) -> dict[str, list[str]]:
    """Return the columns that played each role in any of the tables."""
    by_role: dict[str, list[str]] = {}
    for part in parts:
        for role, value in asdict(part.columns).items():
            known = by_role.setdefault(role, [])
            for column in value if role == "text" else [value]:
                if column and column not in known:
                    known.append(column)
    return by_role


def read_references(corpus: Corpus, sources: Sequence[Source] | Mapping[str, Source]) -> dict[str, gpd.GeoDataFrame]:
    """Return name lists by title, each cut to the corpus's area."""
    lists = {}
    for title, source in _by_title(sources).items():
        lists[title] = clip_to_corpus(corpus, area_files.read_names(source))
        if lists[title].empty:
            raise InputError(f"No place in {tables.source_name(source)} is near the documents. Is it for another city?")
    return lists


def read_context(corpus: Corpus, sources: Sequence[Source] | Mapping[str, Source]) -> dict[str, gpd.GeoDataFrame]:
    """Return context layers by title, each cut to the corpus's surroundings."""
    layers = {}
    for title, source in _by_title(sources).items():
        layers[title] = context.around(context.read_layer(source, title), *trusted_positions(corpus))
        if layers[title].empty:
            raise InputError(f"Nothing in {tables.source_name(source)} is near the documents. Is it for another city?")
    return layers


def _by_title(sources: Sequence[Source] | Mapping[str, Source]) -> Mapping[str, Source]:
    if isinstance(sources, Mapping):
        return sources
    return dict(zip(header_detection.unique_names(map(area_files.list_name, sources)), sources, strict=True))


def clip_to_corpus(corpus: Corpus, names: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Return the entries of a name list that are in or near the corpus's area."""
    return areas.near(names, *trusted_positions(corpus), corpus.boundary)


def trusted_positions(corpus: Corpus) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of the documents that are on the maps."""
    placed = corpus.documents[corpus.is_mapped]
    return placed["latitude"].to_numpy(), placed["longitude"].to_numpy()

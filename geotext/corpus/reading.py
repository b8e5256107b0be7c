"""Files in, a Corpus out: the one reader behind the page, the commands and Python."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats
from geotext.corpus import areas, header_detection, limits, markup, positions, suspect_positions, tables, times
from geotext.corpus import columns as guessing
from geotext.corpus.column_names import plain
from geotext.corpus.model import DOUBTS, Corpus, describe_doubt
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.corpus.texts import Texts
from geotext.errors import BoundaryError, InputError
from geotext.progress import report

# In some snapshots Airbnb replaced titles with "Rental unit in Montréal · ★4.8 · 1 bedroom": no one's words.
_MACHINE_TITLE = r" in .* · (?:★|\d+ bed|Studio)"
_HELD_BYTES = 100_000_000


@dataclass(frozen=True)
class _Part:
    documents: pd.DataFrame
    attributes: pd.DataFrame
    set_aside: pd.DataFrame
    columns: Columns
    notes: list[str]


def read(sources: Sequence[Source], options: ReadOptions) -> Corpus:
    """One file at a time, so that many together can be larger than memory."""
    return assemble(parse(sources, options), options)


def parse(sources: Sequence[Source], options: ReadOptions) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each file's name and table. A folder stands for the Parquet files in it."""
    files = [file for source in sources for file in _files(source)]
    for done, file in enumerate(files):
        report("Reading the file" if done == 0 else None, done / len(files))
        yield from tables.read(file, options)


def _files(source: Source) -> Sequence[Source]:
    if not isinstance(source, str | Path) or not os.path.isdir(folder := Path(source).expanduser()):  # noqa: PTH112
        return [source]
    if files := sorted(file for file in folder.glob("[!._]*.parquet") if file.is_file()):
        return files
    raise InputError(f"{source} is a folder with no Parquet files. Name the files in it.")


def assemble(found: Iterable[tuple[str, pd.DataFrame]], options: ReadOptions) -> Corpus:
    """One corpus from the tables of `parse`."""
    boundary = None if options.boundary is None else areas.read_boundary(options.boundary)
    places = None if options.places is None else _places(options.places, options)
    parts, spilled, held = list[_Part](), list[Texts](), list[Texts]()
    for name, table in found:
        if sum(texts.size for texts in held) > _HELD_BYTES:
            spilled, held = [*spilled, Texts.stack(held).spilled()], []
        part, texts = _part(name, table, options, boundary, places)
        parts.append(part)
        held.append(texts)
    if not parts:
        raise InputError("There is no file to read.")
    set_aside = tables.stack([part.set_aside for part in parts])
    documents = tables.stack([part.documents for part in parts])
    if documents.empty:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in set_aside["reason"].value_counts().items())
        error = BoundaryError if (set_aside["reason"] == DOUBTS["outside"]).any() else InputError
        raise error(f"There are no rows that can be used: {reasons}.")
    numbers = pd.Series(np.arange(1, len(documents) + 1)).astype("str")
    documents["id"] = documents["id"].where(
        documents["id"] != "", "row-" + numbers if any(p.columns.id for p in parts) else numbers
    )
    attributes = tables.stack([part.attributes for part in parts])
    documents["doubt"] = (
        "" if options.trust_positions else suspect_positions.doubts(documents, attributes, joined=places is not None)
    )
    notes = [note for part in parts for note in part.notes]
    notes += [describe_doubt(doubt, count) for doubt, count in documents["doubt"].value_counts().items() if doubt]
    used: dict[str, list[str]] = {}
    for part in parts:
        for role, value in asdict(part.columns).items():
            used[role] = list(
                dict.fromkeys([*used.get(role, []), *(value if role == "text" else filter(None, [value]))])
            )
    corpus = Corpus(
        documents=documents,
        texts=Texts.stack([*spilled, *held]),
        attributes=attributes,
        set_aside=set_aside,
        boundary=boundary,
        columns=used,
        notes=tuple(notes),
    )
    return replace(corpus, references=read_references(corpus, options.references))


def read_references(corpus: Corpus, sources: Sequence[Source] | Mapping[str, Source]) -> dict[str, gpd.GeoDataFrame]:
    """Name lists by title, each cut to the corpus's city."""
    if not isinstance(sources, Mapping):
        sources = dict(zip(header_detection.distinct(map(areas.list_name, sources)), sources, strict=True))
    lists = {}
    for title, source in sources.items():
        lists[title] = cut_to(corpus, areas.read_names(source))
        if lists[title].empty:
            raise InputError(f"No place in {tables.source_name(source)} is near the documents. Is it for another city?")
    return lists


def cut_to(corpus: Corpus, names: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """The entries of a name list that are in or near the corpus's city."""
    placed = corpus.documents[corpus.documents["latitude"].notna() & (corpus.documents["doubt"] == "")]
    return areas.near(names, placed["latitude"].to_numpy(), placed["longitude"].to_numpy(), corpus.boundary)


def _part(
    name: str, table: pd.DataFrame, options: ReadOptions, boundary: shapely.Geometry | None, places: pd.DataFrame | None
) -> tuple[_Part, Texts]:
    row_numbers, table = table.index.to_numpy(), table.reset_index(drop=True)
    given = options.columns if places is None else replace(options.columns, lat="", lon="", position="")
    columns = guessing.resolve(name, table, given)
    if not columns.text:
        raise InputError(f"No column of {name} looks like text. Name one with --text: {', '.join(table.columns)}.")
    notes = []
    reason = pd.Series("", index=table.index, dtype="str")

    def set_aside(rows: object, why: str) -> None:
        reason[(reason == "") & rows] = why

    if header_detection.OVERFLOW in table:
        set_aside(
            table[header_detection.OVERFLOW] != "", "with more cells than the header (a separator in unquoted text?)"
        )
    for column in columns.text:
        if table[column].str.len().max() > limits.TEXT_CHARACTERS:
            raise InputError(f"A text in {name} is longer than the limit of {limits.TEXT_CHARACTERS:,} characters.")
    texts = pd.DataFrame({column: markup.strip(table[column]) for column in columns.text})
    set_aside((texts == "").all(axis=1), "with no text")
    if (
        guessing.is_inside_airbnb(table)
        and "name" in texts
        and (made := texts["name"].str.contains(_MACHINE_TITLE)).any()
    ):
        texts["name"] = texts["name"].mask(made, "")
        notes.append(f"{made.sum():,} titles were written by Airbnb, not by hosts, and are not read as text.")
        set_aside((texts == "").all(axis=1), "with no text but a machine-made title")

    place = positions.read(name, table, columns, options) if places is None else _join(name, table, columns, places)
    latitude, longitude = place or np.full((2, len(table)), np.nan)
    if place:
        set_aside(np.isnan(latitude + longitude), "with no position" if places is None else "with no matching place")
        set_aside((latitude == 0) & (longitude == 0), "at 0, 0, which stands for no position")
        set_aside((np.abs(latitude) > 90) | (np.abs(longitude) > 180), "with a position off the globe")
    if boundary is not None:
        if not place:
            raise BoundaryError(f"A boundary needs positions, and {name} has none. Name them with --lat and --lon.")
        usable = np.where(reason == "", latitude, np.nan)
        set_aside(~areas.within(boundary, usable, longitude, buffer_m=areas.BUFFER_M), DOUBTS["outside"])

    empty = pd.Series("", index=table.index, dtype="str")
    stamps = table[columns.time] if columns.time else empty
    time = times.read(name, stamps.where(reason == "", ""), day_first=options.day_first)
    if len(unread := stamps[time.isna() & (stamps.str.strip() != "") & (reason == "")]):
        if time.isna().all() and options.columns.time:
            raise InputError(
                f"Column {columns.time!r} of {name} holds no dates that can be read, such as {unread.iloc[0][:40]!r}."
            )
        notes.append(
            f"{len(unread):,} dates in {name} could not be read, such as {unread.iloc[0][:40]!r}, and are left empty."
        )
    roles = {
        role: identifiers(table[c]) if (c := getattr(columns, role)) else empty
        for role in ("id", "author", "label", "group")
    }
    for role in ("id", "author"):
        if len(rounded := roles[role][roles[role].str.fullmatch(r"\d\.\d+[eE]\+\d\d")]):
            notes.append(
                f"{len(rounded):,} {role} values in {name} were rounded before it was saved, such as {rounded.iloc[0]}."
            )
    documents = pd.DataFrame({"latitude": latitude, "longitude": longitude, "time": time, **roles, "source": name})

    keep = reason == ""
    cells = pd.DataFrame(table.select_dtypes("str"))
    others = cells.drop(columns=[*columns.named(), header_detection.OVERFLOW], errors="ignore")
    lost = pd.concat([pd.DataFrame({"reason": reason, "file": name, "row": row_numbers}), cells], axis=1)[~keep]
    if isinstance(table, gpd.GeoDataFrame):
        lost.insert(len(lost.columns), "geometry", table.geometry[~keep].to_wkt(), allow_duplicates=True)
    lost.columns = header_detection.distinct(lost.columns)
    return _Part(documents[keep], others[keep], lost, columns, notes), Texts.of(texts).take(keep.to_numpy())


def identifiers(values: pd.Series) -> pd.Series:
    """Ids as text. A program that took them for numbers may have written 12 as 12.0."""
    return values.str.strip().str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)


def _places(source: Source, options: ReadOptions) -> pd.DataFrame:
    """A file of positions, by id. The user's position columns, if named, are this file's."""
    given = Columns(text=(), lat=options.columns.lat, lon=options.columns.lon, position=options.columns.position)
    frames = []
    for name, table in tables.read(source, ReadOptions()):
        columns = guessing.resolve(name, table, given)
        key = columns.id or next((column for column in table if plain(column).endswith("_id")), None)
        place = positions.read(name, table, columns, options)
        if place is None or key is None:
            raise InputError(f"{name} needs an id column and positions to serve as --places.")
        frames.append(pd.DataFrame({"id": identifiers(table[key]), "latitude": place[0], "longitude": place[1]}))
    places = pd.concat(frames).query("id != ''").dropna().drop_duplicates().set_index("id")
    if places.index.has_duplicates:
        raise InputError(f"Place {places.index[places.index.duplicated()][0]} has two different positions. Keep one.")
    return places


def _join(name: str, table: pd.DataFrame, columns: Columns, places: pd.DataFrame) -> tuple[Floats, Floats]:
    """Joins on the column that holds the places' ids. Small numbers match by chance, so its header counts first."""
    shares = {c: identifiers(values).isin(places.index).mean() for c, values in table.select_dtypes("str").items()}
    words = {"listing", "place", "venue", "business", "property", "location", "site"}
    key = max(
        (column for column, share in shares.items() if share > 0 and column != columns.author),
        key=lambda c: (bool(words & set(plain(c).split("_"))), c != columns.id, shares[c]),
        default=None,
    )
    if key is None:
        raise InputError(f"No column of {name} holds the ids of the places, such as {next(iter(places.index), '')!r}.")
    joined = places.reindex(identifiers(table[key]))
    return joined["latitude"].to_numpy(), joined["longitude"].to_numpy()

"""Writes tables as CSV, Parquet, GeoJSON or GeoPackage, by the file's suffix."""

import io
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import geopandas as gpd
import pandas as pd
from pyogrio.errors import DataLayerError, DataSourceError

from geotext.corpus import geopackage
from geotext.corpus.geopackage import Extras, Record
from geotext.errors import InputError

FORMATS = (".csv", ".parquet", ".geojson", ".gpkg")


def check_format(path: Path, formats: Sequence[str] = FORMATS) -> str:
    """Return a path's suffix in lower case, or raise InputError if it is none of the formats."""
    if path.suffix.lower() not in formats:
        raise InputError(f"Cannot tell the format from the name {path.name!r}. End it in one of {', '.join(formats)}.")
    return path.suffix.lower()


def to_bytes(
    table: pd.DataFrame,
    suffix: str,
    *,
    layer: str = "geotext",
    extras: Extras | None = None,
    record: Record | None = None,
) -> bytes:
    """Return the contents of a file of the table, in one of the `FORMATS`.

    Only a GeoPackage takes `extras`. It and Parquet keep the `record` of the run in their metadata.
    """
    if suffix == ".csv":
        return _to_csv(table)
    if suffix == ".gpkg":
        return geopackage.to_bytes(_to_geodataframe(table), layer, extras or Extras(), record)
    buffer = io.BytesIO()
    if suffix == ".parquet":
        table = table.copy(deep=False)
        table.attrs = {"geotext": dict(record)} if record else {}
        table.to_parquet(buffer, index=False, write_page_checksum=True)
    else:
        try:
            # The standard's usual seven decimals could make a thin polygon cross itself.
            _to_geodataframe(table).to_file(
                buffer, driver="GeoJSON", layer=layer, index=False, RFC7946="YES", COORDINATE_PRECISION=15
            )
        except (DataLayerError, DataSourceError) as error:
            raise InputError(f"This table cannot be written as {suffix} ({error}). Use .csv or .parquet.") from None
    return buffer.getvalue()


def write(table: pd.DataFrame, path: Path, extras: Extras | None = None, record: Record | None = None) -> str | None:
    """Write the table. In a GeoPackage that already exists the other layers stay, and the layer's name is returned."""
    suffix = check_format(path)
    if suffix == ".gpkg" and path.is_file() and path.stat().st_size:
        return geopackage.update(_to_geodataframe(table), path, extras or Extras(), record)
    write_bytes(to_bytes(table, suffix, layer=path.stem, extras=extras, record=record), path)
    return None


def write_bytes(data: bytes, path: Path) -> None:
    """Write a file atomically. An existing one keeps its permissions, and a link to it stays a link."""
    try:
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".geotext-") as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _to_geodataframe(table: pd.DataFrame) -> gpd.GeoDataFrame:
    """Return the table as a GeoDataFrame, with points if it has `latitude` and `longitude`."""
    if isinstance(table, gpd.GeoDataFrame):
        return table
    points = gpd.GeoSeries([None] * len(table), index=table.index, crs=4326)
    if "latitude" in table.select_dtypes(float):
        points = gpd.GeoSeries.from_xy(table["longitude"], table["latitude"], crs=4326).where(table["latitude"].notna())
    return gpd.GeoDataFrame(table.rename(columns={"geometry": "geometry (file)"}), geometry=points)


def _to_csv(table: pd.DataFrame) -> bytes:
    table = pd.DataFrame(table.drop(columns=table.select_dtypes("geometry").columns))
    for name, column in table.select_dtypes(["str", "object"]).items():
        table[name] = _escape_formulas(column.astype("str"))
    # Python writes the same digits as numpy, but faster.
    table = table.astype({name: object for name, kind in table.dtypes.items() if kind == "float64"})
    table.columns = _escape_formulas(pd.Series(table.columns, dtype="str"))
    return str(table.to_csv(index=False, lineterminator="\n")).encode("utf-8-sig")


def _escape_formulas(text: pd.Series) -> pd.Series:
    """Return cells with an apostrophe before any that a spreadsheet would run as a formula. The reader removes it."""
    return text.mask(text.str.match(r"'*[-=+@\t\r]") & ~text.str.fullmatch(r"-\d+([.,]\d+)?"), "'" + text)

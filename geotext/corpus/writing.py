"""Tables and layers as files, in the format that the file's name asks for."""

import io
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import geopandas as gpd
import pandas as pd
from pyogrio.errors import DataLayerError, DataSourceError

from geotext.corpus import geopackage
from geotext.errors import InputError

FORMATS = (".csv", ".parquet", ".geojson", ".gpkg")


def check_format(path: Path, formats: Sequence[str] = FORMATS) -> str:
    if path.suffix.lower() not in formats:
        raise InputError(f"Cannot tell the format from the name {path.name!r}. End it in one of {', '.join(formats)}.")
    return path.suffix.lower()


def to_bytes(table: pd.DataFrame, suffix: str, *, layer: str = "geotext") -> bytes:
    if suffix == ".csv":
        return _csv(table)
    buffer = io.BytesIO()
    if suffix == ".parquet":
        table.to_parquet(buffer, index=False, write_page_checksum=True)
    elif suffix == ".gpkg":
        geopackage.write_layer(_layer(table), buffer, layer)
    else:
        try:
            # The standard's usual seven decimals could make a thin polygon cross itself.
            _layer(table).to_file(
                buffer, driver="GeoJSON", layer=layer, index=False, RFC7946="YES", COORDINATE_PRECISION=15
            )
        except (DataLayerError, DataSourceError) as error:
            raise InputError(f"This table cannot be written as {suffix} ({error}). Use .csv or .parquet.") from None
    return buffer.getvalue()


def write(table: pd.DataFrame, path: Path) -> str | None:
    """Write the table. In a GeoPackage that already exists the other layers stay, and the layer's name is returned."""
    suffix = check_format(path)
    if suffix == ".gpkg" and path.is_file() and path.stat().st_size:
        return geopackage.update(_layer(table), path)
    write_bytes(to_bytes(table, suffix, layer=path.stem), path)
    return None


def write_bytes(data: bytes, path: Path) -> None:
    """Replace the file only once the new one is whole. It keeps its permissions, and a link to it stays a link."""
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


def _layer(table: pd.DataFrame) -> gpd.GeoDataFrame:
    if isinstance(table, gpd.GeoDataFrame):
        return table
    points = gpd.GeoSeries([None] * len(table), index=table.index, crs=4326)
    if "latitude" in table.select_dtypes(float):
        points = gpd.GeoSeries.from_xy(table["longitude"], table["latitude"], crs=4326).where(table["latitude"].notna())
    return gpd.GeoDataFrame(table.rename(columns={"geometry": "geometry (file)"}), geometry=points)


def _csv(table: pd.DataFrame) -> bytes:
    table = pd.DataFrame(table.drop(columns=table.select_dtypes("geometry").columns))
    for name, column in table.select_dtypes(["str", "object"]).items():
        table[name] = _guard(column.astype("str"))
    table.columns = _guard(pd.Series(table.columns, dtype="str"))
    return str(table.to_csv(index=False, lineterminator="\n")).encode("utf-8-sig")


def _guard(text: pd.Series) -> pd.Series:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe leads. The reader takes it off."""
    return text.mask(text.str.match(r"'*[-=+@\t\r]") & ~text.str.fullmatch(r"-\d+(\.\d+)?"), "'" + text)

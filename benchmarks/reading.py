"""How the reader's time and memory grow with its input: python -m benchmarks.reading"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import geopandas as gpd
import pandas as pd

from benchmarks import real_data

_MEASURE = """
import json, sys, time
from geotext.corpus import reading, options
def peak_mb():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1000
before, start = peak_mb(), time.perf_counter()
reading.read([sys.argv[1]], options.ReadOptions())
print(json.dumps([time.perf_counter() - start, peak_mb() - before]))
"""


def write(table: pd.DataFrame, path: Path) -> None:
    if path.suffix in (".geojson", ".gpkg"):
        points = gpd.points_from_xy(table["longitude"], table["latitude"], crs=4326)
        gpd.GeoDataFrame(table.drop(columns=["latitude", "longitude"]), geometry=points).to_file(path)
    elif path.suffix == ".jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        {".gz": table.to_csv, ".parquet": table.to_parquet, ".xlsx": table.to_excel}[path.suffix](path, index=False)


def main() -> None:
    """Each file is read in a process of its own. Memory is the peak beyond the libraries', as Linux reports it."""
    usual = real_data.read("washington-dc").to_frame()[["id", "text", "latitude", "longitude", "author"]]
    usual["text"] = usual["text"].str.replace(r"[\x00-\x08\x0b-\x1f]", "", regex=True)  # Excel refuses them
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("csv.gz", "parquet", "xlsx", "jsonl", "geojson", "gpkg", "one long text"):
            row: list[object] = [kind]
            for times in (1, 10):
                long = usual.head(1).assign(text="<b>café</b> &amp; word. " * 40_000 * times)
                path = Path(folder, f"{times}.{'csv.gz' if ' ' in kind else kind}")
                write(long if " " in kind else pd.concat([usual] * times), path)
                row += json.loads(
                    subprocess.run([sys.executable, "-c", _MEASURE, path], capture_output=True, check=True).stdout
                )
            rows.append(row)
    print(pd.DataFrame(rows, columns=["input", "s", "mb", "tenfold_s", "tenfold_mb"]).round(2).to_string(index=False))


if __name__ == "__main__":
    main()

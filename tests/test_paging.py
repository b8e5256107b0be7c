"""A corpus that is too large to hold gives the same results as one that is held."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import geotext
from geotext import earth, paging
from geotext.cli import main
from geotext.spatial.space import Space


def everything(posts, folder):
    def run(*arguments):
        main([*map(str, arguments), f"--workspace={folder}"])

    run("import", posts, "--name=posts")
    tables = {}
    for command in ("export", "terms", "time", "names", "describe"):
        run(command, "posts", f"--out={folder / 'out.parquet'}")
        tables[command] = pd.read_parquet(folder / "out.parquet")
    (texts := folder / "texts.txt").write_text("A loft in Fenwick\nBy the pier\n")
    run("locate", "posts", texts, f"--out={folder / 'out.parquet'}")
    tables["locate"] = pd.read_parquet(folder / "out.parquet")
    # Words that always come together tie but for rounding, which varies with the size of the shards.
    tables["time"] = tables["time"].sort_values("term", ignore_index=True)
    stored = geotext.load("posts", workspace=folder).corpus
    return tables | {"documents": stored.documents, "attributes": stored.attributes}


def test_results_are_the_same_from_disk(saltmere, tmp_path, monkeypatch):
    (posts := tmp_path / "posts").mkdir()
    frame = saltmere.corpus.to_frame().assign(beds="2")
    frame.loc[7, "latitude"] += 20
    frame.loc[::9, "author"] = ""
    for number, first in enumerate(range(0, len(frame), 700)):  # each file repeats a few rows of the last
        frame[max(first - 5, 0) : first + 700].iloc[:, : None if number % 3 else -1].to_parquet(
            posts / f"{number}.parquet"
        )
    expected = everything(posts, tmp_path / "held")
    assert len(expected["documents"]) == len(frame)

    for name, value in {"HELD_BYTES": 1_000, "HELD_ROWS": 900, "BATCH_ROWS": 400, "_BLOCK_ENTRIES": 5_000}.items():
        monkeypatch.setattr(paging, name, value)
    monkeypatch.setattr("geotext.text.partitioned_ngrams.PART_TOKENS", 20_000)
    monkeypatch.setattr("geotext.text.packed_strings.MAX_LISTED", 100)
    monkeypatch.setattr("geotext.service.analyses.documents._MIN_BYTES_TO_KEEP", 0)
    monkeypatch.setattr("geotext.places.proper_names._TOKENS_AT_ONCE", 9_001)
    monkeypatch.setattr("geotext.temporal.patterns._SHARD_USES", 20_000)
    monkeypatch.setattr("geotext.spatial.locality.SHARD_USES", 20_000)
    for name, table in everything(posts, tmp_path / "paged").items():
        pd.testing.assert_frame_equal(table, expected[name], obj=name)


@pytest.mark.parametrize("count", [0, 250, 251, 5_000])
def test_an_array_outlasts_the_release_of_its_memory(count, monkeypatch):
    monkeypatch.setattr(paging, "HELD_BYTES", 1_000)
    growing = paging.GrowingArray(np.int32)
    for piece in np.array_split(np.arange(count), 7):
        growing.extend(piece)
    values = growing.finish()
    del growing
    values += 1
    paging.release()
    assert values.tolist() == list(range(1, count + 1))


def test_a_table_of_other_types_is_refused_and_not_misread():
    with pytest.raises(ValueError, match="truncated"):
        paging.stack_frames([pd.DataFrame({"x": [1, 2]}), pd.DataFrame({"x": [1.5, 2.5]})])


def test_long_arrays_of_positions_each_meet_their_own_partner(monkeypatch):
    latitude, longitude, *others = np.random.default_rng(0).uniform(-80, 80, (4, 1_000))
    expected = earth.great_circle_m(latitude, longitude, tuple(others))
    monkeypatch.setattr(paging, "HELD_ROWS", 100)
    monkeypatch.setattr(paging, "BATCH_ROWS", 70)
    assert earth.great_circle_m(latitude, longitude, tuple(others)) == pytest.approx(expected)


@given(st.lists(st.sampled_from(["", "a", "b", "ab", "é", "7", "8", "9"]), max_size=40))
def test_a_long_column_is_numbered_as_a_short_one(strings):
    with patch.multiple(paging, HELD_ROWS=5, BATCH_ROWS=3):
        numbers = paging.factorize_column(pd.Series(strings, dtype="str"))
    assert numbers.tolist() == [list(dict.fromkeys(strings)).index(own) for own in strings]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=40))
def test_many_positions_have_the_order_and_hull_of_a_few(points):
    xy = np.array(points, float)
    with patch.multiple(paging, HELD_ROWS=5, BATCH_ROWS=3):
        order, hull = Space(xy).south_to_north, Space(xy)._hull
    assert order.tolist() == np.lexsort(xy.T).tolist()
    assert hull.equals(shapely.MultiPoint(xy).convex_hull)

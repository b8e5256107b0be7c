import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geotext
from geotext.corpus import texts
from geotext.corpus.texts import Texts


@given(
    st.lists(st.tuples(st.text(max_size=20), st.text(max_size=5), st.booleans()), min_size=1, max_size=30), st.data()
)
def test_blocks_behave_as_one_table(rows, data):
    frame = pd.DataFrame([row[:2] for row in rows], columns=["a.b", "title"], dtype="str")
    keep = np.array([row[2] for row in rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "BLOCK_BYTES", 60)
        whole = Texts.of(frame)
    expected = frame[keep].reset_index(drop=True)
    asked = np.array(data.draw(st.lists(st.integers(0, len(expected) - 1))) if keep.any() else [], int)
    for some in (whole.take(keep), whole.spilled().take(keep), pickle.loads(pickle.dumps(whole.spilled().take(keep)))):
        assert some.frame().to_dict() == expected.to_dict()
        assert some.rows(asked).to_dict() == expected.iloc[asked].reset_index(drop=True).to_dict()


def test_a_folder_of_parquet_reads_as_its_files_do(tmp_path, monkeypatch):
    with pytest.raises(geotext.GeotextError, match="no Parquet files"):
        geotext.read(tmp_path)
    pd.DataFrame({"title": ["a flat"], "body": ["by the sea"]}).to_parquet(tmp_path / "1.parquet")
    pd.DataFrame({"body": ["a room", "a loft"]}).to_parquet(tmp_path / "2.parquet")
    (tmp_path / "_SUCCESS").touch()
    monkeypatch.setattr("geotext.corpus.texts.HELD_BYTES", 1)
    assert geotext.read(tmp_path).text().tolist() == ["a flat\nby the sea", "a room", "a loft"]


@given(st.lists(st.floats(), min_size=1), st.sampled_from([None, "UTC", "America/New_York"]), st.integers(0, 10**15))
def test_typed_columns_lose_nothing(numbers, zone, microseconds):
    time = pd.Timestamp(10**15 + microseconds, unit="us", tz=zone)
    corpus = geotext.read(pd.DataFrame({"text": "a flat", "size": numbers, "time": time}))
    np.testing.assert_array_equal([float(cell or "nan") for cell in corpus.attributes["size"]], numbers)
    assert corpus.documents["time"][0] == (time.tz_convert(None) if zone else time)

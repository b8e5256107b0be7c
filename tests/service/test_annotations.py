import pandas as pd
import pytest

from geotext.review.decisions import Decision
from geotext.service import recording
from geotext.service.analyses import decisions

HOME, AWAY = "example-saltmere", "example-tarnholm"


@pytest.fixture
def file(owner, run, tmp_path):
    for decision in (
        Decision("accept", "Fenwick", note='=1+2, "café"\nsecond line'),
        Decision("reject", "Ropery", "street"),
        Decision("exclude", value="1103456789012345601"),
        Decision("wrong_area", "Bellcote", "-31.4, -21.7"),
        Decision("accept", "Gasworks"),
    ):
        recording.decide(owner.refreshed(), "first", [decision])
    recording.undo(owner, "first")
    run("annotations", "export", HOME, tmp_path / "decisions.csv")
    return tmp_path / "decisions.csv"


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_round_trip(file, catalogue, run, suffix):
    run("annotations", "export", HOME, file.with_suffix(suffix))
    assert "Added 6 " in run("annotations", "import", AWAY, file.with_suffix(suffix)).output
    pd.testing.assert_frame_equal(
        recording.export_decisions(catalogue, AWAY), recording.export_decisions(catalogue, HOME)
    )
    assert "Added 0 " in run("annotations", "import", HOME, file.with_suffix(suffix)).output


@pytest.mark.parametrize("target", [HOME, AWAY])
def test_a_file_edited_in_a_spreadsheet(file, catalogue, run, target):
    table = pd.read_csv(file, dtype=str, keep_default_na=False)
    table.loc[1, ["action", "value"]] = ["Accept ", ""]
    table = pd.concat([table, pd.DataFrame({"action": ["Reject"], "term": ["Old Wharf"], "value": ["Landmark"]})]).iloc[
        ::-1
    ]
    table = table.assign(final="FALSE", time="13/01/2025 10:00").rename(columns=str.title)
    table.to_csv(file, sep=";", index=False, encoding="cp1252", lineterminator="\r\n")
    assert run("annotations", "import", target, file).error is None
    state = decisions.review_state(catalogue.open(target))
    assert {name.keys[0]: name.verdict.action for name in state.names if name.verdict} == {
        "fenwick": "accept",
        "ropery": "accept",
        "bellcote": "wrong_area",
        "old wharf": "reject",
    }
    assert state.excluded == {"1103456789012345601"}
    assert "Added 0 " in run("annotations", "import", target, file).output


def test_one_bad_row_imports_nothing(catalogue, run, tmp_path):
    (tmp_path / "bad.csv").write_text("term,action\nFenwick,accept\nRopery,perhaps\n")
    assert "row 3" in run("annotations", "import", HOME, tmp_path / "bad.csv").error
    assert recording.export_decisions(catalogue, HOME).empty

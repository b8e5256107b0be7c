"""Decisions from files: the last stands, and a row that can do nothing is named."""

import pandas as pd
import pytest

ACCEPT, REJECT = ("accept", "Fenwick"), ("reject", "Fenwick")


def test_the_last_row_stands_and_a_second_import_adds_nothing(city):
    assert "Added 3 " in city.decide(ACCEPT, REJECT, ACCEPT)
    assert "Added 0 " in city.decide(ACCEPT, REJECT, ACCEPT)
    assert city.status("Fenwick") == "accepted"


@pytest.mark.parametrize("growing", [True, False])
def test_the_last_file_stands(city, growing):
    rows = []
    for row, status in ((ACCEPT, "accepted"), (REJECT, "absent"), (ACCEPT, "accepted"), (REJECT, "absent")):
        rows = [*rows, row] if growing else [row]
        assert "Added 1 " in city.decide(*rows)
        assert city.status("Fenwick") == status


@pytest.mark.parametrize("afresh", [True, False], ids=["a new export each time", "one export"])
def test_an_export_edited_back_and_forth(city, afresh):
    city.review(name="fenwick").click("A neighbourhood")
    table = city.export()
    for action, status in (("reject", "absent"), ("accept", "accepted")) * 2:
        table = city.export() if afresh else table
        table.loc[table.index[table["action"] != "undo"][-1], "action"] = action
        assert city.send_table(table).error is None
        assert "Added 0 " in city.send_table(table).output
        assert "Added 0 " in city.send_table(city.export()).output
        assert city.status("Fenwick") == status


def test_editing_an_earlier_row_does_not_put_it_last(city):
    city.decide(ACCEPT, ("wrong_area", "Fenwick"), ACCEPT)
    table = city.export()
    table.loc[1, "action"] = "reject"
    assert "Added 2 " in city.send_table(table).output
    assert city.status("Fenwick") == "accepted"


@pytest.mark.parametrize("copied", [True, False])
def test_rows_added_below_an_export_are_the_owners_latest(city, copied):
    city.review(name="fenwick").click("A neighbourhood")
    table = city.export()
    for action, status in (("reject", "absent"), ("accept", "accepted")):
        row = table.head(1) if copied else pd.DataFrame({"term": ["Fenwick"]})
        table = pd.concat([table, row.assign(action=action)])
        assert "Added 1 " in city.send_table(table).output
        assert city.status("Fenwick") == status


def dated(*times):
    return pd.DataFrame({"action": ["accept", "reject"], "term": "Fenwick", "time": times})


@pytest.mark.parametrize(
    "times",
    [
        ("14/02/2025 09:00", "03/01/2025 17:30"),
        ("2/14/25 9:00 AM", "1/3/25 5:30 PM"),
        ("45702.375", "45660.7291666667"),
    ],
)
def test_times_that_a_spreadsheet_has_respelt_keep_their_order(city, times):
    assert city.send_table(dated(*times)).error is None
    assert city.export()["time"].str[:16].tolist() == ["2025-01-03T17:30", "2025-02-14T09:00"]
    assert city.status("Fenwick") == "accepted"
    assert "Added 0 " in city.send_table(dated(*times)).output


def test_times_that_are_unclear_are_refused_by_row(city):
    assert "row 3" in city.send_table(dated("2025-01-03", "30:12.5")).error
    unclear = dated("02/01/2025 09:00", "01/02/2025 09:00")
    assert "row 2" in city.send_table(unclear).error
    assert city.export().empty
    page = city.review(tab="History")
    unclear.to_csv(city.file, index=False)
    page.upload("Import decisions from a file", city.file).click("Import")
    page.set("Your answer", "The month comes first").click("Import")
    assert city.status("Fenwick") == "accepted"
    assert "Added 0 " in city.send_table(unclear, "--month-first").output


@pytest.mark.parametrize(
    "row", [("accept", "Fenwcik"), ("reject", "Fenwik"), ("merge", "Ropery", "Fenwcik"), ("rename", "Fennwick", "F")]
)
def test_a_slip_is_refused_with_the_nearest_names(city, row):
    error = city.send(("accept", "Ropery"), row).error
    assert "row 3" in error
    assert "nearest names are: Fenwick" in error
    assert city.export().empty


@pytest.mark.parametrize("row", [("accept", "Atlantis"), ("split", "Fenwick"), ("exclude", "", "id:none")])
def test_any_other_row_with_no_effect_is_named(city, row):
    said = city.decide(row)
    assert "row 2" in said
    assert "no effect" in said


def test_a_place_without_its_quotes_is_refused(city):
    city.file.write_text("action,term,value\nwrong_area,Fenwick,-31.4, -21.7\naccept,Ropery,\n")
    assert "row 2" in city.run("annotations", "import", city.name, city.file).error


def test_editing_notes_and_reviewers_changes_no_name(city):
    city.decide(("split", "NoBe"), ("merge", "Ropery", "NoBe"), ACCEPT, ("reject", "Gasworks"))
    city.review().click("Undo")
    before, table = city.names(), city.export()
    for edited in (table.assign(note=["why", "", "", "", ""]), table.assign(reviewer="A resident")):
        assert city.send_table(edited).error is None
        assert "Added 0 " in city.send_table(edited).output
        pd.testing.assert_frame_equal(city.names().drop(columns="note"), before.drop(columns="note"))
    assert "was undone" in city.send_table(table.replace({"action": {"reject": "accept"}})).output


def test_an_edit_is_later_than_what_was_decided_since_the_export(city):
    city.decide(ACCEPT)
    table = city.export()
    city.decide(("wrong_area", "Fenwick"))
    city.send_table(table.assign(action="reject"))
    assert city.status("Fenwick") == "absent"


def test_an_export_saved_as_a_workbook_adds_nothing(city, tmp_path):
    city.send_table(pd.DataFrame({"action": ["accept"], "term": "Fenwick", "note": "-1 from me"}))
    city.export().to_excel(tmp_path / "saved.xlsx", index=False)
    assert "Added 0 " in city.run("annotations", "import", city.name, tmp_path / "saved.xlsx").output


def test_a_second_retraining_learns_from_the_new_rows(city):
    city.decide(ACCEPT, ("retrain",))
    assert "Added 2 " in city.decide(("accept", "Ropery"), ("retrain",))
    assert "Added 0 " in city.decide(("accept", "Ropery"), ("retrain",))


def test_a_row_dated_before_a_later_verdict_is_named(city):
    city.decide(ACCEPT)
    assert "later verdict" in city.send_table(dated("", "2025-01-03").tail(1)).output


def test_a_place_with_its_axes_exchanged_is_refused(city):
    assert "row 2" in city.send(("wrong_area", "Fenwick", "-21.7, -31.4")).error


def test_an_abbreviation_means_its_name_and_another_spelling_says_what_it_does(city):
    before = city.names()
    city.decide(("accept", "Alder Hts"), ("reject", "Alder Hts"), ("accept", "Alder Hts"))
    assert city.names().loc["Alder Heights", ["status", "authors"]].tolist() == [
        "accepted",
        before.at["Alder Heights", "authors"],
    ]
    assert "only a spelling of North Bellcote" in city.decide(("reject", "NoBe"))


def test_renaming_a_merged_name_is_named(city):
    assert "row 3" in city.decide(("merge", "Fenwick", "Ropery"), ("rename", "Fenwick", "The Fens"))

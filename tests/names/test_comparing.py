"""A comparison reports only real differences, and says what it compared."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely

import geotext
from geotext.service.access import Access, Role

PAST = "From the past"


@pytest.fixture(scope="module")
def halves(saltmere):
    """Two random halves of the hosts, who write of the place in a column of its own half of the time."""
    table = saltmere.corpus.to_frame().query("author != ''")
    chance = np.random.default_rng(0)
    moved = chance.random(len(table)) < 0.5
    table = table.assign(title=table["text"].mask(moved, "A flat"), overview=table["text"].where(moved, ""))
    first = table["author"].isin([author for author in table["author"].unique() if chance.random() < 0.5])
    return [table[side].drop(columns=["text", "time"]) for side in (first, ~first)]


def read(table, **options):
    return geotext.read(table, text=[column for column in ("title", "overview") if column in table], **options)


LOSSES = {
    "emptied": lambda table: table.assign(overview=""),
    "dropped": lambda table: table.drop(columns="overview"),
    "mostly emptied": lambda table: table.assign(overview=table["overview"].mask(table.index % 3 > 0, "")),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_column_shrinks_no_name(halves, loss):
    changes = geotext.compare(read(halves[0]), read(LOSSES[loss](halves[1])))
    assert len(changes) > 10
    assert changes["share_after"].mean() == pytest.approx(changes["share_before"].mean(), rel=0.1)
    assert set(changes["change"]) == {"none"}
    assert set(changes["compared_on"]) == {"title"}


def test_nor_does_it_within_one_corpus_and_the_command_says_so(halves, run, tmp_path):
    both = pd.concat([halves[0].assign(time="2024-01-01"), halves[1].assign(time="2025-01-01", overview="")])
    both.to_csv(file := tmp_path / "both.csv", index=False)
    said = run(
        "compare", file, "--text=title", "--text=overview", "--at=2024-06-01", "--out", tmp_path / "out.csv"
    ).output
    assert "no detectable change" in said
    assert "compared on title only, because overview is filled in" in said


def test_with_no_column_in_common_there_is_no_comparison(halves):
    with pytest.raises(geotext.GeotextError, match="no column of text in common"):
        geotext.compare(read(halves[0].assign(overview="")), read(halves[1].assign(title="")))
    first, second = (half.query("overview != ''").drop(columns="title") for half in halves)
    with pytest.raises(geotext.GeotextError, match="no column of text in common"):
        geotext.compare(read(first), geotext.read(second.rename(columns={"overview": "description"})))


def test_a_lost_overview_in_a_real_city(real_data):
    table = pd.read_csv(real_data / "cities/washington-dc/listings.csv.gz", dtype=str)
    first = table["host_id"].astype(int) % 2 == 0
    changes = geotext.compare(geotext.read(table[first]), geotext.read(table[~first].assign(neighborhood_overview="")))
    assert changes["claimants_after"].sum() == pytest.approx(changes["claimants_before"].sum(), rel=0.1)
    assert set(changes["change"]) == {"none"}


@pytest.fixture
def snapshots(catalogue, saltmere):
    table = saltmere.corpus.to_frame()
    early = table["time"] < "2025-01-01"
    catalogue.store(
        "old town", geotext.read(table[early].drop(columns="time").assign(last_scraped="2024-12-31"), time="")
    )
    catalogue.store("new town", geotext.read(table[~early]))


@pytest.mark.parametrize(("corpus", "other"), [("old town", "new town"), ("new town", "old town")])
def test_the_page_goes_by_date_names_both_and_can_swap(snapshots, view, corpus, other):
    page = view("compare", {"corpus": corpus, "tab": PAST, "with": other, "name": "Gasworks"})
    assert page.texts("lead")[0].startswith("From old town to new town")
    assert "Gasworks has gone" in page.text
    assert all("old town" in lead and "new town" in lead for lead in page.texts("lead"))
    assert "Share, old town" in page.app.dataframe[0].proto.columns
    assert "From new town to old town" in page.set("Swap before and after", True).text
    assert "Gasworks is new" in page.text

    seen = view("compare", {"corpus": corpus, "tab": PAST}, Access(Role.VIEWER, corpus))
    table = pd.read_csv(seen.download("changes.csv"))
    assert other not in seen.text + table.to_csv()
    assert table.set_index("term").at["Gasworks", "change"] == "new"
    assert table[["claimants_before", "claimants_after"]].min().min() >= 5


def test_the_page_narrows_both_corpora(catalogue, saltmere, view):
    for name in ("one", "two"):
        catalogue.store(name, saltmere.corpus)
    page = view(
        "compare", {"corpus": "one", "tab": PAST, "with": "two", "column": "room_type", "values": "Private room"}
    )
    rooms = (saltmere.corpus.attributes["room_type"] == "Private room").sum()
    assert f"{rooms:,} documents in two, and {rooms:,} in one" in page.text


def test_a_skip_does_not_displace_the_other_corpuss_decisions(snapshots, run, tmp_path):
    for corpus, action in (("old town", "reject"), ("new town", "skip")):
        (tmp_path / "decisions.csv").write_text(f"action,term\n{action},Fenwick\n")
        run("annotations", "import", corpus, tmp_path / "decisions.csv")
    assert "made on old town" in run("compare", "old town", "new town", "--out", tmp_path / "out.csv").output
    assert "Fenwick" not in set(pd.read_csv(tmp_path / "out.csv")["term"])


def test_the_command_goes_by_date_unless_told_not_to(snapshots, run, tmp_path):
    for options, before, change in (([], "old town", "gone"), (["--keep-order"], "new town", "new")):
        assert (
            f"From {before}" in run("compare", "new town", "old town", *options, "--out", tmp_path / "out.csv").output
        )
        row = pd.read_csv(tmp_path / "out.csv").set_index("term").loc["Gasworks"]
        assert (row["corpus_before"], row["change"]) == (before, change)


@pytest.mark.parametrize("compound", ["Fenwick-Ropery", "Ropery and Fenwick", "Fenwick & Ropery-West"])
def test_a_compound_district_bears_each_of_its_names(saltmere, catalogue, view, compound):
    districts = saltmere.corpus.references["Official districts"]
    joined = districts.assign(name=districts["name"].replace(["Fenwick", "Ropery"], compound))
    catalogue.store("city", replace(saltmere.corpus, references={"districts": joined}))
    area = geotext.against_official(geotext.load("city")).set_index("area").loc[compound]
    assert (area["difference"], area["verdict"]) == (0, "the official name holds")
    names, apart = (
        geotext.against_official(city, by_name=True).set_index("term") for city in (geotext.load("city"), saltmere)
    )
    for name in ("Fenwick", "Ropery"):
        assert names.at[name, "official"] == compound
        assert names.at[name, "spill_share"] <= apart.at[name, "spill_share"] + 1e-6
    listed = pd.read_csv(view("names", {"corpus": "city", "tab": "Against your lists"}).download("listed-names.csv"))
    assert listed.set_index("name").at[compound, "outcome"] == "found"


def test_so_does_one_whose_names_are_joined_by_a_space(saltmere):
    districts = saltmere.corpus.references["Official districts"]
    joined = districts.assign(name=districts["name"].replace(["Fenwick", "Ropery"], "Fenwick Ropery"))
    areas = geotext.against_official(replace(saltmere.corpus, references={"d": joined})).set_index("area")
    assert areas.at["Fenwick Ropery", "verdict"] == "the official name holds"


def test_a_piece_that_is_a_name_somewhere_else_is_not_borne(saltmere):
    districts = saltmere.corpus.references["Official districts"]
    renamed = districts.assign(
        name=districts["name"].replace({"Saint Aldric": "Aldric-Fenwick", "Ropery": "Old-Ropery"})
    )
    names = geotext.against_official(replace(saltmere.corpus, references={"d": renamed}), by_name=True).set_index(
        "term"
    )
    assert names.loc[["Fenwick", "Ropery"], "official"].tolist() == ["Fenwick", ""]


def test_a_name_that_nobody_uses_does_not_hold(saltmere):
    table = saltmere.corpus.to_frame()
    districts = saltmere.corpus.references["Official districts"]
    silent = shapely.contains_xy(
        districts.set_index("name").geometry["Saint Aldric"], table["longitude"], table["latitude"]
    )
    corpus = geotext.read(table.assign(text=table["text"].mask(silent, "A quiet flat")), references=districts)
    area = geotext.against_official(corpus).set_index("area").loc["Saint Aldric"]
    assert (area["says_official"], area["verdict"]) == (0, "no name is clearly ahead")


def test_the_chosen_area_is_marked_on_the_map(view):
    legend = view("compare", {"corpus": "example-saltmere", "within": "Northern Ward"}).layers[-1]
    assert legend["rows"][0]["text"] == "Northern Ward"


def test_a_rejected_name_did_not_score_low(run, view, tmp_path):
    (tmp_path / "decisions.csv").write_text("action,term\nreject,Fenwick\n")
    run("annotations", "import", "example-saltmere", tmp_path / "decisions.csv")
    page = view("names", {"corpus": "example-saltmere", "tab": "Against your lists"})
    assert (
        pd.read_csv(page.download("listed-names.csv")).set_index("name").at["Fenwick", "cause"]
        == "rejected by a reviewer"
    )


def test_munichs_compound_districts(real_data):
    folder = real_data / "cities/munich"
    corpus = geotext.read(folder / "listings.csv.gz", references=folder / "reference/inside-airbnb.geojson")
    differing = geotext.against_official(corpus).query("difference > 0")
    assert "Trudering" not in set(differing["top_name"])  # the list has Tudering-Riem
    assert not any(row.top_name in row.area.split("-") for row in differing.itertuples())
    names = geotext.against_official(corpus, by_name=True)
    assert names.set_index("term").at["Haidhausen", "spill_share"] < 0.5
    assert names.at[0, "footprint_authors"] >= 20

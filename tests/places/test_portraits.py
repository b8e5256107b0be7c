"""Portraits find what was planted, and nothing that is an accident of who writes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import geotext
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.places.exact_test import compare_use
from geotext.places.portraits import wilson_interval
from geotext.places.strata import AuthorRows
from geotext.significance import q_values

from .conftest import GERMAN, prose, write


def describe(town, **options):
    return geotext.describe_areas(geotext.read(town, text="text"), area_column="ward", **options)


def said(table):
    return sorted(zip(table["area"], table["term"], strict=True))


def test_a_planted_word_is_the_only_finding_and_its_figures_are_counts_of_authors(town, wards):
    uses = write(town, "zorblax", "W11", 0.35, 0.02)
    inside = town["ward"] == "W11"
    again = town[uses & inside].assign(id=lambda rows: rows["id"] + "b")  # their second listings change nothing
    found = geotext.describe_areas(pd.concat([town, again]).drop(columns="ward"), areas=wards)
    assert said(found) == [("W11", "zorblax")]
    row = found.iloc[0]
    assert row["authors"] == (uses & inside).sum()
    assert [row["share"], row["share_elsewhere"]] == pytest.approx([uses[inside].mean(), uses[~inside].mean()])
    assert row["share_low"] < row["share"] < row["share_high"]
    assert row["q_value"] < 1e-6


def test_the_order_of_the_rows_changes_nothing(town):
    write(town, "zorblax", "W11", 0.35, 0.02)
    write(town, "We look after all of the best homes in this part of the zorblax town", "W22", 0.3, 0.05)
    pd.testing.assert_frame_equal(describe(town), describe(town.sample(frac=1, random_state=0)))


def test_a_word_that_is_missing_is_said_less(town):
    write(town, "parking", "W11", 0.02, 0.4)
    assert said(describe(town, table="less")) == [("W11", "parking")]


def test_one_hosts_boilerplate_is_no_finding(town):
    rows = town.index[town["ward"] == "W11"][:60]
    town.loc[rows, "author"] = "agency"
    town.loc[rows, "text"] += " concierge."
    assert describe(town).empty


@pytest.mark.parametrize("is_signed", [True, False])
@pytest.mark.parametrize(
    "template",
    [
        "This home is managed by our professional concierge team",
        "Call today. Ask about unit {}. Flexible leases. Pets welcome here",
    ],
)
def test_a_template_under_many_names_is_no_finding(town, template, is_signed):
    rows = town.index[town["ward"] == "W11"][:60]
    town.loc[rows, "text"] += [f" {template.format(n)}." for n in rows]
    assert describe(town if is_signed else town.drop(columns="author")).empty


def test_inflections_and_overlapping_phrases_are_one_entry(town):
    for words in ("tree-lined", "tree lined streets", "tree-lined street"):
        write(town, words, "W11", 0.2)
    write(town, "embassy", "W22", 0.4)
    write(town, "embassies", "W22", 0.25)
    write(town, "park", "W33", 0.4)
    write(town, "parking", "W33", 0.4)
    assert said(describe(town)) == [
        ("W11", "tree-lined street"),
        ("W22", "embassy"),
        ("W33", "park"),
        ("W33", "parking"),
    ]


def test_a_denied_word_is_not_said(town):
    write(town, "not very quiet", "W11")
    assert said(describe(town)) == [("W11", "not very quiet")]


def test_names_are_left_out_and_landmarks_listed_apart(town, wards):
    write(town, "right by the Eastern Market", "W11")
    write(town, "an old Victorian", "W22")
    assert said(describe(town)) == [("W22", "old Victorian")]
    assert said(describe(town, table="landmarks")) == [("W11", "Eastern Market")]
    assert ("W11", "Eastern Market") in said(describe(town, place_names=True))


def test_in_lower_case_prose_a_local_word_is_no_name(town):
    town["text"] = "it is a " + town["text"].str.lower() + " we like it"
    write(town, "zorblax", "W11")
    assert said(describe(town)) == [("W11", "zorblax")]


def test_a_quarter_of_foreigners_is_not_a_list_of_their_words(town):
    random = np.random.default_rng(0)
    is_english = random.random(len(town)) < np.where(town["ward"] == "W11", 0.9, 0.2)
    town.loc[~is_english, "text"] = [prose(random, GERMAN) for _ in range((~is_english).sum())]
    assert describe(town).empty
    assert describe(town, table="less").empty


def test_an_area_of_long_texts_is_not_a_list_of_every_word(town):
    random = np.random.default_rng(0)
    is_long = random.random(len(town)) < np.where(town["ward"] == "W11", 0.9, 0.2)
    town.loc[is_long, "text"] = [prose(random, length=70) for _ in range(is_long.sum())]
    assert describe(town).empty


def test_a_column_can_be_held_constant(town):
    is_room = write(town, "housemates", "W11", 0.8, 0.2)
    town["room_type"] = np.where(is_room, "Private room", "Entire home")
    assert said(describe(town)) == [("W11", "housemates")]
    assert describe(town, hold="room_type").empty
    with pytest.raises(InputError, match="too many to hold"):
        describe(town, hold="author")


def test_an_area_with_too_few_authors_says_so(town):
    write(town, "zorblax", "W11", 1)
    town = town.drop(town.index[town["ward"] == "W11"][9:])
    areas = describe(town, table="areas").set_index("area")
    assert areas.loc["W11", ["authors", "findings", "reason"]].tolist() == [9, 0, "too few authors"]
    with pytest.raises(UnsuitableCorpusError, match="W11 has too few authors"):
        geotext.compare_areas(geotext.read(town, text="text"), "W11", "W22", area_column="ward")


def test_areas_that_share_their_words_are_alike(town):
    write(town, "beach", "W00")
    write(town, "sandy beach", "W33", 0.1)
    write(town, "beach", "W33")
    write(town, "nightlife", "W11")
    alike = describe(town, table="alike")
    assert alike[["area", "other", "terms"]].to_numpy().tolist() == [["W00", "W33", "beach"], ["W33", "W00", "beach"]]


def test_two_areas_side_by_side(town):
    beach, bars = write(town, "beach", "W00", 0.5, 0.05), write(town, "nightlife", "W11", 0.5, 0.05)
    terms = geotext.compare_areas(geotext.read(town, text="text"), "W00", "w11", area_column="ward").set_index("term")
    assert terms.loc[terms["said_more_in"] != "", "said_more_in"].to_dict() == {"beach": "W00", "nightlife": "W11"}
    assert terms.at["beach", "first_share"] == pytest.approx(beach[town["ward"] == "W00"].mean())
    assert terms.at["nightlife", "second_share"] == pytest.approx(bars[town["ward"] == "W11"].mean())
    assert terms.at["beach", "score"] > 0 > terms.at["nightlife", "score"]


@given(st.lists(st.tuples(*[st.integers(0, 25)] * 4), min_size=1, max_size=3))
def test_the_exact_test_is_a_sum_of_hypergeometric_counts(tables):
    """Each table is a stratum's users and others in the area, and then elsewhere."""

    def authors(first, yes, no):
        stratum = np.repeat(np.arange(len(tables)).repeat(2), [table[i] for table in tables for i in (yes, no)])
        uses = np.repeat([True, False] * len(tables), [table[i] for table in tables for i in (yes, no)])
        return AuthorRows(first + np.arange(len(uses)), sparse.csr_array(uses[:, None]), stratum)

    inside, others = authors(0, 0, 1), authors(1000, 2, 3)
    found = compare_use(inside, np.array([0, len(inside.author)]), np.array([0]), others, len(tables)).table
    chances = [1.0]
    for a, b, c, d in tables:
        if a + b + c + d:
            chances = np.convolve(chances, stats.hypergeom(a + b + c + d, a + c, a + b).pmf(np.arange(a + b + 1)))
    used = sum(table[0] for table in tables)
    tail = min(np.sum(chances[used:]), np.sum(chances[: used + 1]))
    if len(found):
        assert found.at[0, "p_value"] == pytest.approx(tail)
    else:
        assert tail > 0.001 or used < 3 or np.arange(len(chances)) @ chances < 5


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_q_values_are_scipys(p_values):
    assert q_values(np.array(p_values), len(p_values)) == pytest.approx(stats.false_discovery_control(p_values))


def test_the_interval_is_scipys():
    expected = stats.binomtest(7, 20).proportion_ci(method="wilson")
    assert np.ravel(wilson_interval(np.array([7]), np.array([20]))) == pytest.approx(expected)


def test_a_real_city_has_portraits_and_its_shuffles_have_none(real_data):
    from benchmarks import places

    city, _ = places.prepare("antwerp")
    random = np.random.default_rng(1)
    assert not any(places.shuffled(city, random) for _ in range(3))
    assert all(places.planted(city, random)[1] for _ in range(3))


def test_reviewers_are_counted_and_one_listings_host_is_no_finding(town):
    town[["latitude", "longitude"]] = town.groupby(["ward", town.index % 10])[["latitude", "longitude"]].transform(
        "first"
    )
    uses = write(town, "sketchy", "W11", 0.3, 0.01)
    town.loc[(town["ward"] == "W22") & (town.index % 10 == 0), "text"] += " hammock."
    found = describe(town)
    assert said(found) == [("W11", "sketchy")]
    assert found.at[0, "share"] == pytest.approx(uses[town["ward"] == "W11"].mean())


def test_a_title_that_the_site_generates_joins_no_authors(town):
    town["text"] = "Apartment of 80 square metres for sale in the city. " + town["text"]
    assert describe(town.drop(columns="author"), table="areas")["authors"].sum() > 0.95 * len(town)


def test_two_areas_with_no_word_to_show(town, catalogue, view):
    catalogue.store("town", geotext.read(town.assign(text=[f"w{n}" for n in town.index]), text="text"))
    assert geotext.compare_areas(geotext.load("town"), "W00", "W11", area_column="ward").empty
    assert "much alike" in view("places", {"corpus": "town", "areas": "Column: ward", "tab": "Side by side"}).text

"""A decision does what the reviewer saw, and nothing else."""

import pandas as pd
import pytest

from geotext.service import links
from geotext.service.access import Role

SEEN = ["variants", "authors", "claimants", "documents", "footprint_authors", "area_km2", "geometry"]


def assert_as_seen(after, before):
    pd.testing.assert_frame_equal(after.loc[before.index, SEEN], before[SEEN])


def place_of(shape):
    return f"{shape.centroid.y:.5f}, {shape.centroid.x:.5f}"


def holder(catalogue, name, role=Role.REVIEWER):
    links.create(catalogue, "example-saltmere", role, name=name)
    return links.access_of(catalogue.workspace, links.list_all(catalogue)[-1])


def test_accepting_every_name_changes_no_label_count_or_shape(city):
    before = city.shapes(0).head(150)
    assert before.geometry.isna().any()
    city.decide(*(("accept", term) for term in before.index))
    assert_as_seen(city.shapes(1), before)


def test_rejecting_and_retraining_redraw_no_other_name(city):
    before = city.shapes()
    city.decide(("reject", "Fenwick"), ("accept", "Ansel Station"), ("retrain", "", "lists"))
    after = city.shapes()
    assert_as_seen(after, before.loc[before.index.intersection(after.index)])


def test_a_correction_moves_the_shape_invents_no_claim_and_outlasts_acceptance(city):
    before = city.shapes()
    city.decide(("wrong_area", "Fenwick", place_of(before.geometry["Marrowgate"]), "first"))
    corrected = city.shapes()
    assert corrected.geometry["Fenwick"].contains(before.geometry["Marrowgate"].centroid)
    assert corrected.at["Fenwick", "footprint_authors"] < before.at["Fenwick", "footprint_authors"] / 10
    assert corrected.loc["Fenwick", SEEN[:4]].equals(before.loc["Fenwick", SEEN[:4]])
    for reviewer in ("second", "first"):
        city.decide(("accept", "Fenwick", "", reviewer))
        assert city.status("Fenwick") == "accepted"
        assert_as_seen(city.shapes(), corrected)


def test_correcting_a_shape_that_another_accepted_is_a_dispute(city):
    assert "disputed" in city.decide(("accept", "Fenwick", "", "first"), ("wrong_area", "Fenwick", "", "second"))
    city.review(tab="Disputes").app.button[1].click().run()
    assert city.status("Fenwick") == "right name, wrong area"


def test_a_click_shows_the_shape_that_w_will_give(city, catalogue):
    page, middle = city.review(name="fenwick"), city.shapes().geometry["Marrowgate"].centroid
    digest = catalogue.open(city.name).documents_digest
    page.app.session_state[f"review {digest}"] = {"last_clicked": {"lat": middle.y, "lng": middle.x}}
    assert "would be" in str(page.run().layers)
    page.click("Right name, but it is where I clicked")
    assert city.shapes().geometry["Fenwick"].contains(middle)


def test_a_shape_that_changed_while_it_was_shown_is_not_accepted(city):
    page = city.review(name="fenwick")
    city.decide(("wrong_area", "Fenwick", "", "another"))
    assert "Look at it again" in page.click("A neighbourhood").text
    assert len(city.export()) == 1


@pytest.mark.parametrize("typed", ["the ropery", "Ropery neighbourhood", "THE ROPERYS"])
def test_an_added_spelling_joins_its_name_which_is_then_shown(city, typed):
    before, page = city.shapes(), city.review()
    page.widget("As people write it").set_value(typed)
    assert page.click("Add it").texts("heading") == ["Ropery"]
    after = city.shapes()
    assert (len(after), after.at["Ropery", "status"]) == (len(before), "accepted")
    assert_as_seen(after, before)


def test_a_merge_leaves_its_target_as_it_was_called_and_still_to_be_judged(city):
    waiting = city.review().app.get("progress")[0].proto.text
    city.decide(("rename", "North Bellcote", "The Heights"), ("accept", "NoBe"), ("merge", "The Heights", "Bellcote"))
    assert city.names().loc["Bellcote", ["status", "variants"]].tolist() == ["not reviewed", "North Bellcote|NoBe"]
    assert city.review().app.get("progress")[0].proto.text == f"1 decided, {int(waiting.split()[2]) - 1} to go"


@pytest.mark.parametrize(("press", "status"), [("Merge into it", "absent"), ("A neighbourhood", "disputed")])
def test_a_merge_gets_a_second_opinion(city, catalogue, press, status):
    city.decide(("merge", "North Bellcote", "Ropery"))
    page = city.review(holder(catalogue, "Second"), second="true")
    assert page.texts("heading") == ["North Bellcote"]
    assert "merged into Ropery" in page.text
    assert "No name is waiting" in page.click(press).text
    assert city.status("North Bellcote") == status


def test_splitting_a_merged_name_off_gives_both_back_whole(city):
    before = city.shapes()
    city.decide(("merge", "North Bellcote", "Bellcote"), ("split", "North Bellcote"))
    assert_as_seen(city.shapes(), before)


def test_a_new_name_is_known_everywhere(city):
    city.decide(("rename", "Ropery", "Ropewalks"), ("accept", "Ropewalks", "", "a"), ("reject", "Ropery", "", "b"))
    offered = city.review().widget("Go to").options
    assert ("Ropewalks" in offered, "Ropery" in offered) == (True, False)
    disputes = city.review(tab="Disputes").text
    assert ("rejected Ropewalks" in disputes, "Ropery" in disputes) == (True, False)


def test_renaming_to_another_name_offers_a_merge(city):
    assert "row 2" in city.send(("rename", "Ropery", "tan hill")).error
    page = city.review(name="ropery").click("Rename")
    page.widget("Show it as").set_value("Fenwick")
    page.click("Save the name")
    assert city.names().index.is_unique
    page.click("Merge the two")
    assert "Ropery" in city.names().at["Fenwick", "variants"]


def test_two_names_never_share_a_label(city):
    city.decide(("merge", "Fenwick", "Ropery"), ("rename", "Ropery", "Fenwick"), ("split", "Fenwick"))
    assert {"Fenwick", "Fenwick (Ropery)"} <= set(city.names().index)


def test_after_a_settlement_an_owners_verdict_stands_and_a_reviewer_is_told_why_not(city, catalogue):
    city.decide(("accept", "Fenwick", "", "a"), ("reject", "Fenwick", "", "b"))
    city.review(tab="Disputes").click("Settle this way")
    page = city.review(holder(catalogue, "Third"), name="fenwick").click("street")
    assert "only the owner can change" in page.text
    assert city.status("Fenwick") == "accepted"
    city.review(name="fenwick").click("street")
    assert city.status("Fenwick") == "absent"
    city.review(holder(catalogue, "Deputy", Role.OWNER), name="fenwick").click("A neighbourhood")
    assert city.status("Fenwick") == "accepted"


@pytest.mark.parametrize("label", ["Owner", "Twin"])
def test_a_reviewer_is_their_link_and_not_its_label(city, catalogue, label):
    city.names()
    first = None if label == "Owner" else holder(catalogue, label)
    city.review(first, name="fenwick").click("A neighbourhood")
    page = city.review(holder(catalogue, label), name="fenwick")
    assert "nothing to undo" in page.click("Undo").text
    page.click("street")
    assert city.status("Fenwick") == "disputed"
    assert f"{label} (link k" in city.review(tab="Disputes").text


def test_retraining_reports_what_the_map_gained_and_lost(city):
    city.decide(*(("accept", term) for term in city.names().index[30:50:3]))
    before = set(city.shapes(0.25).dropna(subset="geometry").index)
    page = city.review(tab="Retrain").click("Retrain")
    after = set(city.shapes(0.25).dropna(subset="geometry").index)
    effects = pd.read_csv(page.download("retraining.csv"))
    assert set(effects.loc[effects["effect"] == "came onto the map", "term"]) == after - before
    assert f": {len(after - before)} name" in page.text
    assert "too few people claim them" in page.text


def test_names_that_are_more_mentioned_than_claimed_in_real_cities(open_city, run, real_data):
    for name, decisions in {
        "washington-dc": [("accept", "Navy Yard"), ("accept", "Downtown"), ("add", "the wharf")],
        "dublin": [("accept", "Temple Bar"), ("accept", "City Centre")],
    }.items():
        run("import", real_data / "cities" / name / "listings.csv.gz", "--name", name)
        before = (city := open_city(name)).shapes(0.005)
        city.decide(*decisions)
        after = city.shapes(0.005)
        assert (after["status"] == "accepted").sum() == len(decisions)
        assert_as_seen(after, before.head(300))
    (city := open_city("washington-dc")).decide(("wrong_area", "Takoma Park"))
    assert city.status("Takoma Park") == "right name, wrong area"
    assert "Petworth" in city.send(("accept", "Petwroth")).error


@pytest.mark.parametrize("row", [("wrong_area", "NoBe"), ("rename", "NoBe", "The Heights")])
def test_a_decision_on_what_is_only_a_minor_spelling_here_spares_the_name(city, row):
    city.decide(row)
    assert city.shapes().geometry["North Bellcote"] is not None
    assert city.status("North Bellcote") == "not reviewed"


def test_an_acceptance_keeps_the_correction_that_it_saw_and_a_withdrawal_disputes_it(city):
    city.decide(("wrong_area", "Fenwick", place_of(city.shapes().geometry["Marrowgate"]), "first"))
    corrected = city.shapes()
    city.review(name="fenwick").click("A neighbourhood")
    city.review(reviewer="first").click("Undo")
    assert_as_seen(city.shapes(), corrected)
    assert "disputed" in city.decide(("wrong_area", "Fenwick", "", "second"))


def test_splitting_what_another_merged_is_a_dispute_and_splitting_again_does_nothing(city):
    before = city.shapes()
    assert "disputed" in city.decide(("merge", "North Bellcote", "Ropery", "a"), ("split", "North Bellcote", "", "b"))
    city.review(tab="Disputes").app.button[1].click().run()
    assert "no effect" in city.decide(("split", "North Bellcote", "", "c"))
    assert city.status("North Bellcote") == "not reviewed"
    assert_as_seen(city.shapes(), before)


def test_a_merge_into_a_rejected_name_says_what_follows(city):
    assert "leaves the map" in city.decide(("reject", "Ropery"), ("merge", "Fenwick", "Ropery"))


def test_an_imported_name_means_the_one_that_is_shown(city):
    city.decide(("merge", "Fenwick", "Ropery"), ("rename", "Ropery", "Fenwick"))
    city.decide(("accept", "Fenwick"))
    assert city.names().loc["Fenwick", ["status", "variants"]].tolist() == ["accepted", "Ropery"]


def test_a_reviewers_imported_verdicts_are_their_own(city, catalogue):
    access = holder(catalogue, "A resident")
    city.decide(("reject", "Fenwick", "", "A resident"))
    city.review(access, name="fenwick").click("A neighbourhood")
    assert city.status("Fenwick") == "accepted"


@pytest.mark.parametrize("order", [1, -1])
def test_opposite_verdicts_on_phrases_that_are_folded_here_stay_with_their_phrases(city, order):
    city.decide(*[("reject", "North Bellcote"), ("accept", "NoBe")][::order])
    assert (city.status("North Bellcote"), city.status("NoBe")) == ("absent", "accepted")


def test_taking_a_merge_back_restores_the_verdict_before_it(city):
    city.decide(("reject", "Fenwick"), ("merge", "Fenwick", "Ropery"), ("split", "Fenwick"))
    assert (city.status("Fenwick"), city.names().at["Ropery", "variants"]) == ("absent", "")


def test_an_added_phrase_prefers_the_name_that_it_labels(open_city, run, real_data):
    run("import", real_data / "cities/vancouver/listings.csv.gz", "--name", "vancouver")
    before = (city := open_city("vancouver")).names()
    assert "a spelling of Harbor," in city.decide(("add", "the harbour"), ("add", "the drive"))
    assert city.status("Coal Harbour") == "not reviewed"
    assert city.names().loc[before.index, "authors"].equals(before["authors"])

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest

import geotext
from geotext.errors import InputError
from geotext.review.decisions import Decision, Reviewer
from geotext.service import recording
from geotext.service.analyses import decisions, documents, names, review
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.service.view import Dataset, View
from geotext.workspace.database import Workspace


def decide(owner, *decision, by="first", **options):
    recording.decide(owner.refreshed(), by, [Decision(*decision, **options)])


def now(owner):
    return owner.view.refreshed()


def exported(owner):
    return names.table(now(owner)).set_index("term")


def waiting(owner, reviewer, **options):
    return review.waiting(now(owner), Reviewer(reviewer), **options).waiting["term"].tolist()


def footprint(owner, term):
    found = names.gazetteer(now(owner))
    return found.footprint(found.names.index[found.names["term"] == term][0])


def test_verdicts_override_the_model_on_maps_and_exports(owner):
    decide(owner, "reject", "Fenwick", "station")
    decide(owner, "accept", "Fenwick Market", note="It is one")
    table = exported(owner)
    assert "Fenwick" not in {
        *table.index,
        *names.city_map(now(owner)).areas["term"],
        *names.table(now(owner), "paper")["term"],
    }
    assert table.loc["Fenwick Market", ["score", "status", "note"]].tolist() == [1, "accepted", "It is one"]


def test_undo_takes_back_ones_own_last_step_and_history_is_kept(owner):
    before = exported(owner)
    recording.decide(owner.refreshed(), "first", [Decision("reject", "Fenwick"), Decision("reject", "Ropery")])
    decide(owner, "skip", "Bellcote", by="second")
    assert len(recording.undo(owner, "first")) == 2
    assert recording.undo(owner, "first").empty
    pd.testing.assert_frame_equal(exported(owner), before)
    assert len(decisions.history(now(owner))) == 5


@pytest.mark.parametrize("made", [[Decision("accept", "Fenwick")], [Decision("reject", "Ropery", "street")] * 2])
def test_a_key_that_is_pressed_again_before_the_page_answers_is_one_step(owner, made):
    seen = owner.refreshed()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: recording.decide(seen, "first", made), range(3)))
    assert len(decisions.history(now(owner))) == len(made)
    recording.decide(seen, "second", made)
    recording.decide(seen, "first", [replace(decision, note="On second thoughts") for decision in made])
    assert len(decisions.history(now(owner))) == 3 * len(made)
    recording.undo(owner, "second")
    recording.decide(seen, "second", made)
    assert len(decisions.history(now(owner))) == 5 * len(made)


def test_merge_split_and_rename_move_the_footprint(owner):
    area = footprint(owner, "Bellcote").outer.area
    decide(owner, "merge", "North Bellcote", "Bellcote")
    assert {"North Bellcote", "NoBe"} <= set(exported(owner).at["Bellcote", "variants"].split("|"))
    assert footprint(owner, "Bellcote").outer.area > 1.4 * area
    decide(owner, "split", "North Bellcote")
    decide(owner, "split", "Tan Hill")
    decide(owner, "rename", "Ropery", "The Ropewalks")
    decide(owner, "accept", "Ropery")
    table = exported(owner)
    assert {"North Bellcote", "Tan Hill", "Tanner Hill"} <= set(table.index)
    assert table.loc["The Ropewalks", ["status", "variants"]].tolist() == ["accepted", "Ropery"]


def test_a_merged_name_keeps_its_spelling_and_stays_on_the_map(owner):
    decide(owner, "merge", "Fenwick", "Fenwick Market")
    assert "Fenwick Market" in set(names.city_map(now(owner)).areas["term"])


def test_a_verdict_on_a_minor_spelling(owner):
    decide(owner, "reject", "Tan Hill")
    decide(owner, "accept", "NoBe")
    table = exported(owner)
    assert table.loc["Tanner Hill", ["status", "variants"]].tolist() == ["not reviewed", ""]
    assert table.at["North Bellcote", "status"] == "accepted"


def test_merges_in_a_circle_lose_no_name(owner):
    decide(owner, "merge", "Fenwick", "Ropery")
    with pytest.raises(InputError, match="one name already"):
        decide(owner, "merge", "Ropery", "Fenwick")
    assert len({"Fenwick", "Ropery"} & set(exported(owner).index)) == 1


def test_a_missed_name_can_be_added_if_anyone_uses_it(owner):
    decide(owner, "add", "in Quillmoor")
    assert footprint(owner, "in Quillmoor").outer.intersects(footprint(owner, "Quillmoor").core)
    with pytest.raises(InputError, match="No text"):
        decide(owner, "add", "Atlantis")


def test_an_exclusion_follows_its_text_in_a_file_without_ids(catalogue, saltmere):
    table = saltmere.corpus.to_frame().drop(columns="id")
    catalogue.store("city", geotext.read(table))
    excerpt = names.sentences(catalogue.open("city"), "fenwick").iloc[0]
    decide(Results(catalogue.open("city")), "exclude", "", excerpt["id"])
    catalogue.store("city", geotext.read(table.iloc[::-1]), replacing=True)
    using = set(names.gazetteer(catalogue.open("city")).claims["document"])
    assert len(table) - 1 - excerpt["document"] not in using


def test_a_wrong_area_is_withdrawn_or_moved(owner):
    old = footprint(owner, "Fenwick").core
    decide(owner, "wrong_area", "Fenwick")
    assert exported(owner).at["Fenwick", "score"] == 1
    assert footprint(owner, "Fenwick") is None
    right = footprint(owner, "Marrowgate").core.centroid
    decide(
        owner,
        "wrong_area",
        "Fenwick",
        "{1}, {0}".format(*documents.projection(owner.view).shape_in_degrees(right).coords[0]),
    )
    assert footprint(owner, "Fenwick").outer.centroid.distance(right) < old.centroid.distance(right) / 2


def test_excluded_documents_leave_the_footprint(owner):
    ids = documents.indexed(owner.view).corpus.documents["id"][
        documents.indexed(owner.view).corpus.text().str.contains("Kestrel")
    ]
    recording.decide(owner.refreshed(), "first", [Decision("exclude", value=document) for document in ids[2:]])
    assert exported(owner).at["Kestrel Point", "documents"] == 2
    assert footprint(owner, "Kestrel Point") is None


def test_a_dispute_stands_until_the_owner_settles_it(owner):
    model_score = exported(owner).at["Fenwick", "score"]
    for reviewer, action in (("first", "accept"), ("second", "reject")):
        decide(owner, action, "Fenwick", by=reviewer)
        decide(owner, "accept", "Ropery", by=reviewer)
    found = review.disagreements(now(owner))
    agreement, opinions = found.agreement, found.opinions
    assert agreement.loc[0, ["names", "agreed", "kappa"]].tolist() == [2, 0.5, 0]
    assert set(opinions["term"]) == {"Fenwick"}
    assert exported(owner).loc["Fenwick", ["score", "status"]].tolist() == [model_score, "disputed"]
    decide(owner, "accept", "Fenwick", by="owner", final=True)
    decide(owner, "reject", "Fenwick", by="third")
    assert exported(owner).at["Fenwick", "status"] == "accepted"


def test_the_queue(owner):
    first, second = waiting(owner, "first")[:2]
    decide(owner, "skip", first)
    decide(owner, "accept", second)
    mine = waiting(owner, "first")
    assert mine[-1] == first
    assert second not in {*mine, *waiting(owner, "other")}
    assert waiting(owner, "other", second_opinions=True) == [second]


def test_retraining_learns_about_the_undecided_and_can_be_undone(owner):
    before = exported(owner).at["Ansel Station", "score"]
    recording.decide(
        owner.refreshed(), "first", [Decision("accept", "Garrow Station"), Decision("accept", "Whitlock Station")]
    )
    assert exported(owner).at["Ansel Station", "score"] == before
    decide(owner, "retrain")
    assert exported(owner).at["Ansel Station", "score"] > 3 * before
    recording.undo(owner, "first")
    assert exported(owner).at["Ansel Station", "score"] == before


def test_lists_teach_only_on_request(owner):
    before = exported(owner).at["Fenwick", "score"]
    decide(owner, "retrain")
    assert exported(owner).at["Fenwick", "score"] == before
    decide(owner, "retrain", value="lists")
    assert exported(owner).at["Fenwick", "score"] != before


def test_decisions_survive_a_new_import_a_removal_and_narrowing(catalogue, saltmere):
    catalogue.store("city", saltmere.corpus)
    decide(Results(catalogue.open("city")), "reject", "Tanner Hill")
    assert catalogue.remove("city") == 1
    catalogue.store("city", geotext.read(saltmere.corpus.to_frame().iloc[::-1].head(2800)))
    for part in (geotext.Narrowing(), geotext.Narrowing(since=pd.Timestamp("2024-03-01"))):
        terms = exported(Results(catalogue.open("city", part))).index
        assert "Fenwick" in terms
        assert "Tanner Hill" not in terms


def test_reviewers_at_once_lose_nothing(owner):
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda n: decide(owner, "accept", f"name {n}", by=f"reviewer {n % 5}"), range(60)))
    assert len(decisions.history(now(owner))) == 60


def test_the_kept_map_follows_the_decisions(tmp_path):
    def drawn():
        fresh = Dataset(view.dataset.corpus, view.dataset.workspace, view.name, "f" * 32, "the same")
        return set(names.city_map(View.of(fresh)).areas["term"])

    view = Catalogue(Workspace.at(tmp_path)).open("example-saltmere")
    assert "Fenwick" in drawn() & drawn()
    recording.decide(Results(view), "a", [Decision("reject", "Fenwick")])
    assert "Fenwick" not in drawn()


def test_a_page_keeps_its_names_while_another_reviewer_decides(owner):
    shown = owner.get(names.candidates)["term"].tolist()
    decide(owner, "reject", shown[0], by="b")
    assert owner.get(names.candidates)["term"].tolist() == shown != names.candidates(now(owner))["term"].tolist()
    recording.decide(owner, "a", [Decision("accept", shown[1])])
    assert recording.undo(owner, "a")["term"].tolist() == [shown[1]]


def test_a_name_outside_the_filter_is_not_said_to_be_unused_in_the_corpus(catalogue):
    early = Results(catalogue.open("example-saltmere", geotext.Narrowing(before=pd.Timestamp("2024-06-01"))))
    with pytest.raises(InputError, match="No text that the filter leaves uses"):
        decide(early, "add", "Lantern Quarter")


def test_landmarks_to_steer_by_are_placed_once_and_follow_the_review(catalogue, monkeypatch):
    results = Results(catalogue.open("example-saltmere"))
    first, second, third, *others = results.get(names.context_landmarks)["term"]
    monkeypatch.setattr(names, "find_landmarks", None)
    recording.decide(
        results,
        "Owner",
        [Decision("accept", first), Decision("reject", third, "other"), Decision("rename", second, "The Old Mill")],
    )
    assert results.refreshed().get(names.context_landmarks)["term"].tolist() == ["The Old Mill", *others]

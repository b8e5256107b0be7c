from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import geotext
from geotext.errors import InputError
from geotext.review.decisions import Decision
from geotext.service import names, queue, review
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.workspace.database import Workspace


def decide(study, *decision, by="first", **options):
    review.decide(study, by, [Decision(*decision, **options)])


def exported(study):
    return names.table(study, shape=None).set_index("term")


def footprint(study, term):
    found = names.gazetteer(study)
    return found.footprint(found.names.index[found.names["term"] == term][0])


def test_verdicts_override_the_model_on_maps_and_exports(study):
    decide(study, "reject", "Fenwick", "station")
    decide(study, "accept", "Fenwick Market", note="It is one")
    table = exported(study)
    assert "Fenwick" not in {*table.index, *names.city_map(study).areas["term"], *names.table(study, "paper")["term"]}
    assert table.loc["Fenwick Market", ["score", "status", "note"]].tolist() == [1, "accepted", "It is one"]


def test_undo_takes_back_ones_own_last_step_and_history_is_kept(study):
    before = exported(study)
    review.decide(study, "first", [Decision("reject", "Fenwick"), Decision("reject", "Ropery")])
    decide(study, "skip", "Bellcote", by="second")
    assert len(review.undo(study, "first")) == 2
    assert review.undo(study, "first").empty
    pd.testing.assert_frame_equal(exported(study), before)
    assert len(review.history(study)) == 5


def test_merge_split_and_rename_move_the_footprint(study):
    area = footprint(study, "Bellcote").outer.area
    decide(study, "merge", "North Bellcote", "Bellcote")
    assert {"North Bellcote", "NoBe"} <= set(exported(study).at["Bellcote", "variants"].split("|"))
    assert footprint(study, "Bellcote").outer.area > 1.4 * area
    decide(study, "split", "North Bellcote")
    decide(study, "split", "Tan Hill")
    decide(study, "rename", "Ropery", "The Ropewalks")
    decide(study, "accept", "Ropery")
    table = exported(study)
    assert {"North Bellcote", "Tan Hill", "Tanner Hill"} <= set(table.index)
    assert table.loc["The Ropewalks", ["status", "variants"]].tolist() == ["accepted", "Ropery"]


def test_a_merged_name_keeps_its_spelling_and_stays_on_the_map(study):
    decide(study, "merge", "Fenwick", "Fenwick Market")
    assert "Fenwick Market" in set(names.city_map(study).areas["term"])


def test_a_verdict_on_a_minor_spelling(study):
    decide(study, "reject", "Tan Hill")
    decide(study, "accept", "NoBe")
    table = exported(study)
    assert table.loc["Tanner Hill", ["status", "variants"]].tolist() == ["not reviewed", ""]
    assert table.at["North Bellcote", "status"] == "accepted"


def test_merges_in_a_circle_lose_no_name(study):
    decide(study, "merge", "Fenwick", "Ropery")
    with pytest.raises(InputError, match="one name already"):
        decide(study, "merge", "Ropery", "Fenwick")
    assert len({"Fenwick", "Ropery"} & set(exported(study).index)) == 1


def test_a_missed_name_can_be_added_if_anyone_uses_it(study):
    decide(study, "add", "in Quillmoor")
    assert footprint(study, "in Quillmoor").outer.intersects(footprint(study, "Quillmoor").core)
    with pytest.raises(InputError, match="No text"):
        decide(study, "add", "Atlantis")


def test_an_exclusion_follows_its_text_in_a_file_without_ids(library, saltmere):
    table = saltmere.corpus.to_frame().drop(columns="id")
    library.store("city", geotext.read(table))
    excerpt = names.sentences(library.open("city"), 0).iloc[0]
    decide(library.open("city"), "exclude", "", excerpt["id"])
    library.store("city", geotext.read(table.iloc[::-1]), replacing=True)
    using = set(names.gazetteer(library.open("city")).claims["document"])
    assert len(table) - 1 - excerpt["document"] not in using


def test_a_wrong_area_is_withdrawn_or_moved(study):
    old = footprint(study, "Fenwick").core
    decide(study, "wrong_area", "Fenwick")
    assert exported(study).at["Fenwick", "score"] == 1
    assert footprint(study, "Fenwick") is None
    right = footprint(study, "Marrowgate").core.centroid
    decide(study, "wrong_area", "Fenwick", "{1}, {0}".format(*study.space.shape_in_degrees(right).coords[0]))
    assert footprint(study, "Fenwick").outer.centroid.distance(right) < old.centroid.distance(right) / 2


def test_excluded_documents_leave_the_footprint(study):
    ids = study.mapped.documents["id"][study.mapped.text().str.contains("Kestrel")]
    review.decide(study, "first", [Decision("exclude", value=document) for document in ids[2:]])
    assert exported(study).at["Kestrel Point", "documents"] == 2
    assert footprint(study, "Kestrel Point") is None


def test_a_dispute_stands_until_the_owner_settles_it(study):
    model_score = exported(study).at["Fenwick", "score"]
    for reviewer, action in (("first", "accept"), ("second", "reject")):
        decide(study, action, "Fenwick", by=reviewer)
        decide(study, "accept", "Ropery", by=reviewer)
    agreement, opinions = queue.disagreements(study)
    assert agreement.loc[0, ["names", "agreed", "kappa"]].tolist() == [2, 0.5, 0]
    assert set(opinions["term"]) == {"Fenwick"}
    assert exported(study).loc["Fenwick", ["score", "status"]].tolist() == [model_score, "disputed"]
    decide(study, "accept", "Fenwick", by="owner", final=True)
    decide(study, "reject", "Fenwick", by="third")
    assert exported(study).at["Fenwick", "status"] == "accepted"


def test_the_queue(study):
    first, second = queue.of(study, "first").waiting["term"].head(2)
    decide(study, "skip", first)
    decide(study, "accept", second)
    waiting = queue.of(study, "first").waiting["term"].tolist()
    assert waiting[-1] == first
    assert second not in {*waiting, *queue.of(study, "other").waiting["term"]}
    assert queue.of(study, "other", second_opinions=True).waiting["term"].tolist() == [second]


def test_retraining_learns_about_the_undecided_and_can_be_undone(study):
    before = exported(study).at["Ansel Station", "score"]
    review.decide(study, "first", [Decision("accept", "Garrow Station"), Decision("accept", "Whitlock Station")])
    assert exported(study).at["Ansel Station", "score"] == before
    decide(study, "retrain")
    assert exported(study).at["Ansel Station", "score"] > 3 * before
    review.undo(study, "first")
    assert exported(study).at["Ansel Station", "score"] == before


def test_lists_teach_only_on_request(study):
    before = exported(study).at["Fenwick", "score"]
    decide(study, "retrain")
    assert exported(study).at["Fenwick", "score"] == before
    decide(study, "retrain", value="lists")
    assert exported(study).at["Fenwick", "score"] != before


def test_decisions_survive_a_new_import_a_removal_and_narrowing(library, saltmere):
    library.store("city", saltmere.corpus)
    decide(library.open("city"), "reject", "Tanner Hill")
    assert library.remove("city") == 1
    library.store("city", geotext.read(saltmere.corpus.to_frame().iloc[::-1].head(2800)))
    for part in (geotext.Narrowing(), geotext.Narrowing(since=pd.Timestamp("2024-03-01"))):
        terms = exported(library.open("city", part)).index
        assert "Fenwick" in terms
        assert "Tanner Hill" not in terms


def test_reviewers_at_once_lose_nothing(study):
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda n: decide(study, "accept", f"name {n}", by=f"reviewer {n % 5}"), range(60)))
    assert len(review.history(study)) == 60


def test_the_kept_map_follows_the_decisions(tmp_path):
    def drawn():
        fresh = Study(study.corpus, workspace=study.workspace, name=study.name, fingerprint="f" * 32)
        return set(names.city_map(fresh).areas["term"])

    study = Library(Workspace.at(tmp_path)).open("example-saltmere")
    assert "Fenwick" in drawn() & drawn()
    review.decide(study, "a", [Decision("reject", "Fenwick")])
    assert "Fenwick" not in drawn()


def test_a_page_keeps_its_names_while_another_reviewer_decides(study):
    page = review.frozen(study)
    shown = names.gazetteer(page).names["term"].tolist()
    review.decide(study, "b", [Decision("reject", shown[0])])
    assert names.gazetteer(page).names["term"].tolist() == shown != names.gazetteer(study).names["term"].tolist()
    review.decide(page, "a", [Decision("accept", shown[1])])
    assert review.undo(page, "a")["term"].tolist() == [shown[1]]

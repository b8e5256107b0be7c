from concurrent.futures import CancelledError

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.classify import experiment, score_tables, validation
from geotext.classify.default import SelfTrainingSVM
from geotext.classify.experiment import TransferExperiment
from geotext.classify.explanation import explain_post
from geotext.classify.features import GROUPS
from geotext.classify.labelled_texts import LabelledTexts
from geotext.progress import listening
from geotext.service.analyses.classify import WorkspaceUnits


@pytest.fixture
def cities(catalogue):
    whole = {name: LabelledTexts.of_corpus(geotext.load(f"example-{name}")) for name in ("saltmere", "tarnholm")}
    return {name: LabelledTexts(city.texts[:60], city.labels[:60]) for name, city in whole.items()}


def test_the_default_travels_between_the_examples(catalogue, run, tmp_path):
    run("classify", "example-tarnholm", "example-saltmere", "--out", tmp_path / "classes.csv")
    found, truth = (
        pd.read_csv(tmp_path / "classes.csv"),
        catalogue.open("example-saltmere").dataset.corpus.documents["label"],
    )
    own = ["text", "latitude", "longitude", "time", "author", "label (file)", "room_type"]
    assert list(found) == ["id", "label", "probability", "familiar", *own]
    assert (found["label"] == truth.replace("", "none")).mean() > 0.98
    training = LabelledTexts.of_corpus(geotext.load("example-tarnholm"))
    reading = explain_post(SelfTrainingSVM.train(training.texts, training.labels), "A lorry and a van collided")
    assert (reading.probabilities.index[0], reading.reasons["word"].iloc[0]) == ("crash", "collided")


def test_every_learner_runs_and_rules_are_readable(cities, monkeypatch):
    monkeypatch.setattr(experiment, "GROUPS", {name: GROUPS[name] for name in ("Baseline", "+LOC+TIME", "+ALL")})
    monkeypatch.setenv("GEOTEXT_WORKERS", "1")  # or the settings here would not reach the work
    monkeypatch.setattr(validation, "FOLDS", 2)
    monkeypatch.setattr("geotext.classify.learners._RULE_FEATURES", 12)
    tables = TransferExperiment(cities, knowledge=None).run()
    assert len(tables["learners"]) == 10
    assert "+ALL" not in set(tables["summary"]["method"])
    assert "Not run: +ALL" in tables["setup"].at[0, "notes"]
    assert tables["rules"]["rule"].str.match("crash, if it (has|lacks) ").any()
    assert (tables["scores"].query("learner == 'svm'")["weighted_f1"] > 0.5).all()


def test_an_interrupted_grid_resumes(cities, catalogue, monkeypatch):
    def stop_halfway(step, done):
        if step is None and done == 0.5:
            raise CancelledError

    whole = TransferExperiment(cities, None, quick=True).run()["scores"]
    with pytest.raises(CancelledError), listening(stop_halfway):
        TransferExperiment(cities, None, WorkspaceUnits(catalogue.workspace), quick=True).run()
    monkeypatch.setattr(experiment, "_score_other_method", None)  # the first half, which must not run again
    pd.testing.assert_frame_equal(
        TransferExperiment(cities, None, WorkspaceUnits(catalogue.workspace), quick=True).run()["scores"], whole
    )


def test_nemenyi_has_the_tabulated_critical_distance():
    random = np.random.default_rng(0)
    rows = [
        ("across", str(case), "b", group, "svm", random.random() + (group == "+ALL"), 0)
        for case in range(90)
        for group in GROUPS
    ]
    scores = pd.DataFrame(rows, columns=["scope", "train", "test", "method", "learner", "weighted_f1", "macro_f1"])
    tests = score_tables.rank_tests(scores)
    # The studentized range of 10 means at 0.01 is 5.157.
    assert tests["friedman"].at[0, "critical_distance"] == pytest.approx(5.157 / 2**0.5 * (110 / 540) ** 0.5, abs=1e-3)
    assert set(tests["nemenyi"].query("p_value < 0.01")["better"]) == {"+ALL"}


def test_the_papers_files_need_no_options(real_data, run, tmp_path):
    files = [real_data / "incidents/two-class" / name for name in ("Memphis2C.csv", "Chicago2C.csv")]
    files += [real_data / "incidents/four-class" / name for name in ("Memphis4C.csv", "Seattle4Classes.csv")]
    assert not run("evaluate", "classify", *files, "--quick", "--out", tmp_path).error
    median = pd.read_csv(tmp_path / "summary.csv").pivot(index="classes", columns="method", values="median")
    assert len(median) == 2
    assert (median["Default"] > median["Plain SVM"]).all()

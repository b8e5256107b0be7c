"""A real scheduler and two worker processes, on loopback."""

import pandas as pd
import pytest
from distributed import Client

import geotext
from benchmarks.cluster import on_loopback
from geotext.cli import main
from geotext.corpus.texts import Texts
from geotext.errors import ClusterError
from geotext.progress import listening
from geotext.service import cache, cluster
from geotext.service.analyses import temporal, terms
from geotext.service.catalogue import Catalogue
from geotext.service.lru import LruCache
from geotext.service.view import View
from geotext.workspace.database import Workspace


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with on_loopback(tmp_path_factory.mktemp("dask")) as (address, processes), Client(address) as client:
        client.wait_for_workers(2, timeout=120)
        yield address, processes, client


@pytest.fixture(autouse=True)
def many_parts(monkeypatch):
    monkeypatch.setattr("geotext.corpus.texts.BLOCK_BYTES", 10_000)
    monkeypatch.setattr("geotext.corpus.texts.PARTITION_BYTES", (30_000, 30_000))
    monkeypatch.setattr("geotext.temporal.patterns._SHARD_USES", 40_000)
    monkeypatch.setattr("geotext.text.partitioned_ngrams.PART_TOKENS", 20_000)


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_commands_give_the_local_results_and_hold_little_text(dask, saltmere, tmp_path, monkeypatch):
    address, _, client = dask
    (posts := tmp_path / "posts").mkdir()
    for number, part in saltmere.corpus.to_frame().groupby(lambda row: row // 1000):
        part.to_parquet(posts / f"{number}.parquet")
    local, catalogue = geotext.read(posts), Catalogue(Workspace.at(tmp_path / "workspace"))
    expected = {"terms": geotext.term_statistics(local), "time": geotext.words_in_time(local)}

    held, frame = [], Texts.frame
    monkeypatch.setattr(Texts, "frame", lambda texts: held.append(len(texts)) or frame(texts))
    monkeypatch.setattr("geotext.corpus.texts.HELD_BYTES", 1)
    main(["import", str(posts), "--name=posts", f"--workspace={catalogue.workspace.path}"])
    for command, table in expected.items():
        before, out = sum(tasks_done(client).values()), tmp_path / f"{command}.parquet"
        main([command, "posts", f"--out={out}", f"--scheduler={address}", f"--workspace={catalogue.workspace.path}"])
        assert sum(tasks_done(client).values()) > before + 3
        pd.testing.assert_frame_equal(pd.read_parquet(out)[table.columns], table, check_exact=True)
    assert min(tasks_done(client).values()) > 0
    assert max(held) < len(local) / 4

    most_local = terms.most_local(View.of(local))
    monkeypatch.setattr("geotext.service.catalogue._open_datasets", LruCache(1))
    with cache.without_long_work():  # so these can only be the cluster's results
        stored = catalogue.open("posts")
        pd.testing.assert_frame_equal(terms.most_local(stored), most_local, check_index_type=False)
        assert temporal.table(stored)["term"].tolist() == expected["time"]["term"].tolist()


def test_a_worker_with_other_code_is_refused(dask, saltmere, monkeypatch):
    monkeypatch.setattr(cluster, "code_version", lambda: "another")
    with cluster.connected(dask[0]), pytest.raises(ClusterError, match="another version"):
        geotext.term_statistics(geotext.read(saltmere.corpus.to_frame()))


def test_a_killed_worker_changes_nothing(dask, saltmere):
    (address, processes, client), corpus, steps = dask, geotext.read(saltmere.corpus.to_frame()), []

    def kill_part_way(step, done):
        steps.extend(filter(None, [step]))
        if steps[-1] == "Measuring how each term is spread" and 0 < done < 0.5:
            processes[1].kill()

    with cluster.connected(address), listening(kill_part_way):
        found = geotext.term_statistics(corpus)
    assert len(client.nthreads()) == 1
    pd.testing.assert_frame_equal(found, geotext.term_statistics(corpus), check_exact=True)


def test_a_wrong_address_is_one_message(tmp_path):
    with pytest.raises(SystemExit, match="No Dask scheduler answers"):
        main(["terms", "example-saltmere", f"--out={tmp_path / 'terms.csv'}", "--scheduler=nothing://127.0.0.1:1"])


def test_a_cluster_that_loses_every_worker_says_so(dask, saltmere, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE_S", 1)
    with cluster.connected(dask[0]), pytest.raises(ClusterError, match="lost all its workers"):
        for worker in dask[1][1:]:
            worker.kill()
        geotext.term_statistics(geotext.read(saltmere.corpus.to_frame()))

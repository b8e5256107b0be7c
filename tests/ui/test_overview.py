"""The Overview has a map from the start, however long the names take."""

import threading

import pytest

import geotext
from geotext.errors import UnsuitableCorpusError
from geotext.names.detection import ranker
from geotext.ui.widgets import maps


@pytest.mark.parametrize("has_names", [True, False])
def test_the_ground_is_shown_before_the_names_are_found(view, catalogue, towns, monkeypatch, has_names):
    catalogue.store("town", geotext.read(towns[0]))
    rank, show, layer_counts, is_shown = ranker.rank, maps.show, [], threading.Event()

    def rank_once_shown(indexed):
        assert is_shown.wait(60)
        if not has_names:
            raise UnsuitableCorpusError("Nothing to rank.")
        return rank(indexed)

    def note(results, layers, **options):
        layer_counts.append(len(layers))
        show(results, layers, **options)
        is_shown.set()

    monkeypatch.setattr(ranker, "rank", rank_once_shown)
    monkeypatch.setattr(maps, "show", note)
    page = view("overview", {"corpus": "town"})
    assert [count > 0 for count in layer_counts] == [False, True][: 1 + has_names]
    assert ("Fenwick" if has_names else "Nothing to rank.") in page.text

from geotext.text.boilerplate import find_boilerplate
from geotext.text.indexed import IndexedCorpus


def test_passages_that_are_sought_in_parts_are_the_same(saltmere, monkeypatch):
    frame = saltmere.corpus.to_frame()
    template = "We have managed forty flats in this town for many years, and every one is cleaned by our staff. "
    frame.loc[:900:30, "text"] = template
    city = IndexedCorpus.of(frame)
    whole = find_boilerplate(city)
    monkeypatch.setattr("geotext.text.boilerplate._PART_TOKENS", 10_000)
    monkeypatch.setattr("geotext.paging.BATCH_ROWS", 300)
    parted = find_boilerplate(city)
    assert whole.copied.any()
    assert whole.author_ids.max() < city.author_ids.max()
    assert parted.copied.tolist() == whole.copied.tolist()
    assert parted.author_ids.tolist() == whole.author_ids.tolist()

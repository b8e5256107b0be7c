"""A cached function's key is made for it, so no result outlives what it was made from."""

from dataclasses import replace

import pandas as pd
import pytest

import geotext
from geotext.errors import NotPreparedError
from geotext.review.decisions import Decision
from geotext.service import cache, recording
from geotext.service.analyses import documents
from geotext.service.cache import cached
from geotext.service.results import Results
from geotext.service.view import NameLists


@pytest.fixture
def views(catalogue, inputs, saltmere):
    """A view, and one that differs from it in each possible way."""
    corpus = geotext.read(inputs / "clean.csv")
    catalogue.store("city", corpus)
    first = catalogue.open("city")
    recording.decide(Results(first), "Owner", [Decision("exclude", value=corpus.documents["id"][0])])
    catalogue.store("other", corpus.take(corpus.documents.index > 0))
    return {
        "first": first,
        "corpus": catalogue.open("other"),
        "filter": replace(first, narrowing=geotext.Narrowing(column="source", values=("clean.csv",))),
        "lists": replace(first, name_lists=NameLists(saltmere.corpus.references)),
        "decisions": first.refreshed(),
    }


def relaunched(view):
    return replace(view, dataset=replace(view.dataset))


def counter(**options):
    calls = []

    @cached(**options)
    def count(view, setting=1):
        calls.append(view)
        return {"calls": pd.DataFrame({"number": [len(calls)]})}

    return lambda *args, **kwargs: count(*args, **kwargs)["calls"].iat[0, 0], calls


@pytest.mark.parametrize("on_disk", [False, True])
def test_every_part_of_the_view_and_every_argument_is_in_the_key(views, on_disk):
    count, _ = counter(on_disk=on_disk)
    assert [count(view) for view in views.values()] == [1, 2, 3, 4, 5]
    assert [count(views["first"], 1), count(views["first"], setting=1), count(views["first"], 2)] == [1, 1, 6]


def test_the_disk_gives_a_result_only_for_the_lists_and_decisions_that_it_was_made_under(views):
    count, _ = counter(on_disk=True)
    order = ["first", "first", "decisions", "decisions", "lists", "first"]
    assert [count(relaunched(views[name])) for name in order] == [1, 1, 2, 2, 3, 4]


def test_a_function_of_the_documents_alone_cannot_see_lists_or_decisions(views):
    count, calls = counter(documents_only=True)
    assert [count(views[name]) for name in ("lists", "decisions", "first", "filter")] == [1, 1, 1, 2]
    assert not any(view.name_lists or view.decisions.rows or documents.corpus(view).references for view in calls)


def test_a_setting_whose_text_could_be_anothers_is_refused_for_the_disk(views):
    count, _ = counter(on_disk=True)
    with pytest.raises(AttributeError, match="digest"):
        count(views["first"], object())


def test_optional_work_is_read_but_not_started(views):
    count, calls = counter(on_disk=True, optional=True)
    with cache.without_optional_work(), pytest.raises(NotPreparedError):
        count(views["first"])
    count(views["first"])
    with cache.without_optional_work():
        assert count(relaunched(views["first"])) == len(calls) == 1

import pytest

from geotext.service.analyses import ranking
from geotext.service.results import Results


@pytest.fixture
def owner(catalogue, saltmere):
    """The owner's results of the example city in an empty workspace, spared the wait for its ranking."""
    view = catalogue.open("example-saltmere")
    ranking._ranking_tables.offer(view, vars(ranking.model_ranking(saltmere.view)).copy)
    return Results(view)

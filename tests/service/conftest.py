import pytest

from geotext.service import proposals


@pytest.fixture
def study(library, saltmere):
    """The example city in an empty workspace, spared the wait for its ranking."""
    opened = library.open("example-saltmere")
    opened.kept("ranking", vars(proposals.ranking(saltmere)).copy)
    return opened

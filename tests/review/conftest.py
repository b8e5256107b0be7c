import pandas as pd
import pytest

import geotext

COLUMNS = ["action", "term", "value", "reviewer", "final"]


class City:
    """A stored corpus, as a user reaches it."""

    def __init__(self, name, run, view, folder):
        self.name, self.run, self.view, self.file = name, run, view, folder / f"{name}.csv"

    def send(self, *rows):
        """Import decisions, each given as the first so many of `COLUMNS`."""
        pd.DataFrame([dict(zip(COLUMNS, row, strict=False)) for row in rows]).to_csv(self.file, index=False)
        return self.run("annotations", "import", self.name, self.file)

    def decide(self, *rows):
        outcome = self.send(*rows)
        assert outcome.error is None
        return outcome.output

    def export(self):
        assert self.run("annotations", "export", self.name, self.file).error is None
        return pd.read_csv(self.file, dtype=str, keep_default_na=False)

    def send_table(self, table, *options):
        table.to_csv(self.file, index=False)
        return self.run("annotations", "import", self.name, self.file, *options)

    def names(self):
        assert self.run("names", self.name, "--out", self.file).error is None
        return pd.read_csv(self.file, keep_default_na=False).set_index("term")

    def status(self, term):
        return self.names()["status"].get(term, "absent")

    def shapes(self, min_score=0.03):
        return geotext.find_names(geotext.load(self.name), min_score=min_score).set_index("term")

    def review(self, access=None, **parameters):
        return self.view("review", {"corpus": self.name, **parameters}, *filter(None, [access]))


@pytest.fixture
def open_city(run, view, tmp_path):
    return lambda name: City(name, run, view, tmp_path)


@pytest.fixture
def city(open_city):
    return open_city("example-saltmere")
